"""A game of Hive as Python sees it: a position, its history and moves as text."""

cimport cython

from entrant.engines.core.platform cimport lowest_bit
from entrant.engines.hive.grid cimport NOWHERE
from entrant.engines.hive.movegen cimport generate, is_legal
from entrant.engines.hive.notation cimport (
    anchor,
    is_move_like,
    named_piece,
    parse,
    piece_name,
    spell,
)
from entrant.engines.hive.pins cimport is_pinned
from entrant.engines.hive.position cimport (
    LADYBUG_SLOT,
    MAX_MOVES,
    MOSQUITO_SLOT,
    NO_PIECE,
    PASS,
    PILLBUG_SLOT,
    Move,
    Position,
    Undo,
    bit,
    bug_of,
    clear_position,
    colour_of,
    destination_of,
    make_move,
    move_of,
    mover,
    outcome,
    piece_of,
    pieces_of,
    position_hash,
    queen_of,
    unmake_move,
)

from functools import partial

from entrant.base import limits
from entrant.base.errors import IllegalMoveError, InputError, quote

GAME_TYPES = ("Base", "Base+M", "Base+L", "Base+P", "Base+ML", "Base+MP", "Base+LP", "Base+MLP")

cdef tuple COLOURS = ("White", "Black")
cdef tuple STATES = ("InProgress", "BlackWins", "WhiteWins", "Draw")  # by Outcome
cdef tuple AXIAL_STEPS = ((1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1), (0, 0))
cdef dict EXPANSION_SLOTS = {"M": MOSQUITO_SLOT, "L": LADYBUG_SLOT, "P": PILLBUG_SLOT}


def game_type_named(str text not None):
    """Return the proper name of a game type, given in any letter case and order of expansions.

    >>> game_type_named("base+pm")
    'Base+MP'
    """
    base, plus, letters = text.strip().upper().partition("+")
    name = "Base" + plus + "".join(sorted(letters[:4], key="MLP".find))
    if base != "BASE" or name not in GAME_TYPES:
        raise InputError(f"{quote(text)} is not a game type; they are {', '.join(GAME_TYPES)}")
    return name


def game_string_fields(str text not None):
    """Split a GameString, or a lone game type, into its game type, state, turn and moves."""
    cdef list fields = list(map(str.strip, text.strip().split(";")))
    game_type = game_type_named(fields[0])
    if not fields[len(fields) - 1]:
        fields.pop()
    # The state and the turn follow from the moves, so anything may stand there but a move.
    header = fields[1:3]
    if any([is_move_like(field) for field in header]):
        raise InputError("a GameString is type;state;turn and then the moves")
    header += ["", ""]
    return game_type, header[0], header[1], fields[3:]


cdef int lowest_copy(const Position* p, int piece) noexcept:
    """For a piece in hand, the first of its copies that is in hand; any other piece itself."""
    cdef int copy
    if p.in_hand & bit(piece):
        for copy in range(queen_of(colour_of(piece)), piece):
            if bug_of(copy) == bug_of(piece) and p.in_hand & bit(copy):
                return copy
    return piece


