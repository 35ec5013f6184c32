"""A game of Gomoku, for everything outside the search."""

cimport cython
from libc.stdlib cimport free

from entrant.engines.gomoku.position cimport (
    BLACK,
    CELLS,
    GEOMETRY,
    MAX_MOVES,
    MAX_SIZE,
    MIN_SIZE,
    NO_MOVE,
    Move,
    Position,
    cell_at,
    clear_position,
    column_of,
    copy_position,
    is_full,
    last_move,
    lift,
    make_move,
    new_position,
    place,
    position_hash,
    row_of,
    shape_at,
)
from entrant.engines.gomoku.renju cimport is_forbidden
from entrant.engines.gomoku.shapes cimport BANNED, BLACK_STONE, EMPTY, FIVE, WALL, WINNING_RUN
from entrant.engines.gomoku.threats cimport (
    UNFORCED,
    allowed_only,
    cells_with,
    faces_five,
    forced_replies,
    open_cells,
    winning_move,
)

from entrant.base.errors import IllegalMoveError, InputError, quote
from entrant.engines.gomoku.notation import parse_point, spell_game, split_points

RULES = ("freestyle", "standard", "renju", "caro", "caro-overlines")
SIZES = range(MIN_SIZE, MAX_SIZE + 1)
CELL_COUNT = CELLS  # inside the search a move is a number below this
DEAD_STONE = 2  # beside the colours 0 and 1
FIVE_MADE, FORBIDDEN_POINT, FULL_BOARD = "five", "forbidden point", "full board"


cdef tuple point_of(Move cell):
    return column_of(cell), row_of(cell)


cdef str spell_cell(Move cell):
    return f"{column_of(cell)},{row_of(cell)}"


