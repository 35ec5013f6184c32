"""Hive as an environment for reinforcement learning."""

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free

from entrant.engines.core.environment cimport Environment, View, below
from entrant.engines.hive.board cimport Board
from entrant.engines.hive.grid cimport GRID
from entrant.engines.hive.movegen cimport generate
from entrant.engines.hive.notation cimport spell
from entrant.engines.hive.observations cimport (
    ACTIONS, FEATURES, GLOBALS, PIECES, PLANES, SIDE, Layout, action_of, lay_out, observe_position,
)
from entrant.engines.hive.pins cimport pinned_pieces
from entrant.engines.hive.position cimport (
    MAX_MOVES, UNDECIDED, Move, Position, make_move, mover, outcome, queen_ring, win_for,
)

from entrant.base.errors import InputError


cdef class HiveEnvironment(Environment):
    """Plays games from ``start``, after ``opening`` random moves.

    As in a match, a game is drawn by its third repetition, or at ``max_moves`` of both sides.
    """

    cdef Board start, loaded
    cdef Board shown  # catches up with ``played`` when a state is asked for
    cdef bint from_loaded, stale  # the last says that ``shown`` is of an earlier game
    cdef Position position
    cdef int max_moves, occurrences
    cdef Move* played  # by ply
    cdef uint64_t* layouts  # the hash before each ply
    cdef Move given
    cdef Move moves[<int>MAX_MOVES]
    cdef uint16_t actions[<int>MAX_MOVES]
    cdef int count
    cdef Layout layout
    cdef uint32_t pinned

    def __cinit__(self, Board start not None, int max_moves, int opening=0):
        if start.ply or max_moves <= opening or opening < 0:
            raise InputError("a game starts from an empty board, and must outlast its opening")
        self.start, self.max_moves, self.opening = start.copy(), max_moves, opening
        self.played = <Move*>calloc(max_moves, sizeof(Move))
        self.layouts = <uint64_t*>calloc(max_moves, sizeof(uint64_t))
        if not (self.played and self.layouts):
            raise MemoryError
        shapes = {"board": (PLANES, SIDE, SIDE), "units": (PIECES, FEATURES), "globals": (GLOBALS,)}
        self.describe(2, shapes, 1, (ACTIONS,))
        self.deal()

    def __dealloc__(self):
        free(self.played)
        free(self.layouts)

    def load(self, Board state not None):
        """A game that is past a draw goes on for one move, as a GUI may ask for it."""
        cdef int ply
        self.loaded, self.from_loaded, self.stale = state.copy(), True, True
        self.position = state.position
        for ply, layout in enumerate(state.layouts[:self.max_moves]):
            self.layouts[ply] = layout
        self.occurrences = state.occurrences
        self._survey(False)

    def state(self, int seat):
        if self.stale:
            self.shown, self.stale = (self.loaded if self.from_loaded else self.start).copy(), False
        self.shown.repetition_draws = False
        while self.shown.position.ply < min(self.position.ply, self.max_moves):
            self.shown.play(spell(&self.shown.position, self.played[self.shown.position.ply]))
        board = self.shown.copy()
        board.repetition_draws = self.over or self.occurrences < 3
        return board

    def spell(self, int seat):
        return spell(&self.position, self.given)

    def take(self, int seat, orders):
        cdef Board board = self.state(seat)
        self.given = board.checked(board.canonical(orders), False)[0]

    cdef int deal(self) except -1 nogil:
        self.position, self.from_loaded, self.stale = self.start.position, False, True
        self.occurrences = 1
        self._survey(False)
        return 0

    cdef void _survey(self, bint drawn) noexcept nogil:
        cdef Position* p = &self.position
        cdef int i
        self.mover, self.over = mover(p), drawn or outcome(p) != UNDECIDED
        self.count = 0 if self.over else generate(p, self.moves)
        for i in range(self.count):
            self.actions[i] = action_of(p, self.moves[i])
        lay_out(p, &self.layout)
        self.pinned = pinned_pieces(p) if p.ply else 0

    cdef void observe(self, int seat, const View* view) noexcept nogil:
        cdef int i
        observe_position(&self.position, &self.layout, self.pinned, seat, view)
        view.totals[0], view.totals[1] = seat == 0, seat == self.mover
        view.totals[2] = min(self.position.ply / <double>self.max_moves, 1)
        view.totals[3] = min(self.occurrences - 1, 2) * 0.5
        for i in range(self.count if view.mask else 0):
            view.mask[self.actions[i]] = 1

    cdef int order(self, int seat, const int64_t* action) noexcept nogil:
        cdef int i
        for i in range(self.count):
            if self.actions[i] == action[0]:
                self.given = self.moves[i]
                return 0
        self.forfeiter = seat
        return 1

    cdef int oppose(self, int seat) except -1 nogil:
        self.given = self.moves[below(&self.random, self.count)]
        return 0

    cdef int advance(self) except -1 nogil:
        cdef Position* p = &self.position
        cdef int ply
        if p.ply < self.max_moves:
            self.played[p.ply], self.layouts[p.ply] = self.given, p.layout
        make_move(p, self.given)
        self.occurrences = 1
        for ply in range(min(p.ply, self.max_moves)):
            self.occurrences += self.layouts[ply] == p.layout
        self._survey(self.occurrences >= 3 or p.ply >= self.max_moves)
        return 0

    cdef double worth(self, int seat) noexcept nogil:
        """The share of the cells beside the other side's queen that are filled."""
        return GRID.count[queen_ring(&self.position, 1 - seat)] / 6.0

    cdef double compare(self, int seat, int other) noexcept nogil:
        return (outcome(&self.position) == win_for(seat)) - (
            outcome(&self.position) == win_for(other)
        )