@cython.final
cdef class Board:
    """A game of Hive: its position and its history, with moves as text in UHP's notation.

    ``game`` is one of ``GAME_TYPES``, such as ``Base+MLP``, or a whole GameString, which ``str``
    gives back. With ``repetition_draws``, the third occurrence of a position ends the game. With
    ``queen_first``, a side may open with its queen. A refused move leaves the game as it was. A
    board can be copied and pickled, with its history.

    >>> board = Board("Base+MLP")
    >>> board.play("wS1")
    >>> str(board)
    'Base+MLP;InProgress;Black[1];wS1'
    """

    def __cinit__(self):
        clear_position(&self.position, 0)
        self.game_type = "Base"
        self.plies = []
        self.layouts = []
        self.coordinates = {}

    def __init__(
        self, str game not None="Base", *, bint repetition_draws=False, bint queen_first=False
    ):
        self.game_type, _state, _turn, moves = game_string_fields(game)
        cdef unsigned slots = bit(MOSQUITO_SLOT) - 1
        for letter in self.game_type[5:]:
            slots |= bit(EXPANSION_SLOTS[letter])
        clear_position(&self.position, slots | slots << 16)
        self.position.queen_first = queen_first
        self.plies, self.layouts, self.coordinates = [], [], {}
        self.repetition_draws = False
        for number, text in enumerate(moves, 1):
            try:
                self.play(text)
            except IllegalMoveError as error:
                raise InputError(f"move {number}, {error}") from None
        self.repetition_draws = repetition_draws  # only now: records play on past repetitions

    def __str__(self):
        """The GameString, with each move spelt as it was played."""
        turn = f"{COLOURS[self.to_move]}[{self.position.ply // 2 + 1}]"
        return ";".join([self.game_type, self.state, turn, *self.history])

    def __repr__(self):
        return f"Board({str(self)!r})"

    def copy(self):
        """Return an independent board with the same history and options."""
        cdef Board twin = Board.__new__(Board)
        twin.position = self.position
        twin.game_type = self.game_type
        twin.repetition_draws = self.repetition_draws
        twin.plies = self.plies.copy()
        twin.layouts = self.layouts.copy()
        twin.coordinates = self.coordinates.copy()
        return twin

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, memo):
        return self.copy()

    def __reduce__(self):
        rules = {"repetition_draws": self.repetition_draws, "queen_first": self.queen_first}
        return partial(Board, **rules), (str(self),)

    @property
    def queen_first(self):
        """Whether a side may open with its queen, as the printed rules allow."""
        return self.position.queen_first

    @property
    def ply(self):
        """The number of moves played by both sides, passes included."""
        return self.position.ply

    @property
    def to_move(self):
        """The side to move: 0 for White, 1 for Black."""
        return mover(&self.position)

    @property
    def history(self):
        """The moves played so far, first to last, each spelt as it was played."""
        return [ply[3] for ply in self.plies]

    @property
    def hash(self):
        """A 64-bit hash of the stacks, the side to move and any piece that must rest."""
        return position_hash(&self.position)

    @property
    def occurrences(self):
        """How often the present stacks have stood with this side to move, counting now."""
        return self.layouts.count(self.position.layout) + 1

    @property
    def state(self):
        """UHP's game state: NotStarted, InProgress, Draw, WhiteWins or BlackWins."""
        if self.position.ply == 0:
            return "NotStarted"
        if self.repetition_draws and self.occurrences >= 3:
            return "Draw"
        return STATES[outcome(&self.position)]

    @property
    def over(self):
        """Whether the game has ended, in a win or a draw."""
        return self.state not in ("NotStarted", "InProgress")

    @property
    def winner(self):
        """The winner: 0 for White, 1 for Black, or None if the game is drawn or unfinished."""
        return {"WhiteWins": 0, "BlackWins": 1}.get(self.state)

    def stacks(self):
        """Return the pieces on each occupied cell, bottom first, by axial coordinates (q, r).

        The first piece stands at (0, 0). East is (1, 0), and south-east is (0, 1).

        >>> Board("Base;;;wS1;bS1 wS1-").stacks()
        {(0, 0): ['wS1'], (1, 0): ['bS1']}
        """
        cdef int piece, below
        stacks = {}
        for piece, place in self.coordinates.items():
            if self.position.on_top & bit(piece):
                stack = stacks[place] = []
                below = piece
                while below != NO_PIECE:
                    stack.insert(0, piece_name(below))
                    below = self.position.below[below]
        return stacks

    def hand(self, int colour):
        """List the pieces that White (0) or Black (1) has not placed.

        >>> Board("Base;;;wS1").hand(0)[:3]
        ['wQ', 'wS2', 'wB1']
        """
        cdef unsigned rest = self.position.in_hand & pieces_of(colour != 0)
        names = []
        while rest:
            names.append(piece_name(lowest_bit(rest)))
            rest &= rest - 1
        return names

    def legal_moves(self, str piece=None):
        """List each legal move once, or those of one ``piece``.

        The list is ``["pass"]`` for a side that cannot move, and empty when the game is over.

        >>> Board("Base").legal_moves()
        ['wS1', 'wB1', 'wG1', 'wA1']
        """
        cdef Move moves[MAX_MOVES]
        cdef int wanted = NO_PIECE if piece is None else named_piece(piece)
        cdef int count = 0 if self.over else generate(&self.position, moves)
        return [
            spell(&self.position, move)
            for move in moves[:count]
            if wanted == NO_PIECE or wanted == piece_of(move)
        ]

    def canonical(self, move not None):
        """Return a legal move as ``legal_moves`` spells it. Raises IllegalMoveError for any other.

        >>> Board("Base;;;wS1").canonical("bs1 ws1-")
        'bS1 wS1-'
        """
        return spell(&self.position, self.checked(str.__str__(move), False)[0])

    def destination(self, move not None):
        """Return the coordinates, as in ``stacks``, at which a legal move ends; None for a pass.

        >>> Board("Base;;;wS1").destination("bS1 wS1/")
        (1, -1)
        """
        return self.landing(self.checked(str.__str__(move), True)[0])

    def play(self, move not None):
        """Play a move in any spelling, such as ``wA1 bQ/`` or ``pass``.

        Copies of a bug may be placed in any order. Raises IllegalMoveError, which says why.
        """
        cdef Move code
        code, spelling = self.checked(str.__str__(move), True)
        if self.position.ply >= limits.MAX_GAME_PLIES:
            raise IllegalMoveError(f"a game is limited to {limits.MAX_GAME_PLIES} moves")
        before = self.coordinates.get(piece_of(code))
        if code != PASS:
            self.coordinates[piece_of(code)] = self.landing(code)
        self.layouts.append(self.position.layout)
        cdef Undo undo = make_move(&self.position, code)
        self.plies.append((code, (undo.origin, undo.last), before, spelling))

    def undo(self, count=1):
        """Take back the last ``count`` moves. Raises InputError if fewer were played."""
        cdef Undo undo
        cdef Move code
        if not 1 <= count <= len(self.plies):
            raise InputError(f"cannot undo {count} of {len(self.plies)} moves")
        for _ in range(count):
            code, (undo.origin, undo.last), before, _spelling = self.plies.pop()
            self.layouts.pop()
            unmake_move(&self.position, code, undo)
            if before is not None:
                self.coordinates[piece_of(code)] = before
            elif code != PASS:
                del self.coordinates[piece_of(code)]

    def normalised(self):
        """Return the same game with copies placed in number order, and canonical spellings.

        >>> Board("Base;;;wA3").normalised().history
        ['wA1']
        """
        cdef Board twin = Board(self.game_type, queen_first=self.queen_first)
        cdef Move code
        renamed = {NO_PIECE: NO_PIECE}
        for ply in self.plies:
            code = ply[0]
            if piece_of(code) not in renamed:
                renamed[piece_of(code)] = min([
                    copy for copy in range(32)
                    if twin.position.in_hand & bit(copy)
                    and colour_of(copy) == colour_of(piece_of(code))
                    and bug_of(copy) == bug_of(piece_of(code))
                ])
            twin.play(spell(&twin.position, move_of(renamed[piece_of(code)], destination_of(code))))
        twin.repetition_draws = self.repetition_draws
        return twin

    cdef tuple checked(self, str text, bint any_copy):
        """The legal move that ``text`` names, and its tidied spelling."""
        cdef Move move, listed
        try:
            if self.over:
                raise IllegalMoveError("the game is over")
            move, spelling = parse(&self.position, text)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"{quote(text)}: {error}") from None
        listed = move
        if any_copy:
            listed = move_of(lowest_copy(&self.position, piece_of(move)), destination_of(move))
        if is_legal(&self.position, listed):
            return move, spelling
        raise IllegalMoveError(f"{quote(text)}: {self.objection(listed)}")

    cdef str objection(self, Move move):
        """Why the generator did not list a move."""
        cdef Position* p = &self.position
        cdef int piece = piece_of(move)
        cdef int queen = queen_of(mover(p))
        name = piece_name(piece)
        if move == PASS:
            return "a side may pass only when it has no other move"
        if p.cell[piece] == NOWHERE:
            if colour_of(piece) != mover(p):
                return f"it is {COLOURS[mover(p)]}'s turn"
            if lowest_copy(p, piece) != piece:
                return f"{piece_name(lowest_copy(p, piece))} must be placed first"
            if p.ply < 2 and piece == queen and not p.queen_first:
                return "the queen cannot be placed on the first turn"
            if p.ply >= 6 and piece != queen and p.cell[queen] == NOWHERE:
                return "the queen must be placed by the fourth turn"
            return "a new piece must go on an empty cell that touches only its own colour"
        if p.cell[queen] == NOWHERE:
            return "nothing moves before its side's queen is placed"
        if not p.on_top & bit(piece):
            return f"{name} is covered"
        if piece == p.last and colour_of(piece) == mover(p):
            return f"{name} was just thrown and must rest"
        if is_pinned(p, piece):
            return f"moving {name} would split the hive"
        if colour_of(piece) != mover(p):
            return f"it is {COLOURS[mover(p)]}'s turn, and {name} cannot be thrown there"
        return f"{name} cannot reach that cell"

    cdef tuple landing(self, Move move):
        cdef int direction
        if move == PASS:
            return None
        if self.position.ply == 0:
            return (0, 0)
        q, r = self.coordinates[anchor(&self.position, move, &direction)]
        step_q, step_r = AXIAL_STEPS[direction]
        return (q + step_q, r + step_r)