@cython.final
cdef class Board:
    """A game of Gomoku: its stones and their order, with moves as text such as ``7,7`` or ``h8``.

    ``moves`` are played at once. ``size`` is a side of 5 to 32 cells, or the width and the height,
    and ``rule`` is one of ``RULES``. Colour 0 is black and 1 is white. A point is ``(x, y)``,
    counted from 0. A board can be copied and pickled, with its history.

    >>> board = Board("h8i9", size=15, rule="renju")
    >>> board.play("6,6")
    >>> str(board), board.to_move
    ('h8i9g7', 1)
    """

    def __cinit__(self):
        self.position = new_position()
        clear_position(self.position, MIN_SIZE, MIN_SIZE, 0)
        self.barred = set()

    def __init__(self, str moves not None="", *, size=15, rule="freestyle"):
        width, height = (size, size) if isinstance(size, int) else size
        if width not in SIZES or height not in SIZES:
            raise InputError(f"a side is {MIN_SIZE} to {MAX_SIZE} cells, not {width}x{height}")
        if rule not in RULES:
            raise InputError(f"{quote(rule)} is not a rule; they are {', '.join(RULES)}")
        clear_position(self.position, width, height, RULES.index(rule))
        for move in split_points(moves):
            self.play(move)

    def __dealloc__(self):
        free(self.position)

    def __str__(self):
        return spell_game([point for point, colour in self.stones if colour != DEAD_STONE])

    def __reduce__(self):
        facts = self.size, self.rule, self.stones, self.to_move, self.winner, self.ending
        return Board, (), (*facts, self.barred)

    def __setstate__(self, state):
        size, rule, stones, to_move, winner, ending, barred = state
        self.__init__(size=size, rule=rule)
        self.set_up(stones, to_move)
        self.winner, self.ending, self.barred = winner, ending, set(barred)

    def copy(self):
        """Return an independent board with the same history, size, rule and barred points."""
        cdef Board twin = Board.__new__(Board)
        copy_position(twin.position, self.position)
        twin.winner, twin.ending, twin.barred = self.winner, self.ending, set(self.barred)
        return twin

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, memo):
        return self.copy()

    @property
    def size(self):
        """The board's width and height, in cells."""
        return self.position.width, self.position.height

    @property
    def rule(self):
        """The name of the rule, such as ``renju``: one of ``RULES``."""
        return RULES[self.position.rule]

    @property
    def to_move(self):
        """The side to move: 0 for black, 1 for white."""
        return self.position.mover

    @property
    def ply(self):
        """The number of stones on the board, dead ones included."""
        return self.position.stones

    @property
    def hash(self):
        """A 64-bit hash of the size, the rule, the stones in any order, and the side to move."""
        return position_hash(self.position)

    @property
    def over(self):
        """Whether the game has ended; ``ending`` says how."""
        return self.ending is not None

    @property
    def stones(self):
        """Each stone's point and colour, in the order of play. A dead stone has the colour 2.

        >>> Board("h8i9").stones
        [((7, 7), 0), ((8, 8), 1)]
        """
        cdef Position* p = self.position
        cells = [p.steps[i].cell for i in range(1, p.stones + 1)]
        return [(point_of(cell), p.contents[cell] - BLACK_STONE) for cell in cells]

    @property
    def history(self):
        """The stones as moves, first to last, those of ``set_up`` included.

        >>> Board("h8i9").history
        ['7,7', '8,8']
        """
        return [spell_cell(self.position.steps[i].cell) for i in range(1, self.ply + 1)]

    @property
    def last_move(self):
        """The last stone as a move, such as ``7,7``, or None on an empty board."""
        return spell_cell(last_move(self.position, 0)) if self.position.stones else None

    def cells(self):
        """Return a byte for each cell, row by row: 0 empty, 1 black, 2 white, 3 dead.

        >>> list(Board("a1c1", size=5).cells()[:5])
        [1, 0, 2, 0, 0]
        """
        cdef Position* p = self.position
        return b"".join([(p.contents + cell_at(0, y))[:p.width] for y in range(p.height)])

    def tables(self):
        """Return all that the position derives from its stones, whatever their order, as bytes.

        They serve to compare positions in tests, and their layout may change.
        """
        cdef Position* p = self.position
        return (
            (<char*>p.lines)[:<char*>p.steps - <char*>p.lines]
            + (<char*>p.steps[p.stones].tallies)[:sizeof(p.steps[0].tallies)]
        )

    cdef int cell_of(self, object point) except -1:
        x, y = point
        if not (0 <= x < self.position.width and 0 <= y < self.position.height):
            raise IllegalMoveError("{},{} is off the {}x{} board".format(x, y, *self.size))
        if self.position.contents[cell_at(x, y)] != EMPTY:
            raise IllegalMoveError(f"{x},{y} is taken")
        return cell_at(x, y)

    def set_up(self, stones, int to_move):
        """Add ``(point, colour)`` stones, and set the side to move.

        The stones are not judged: play goes on past any five. The colour 2 is a dead stone.

        >>> board = Board()
        >>> board.set_up([((7, 7), 1)], to_move=0)
        >>> board.stones
        [((7, 7), 1)]
        """
        if to_move not in (0, 1):
            raise InputError(f"{to_move} is not a colour")
        for point, colour in stones:
            if colour not in (0, 1, DEAD_STONE):
                raise InputError(f"{colour} is not a colour")
            place(self.position, self.cell_of(point), BLACK_STONE + <int>colour)
        self.position.mover = to_move
        self.winner = None
        self.ending = FULL_BOARD if is_full(self.position) else None

    def bar(self, points):
        """Keep these ``(x, y)`` points out of the next move, for as long as another is allowed."""
        width, height = self.size
        self.barred = {cell_at(x, y) for x, y in points if 0 <= x < width and 0 <= y < height}

    def play(self, move not None):
        """Play a move, such as ``7,7`` or ``h8``. A forbidden point can be played, and loses.

        Raises IllegalMoveError if the point is taken or off the board, or the game is over.
        """
        cdef Position* p = self.position
        cdef Move cell = self.cell_of(parse_point(move))
        if self.over:
            raise IllegalMoveError(f"{spell_cell(cell)} comes after the end of the game")
        if p.threats[p.mover][cell] == FIVE:
            self.winner, self.ending = p.mover, FIVE_MADE
        elif is_forbidden(p, cell, p.mover):
            self.winner, self.ending = p.mover ^ 1, FORBIDDEN_POINT
        make_move(p, cell)
        self.barred = set()
        if is_full(p) and not self.over:
            self.ending = FULL_BOARD

    def undo(self, int count=1):
        """Take back the last ``count`` stones. Raises InputError if there are fewer."""
        cdef Position* p = self.position
        if not 0 <= count <= p.stones:
            raise InputError(f"cannot undo {count} moves of {p.stones}")
        for _ in range(count):
            if p.contents[p.steps[p.stones].cell] != WALL:
                p.mover = p.contents[p.steps[p.stones].cell] - BLACK_STONE
            lift(p)
            self.winner = self.ending = None

    def canonical(self, move not None):
        """Return a legal move as ``legal_moves`` spells it. Raises IllegalMoveError for any other.

        >>> Board().canonical("H8")
        '7,7'
        """
        cdef Move cell = self.cell_of(parse_point(move))
        move = spell_cell(cell)
        doubtful = cell in self.barred or is_forbidden(self.position, cell, self.position.mover)
        if self.over or (doubtful and move not in self.legal_moves()):
            raise IllegalMoveError(f"{move} is not allowed")
        return move

    def legal_moves(self):
        """List the empty points as moves, row by row; none when the game is over.

        Forbidden and barred points are left out unless there is no other.

        >>> Board("a1").legal_moves()[:2]
        ['1,0', '2,0']
        """
        cdef Move moves[<int>MAX_MOVES]
        cdef int count = 0 if self.over else self.permitted(moves)
        return [spell_cell(cell) for cell in moves[:count]]

    def forbidden(self):
        """List the ``(x, y)`` points that renju forbids to black, whoever is to move."""
        cdef Move cells[<int>MAX_MOVES]
        cdef int count = open_cells(self.position, True, cells)
        return [point_of(c) for c in cells[:count] if is_forbidden(self.position, c, BLACK)]

    def why_forbidden(self, move not None):
        """Say why renju forbids an empty point to black; None if it does not.

        The reason is "overline", "double four" or "double three".

        >>> Board("g8a1i8a3h7a5h9a7", rule="renju").why_forbidden("h8")
        'double three'
        """
        cdef Position* p = self.position
        cdef Move cell = self.cell_of(parse_point(move))
        cdef int direction, stride, first, last
        if not is_forbidden(p, cell, BLACK):
            return None
        for direction in range(4):
            stride = GEOMETRY.strides[direction]
            first = last = 0
            while p.contents[cell + (first - 1) * stride] == BLACK_STONE:
                first -= 1
            while p.contents[cell + (last + 1) * stride] == BLACK_STONE:
                last += 1
            if last - first >= 5:
                return "overline"
        return "double four" if p.threats[BLACK][cell] == BANNED else "double three"

    def winning_run(self, move not None):
        """List the points of the first line that this move would complete; none if it would not.

        >>> sorted(Board("a1a2b1b2c1c2d1d2").winning_run("e1"))
        [(0, 0), (1, 0), (2, 0), (3, 0), (4, 0)]
        """
        cdef Position* p = self.position
        cdef Move cell = self.cell_of(parse_point(move))
        cdef int direction, stride
        cdef Move other
        for direction in range(4):
            if shape_at(p, cell, p.mover, direction) == WINNING_RUN:
                run = [point_of(cell)]
                for stride in (GEOMETRY.strides[direction], -GEOMETRY.strides[direction]):
                    other = cell + stride
                    while p.contents[other] == BLACK_STONE + p.mover:
                        run.append(point_of(other))
                        other += stride
                return run
        return []

    def obvious_move(self):
        """Choose a legal move without search: a win, a forced reply or the greatest threat.

        >>> Board("a1a2b1b2c1c2d1").obvious_move()
        '4,0'
        """
        cdef Position* p = self.position
        cdef Move moves[<int>MAX_MOVES]
        cdef int count = self.choices(False, moves)
        cdef Move cell = self.winning_choice()
        if cell == NO_MOVE:
            cell = max([(p.threats[0][c] + p.threats[1][c], c) for c in moves[:count]])[1]
        return spell_cell(cell)

    cdef Move winning_choice(self) noexcept:
        cdef Move cell = winning_move(self.position)
        return <Move>NO_MOVE if cell in self.barred else cell

    cdef int unbarred(self, Move* moves, int count) except -1:
        """Keep the moves that are neither forbidden nor barred."""
        cdef int kept = 0
        cdef int i
        for i in range(allowed_only(self.position, moves, count)):
            if moves[i] not in self.barred:
                moves[kept] = moves[i]
                kept += 1
        return kept

    cdef int permitted(self, Move* moves) except -1:
        cdef Position* p = self.position
        return (
            self.unbarred(moves, open_cells(p, True, moves))
            or allowed_only(p, moves, open_cells(p, True, moves))
            or open_cells(p, True, moves)
        )

    cdef int choices(self, bint everywhere, Move* moves) except -1:
        """List the legal moves worth a search, of which there is at least one."""
        cdef Position* p = self.position
        cdef int count = self.unbarred(moves, cells_with(p, p.mover, FIVE, moves))
        if self.over:
            raise InputError("the game is over")
        if not count and winning_move(p) == NO_MOVE:
            count = forced_replies(p, moves)
            count = 0 if count == UNFORCED else self.unbarred(moves, count)
        if not count and faces_five(p):  # lost, but the enemy may not see its other five
            count = self.unbarred(moves, cells_with(p, p.mover ^ 1, FIVE, moves))
        if not count and not p.stones and not everywhere:
            moves[0] = cell_at(p.width // 2, p.height // 2)
            count = self.unbarred(moves, 1)
        return (
            count
            or self.unbarred(moves, open_cells(p, everywhere, moves))
            or self.permitted(moves)
        )
