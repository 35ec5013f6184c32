"""Gomoku as an environment for reinforcement learning. An action is y * width + x."""

from libc.stdint cimport int8_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

from entrant.engines.core.environment cimport Environment, View, below
from entrant.engines.gomoku.board cimport Board, spell_cell
from entrant.engines.gomoku.planes cimport Planes
from entrant.engines.gomoku.position cimport (
    FIVES, FOUR_THREES, FOURS, MAX_MOVES, MAX_SIZE, THREES, WINNING_FOURS, Move, Position, cell_at,
    column_of, copy_position, count_of, is_full, last_move, make_move, row_of, tally,
)
from entrant.engines.gomoku.renju cimport is_bound, is_forbidden
from entrant.engines.gomoku.shapes cimport BLACK_STONE, EMPTY, FIVE, WHITE_STONE

from entrant.base.errors import InputError
from entrant.engines.gomoku.notation import parse_point

cdef enum:
    NO_CONTENT = 255
    NO_WINNER = -1

# A plane that needs only a cell's content. It is 1 at one and -1 at another, plus a constant.
cdef struct Stencil:
    uint8_t plus
    uint8_t minus
    uint8_t constant
    bint last  # or else it marks the last stone


cdef tuple _stencil(str name, int mover):
    cdef int own = BLACK_STONE + mover, other = WHITE_STONE - mover
    marked = {
        "black": BLACK_STONE, "white": WHITE_STONE, "mover": own, "signed": own, "waiter": other,
        "empty": EMPTY,
    }
    constant = name == "ones" or name == "black_to_move" and not mover
    return marked.get(name, NO_CONTENT), other if name == "signed" else NO_CONTENT, constant


cdef inline void _read_contents(const Position* p, uint8_t* contents) noexcept nogil:
    """Copy the rows end to end. A copy of a fixed length is quick, and the next covers its rest."""
    cdef int y
    for y in range(p.height):
        memcpy(contents + y * p.width, p.contents + cell_at(0, y), MAX_SIZE)


cdef class GomokuEnvironment(Environment):
    """Plays games from ``start``, after ``opening`` random moves. ``planes`` are what is seen."""

    cdef Board start, board
    cdef Position* p  # the board's
    cdef Planes planes
    cdef Stencil stencils[2][64]
    cdef int8_t* scratch  # only if there are planes of lines
    cdef Move given
    cdef int winner

    def __cinit__(self, Board start not None, Planes planes not None, int opening=0):
        from entrant.engines.gomoku.planes import STONE_PLANES

        self.start, self.board, self.planes = start.copy(), start.copy(), planes
        self.p, self.opening = self.board.position, opening
        for mover in range(2):
            for i, name in enumerate(planes.names):
                plus, minus, constant = _stencil(name, mover)
                self.stencils[<int>mover][<int>i] = Stencil(plus, minus, constant, name == "last")
        if not set(planes.names) <= set(STONE_PLANES):
            self.scratch = <int8_t*>malloc(planes.count * self.p.width * self.p.height)
            if not self.scratch:
                raise MemoryError
        shape = planes.count, self.p.height, self.p.width
        self.describe(2, {"board": shape}, 1, (self.p.width * self.p.height,))
        self.mover = 0

    def __dealloc__(self):
        free(self.scratch)

    def load(self, Board state not None):
        if state.size != self.start.size:
            raise InputError("expected a board of {}x{}".format(*self.start.size))
        copy_position(self.p, state.position)
        self.mover, self.over, self.winner = self.p.mover, state.over, NO_WINNER

    def state(self, int seat):
        board = self.board.copy()
        if self.over and self.forfeiter == -1:  # the last move is played again, to be judged
            move = board.last_move
            board.undo()
            board.play(move)
        return board

    def spell(self, int seat):
        return spell_cell(self.given)

    def take(self, int seat, orders):
        """A forbidden point loses, as it does in a match."""
        self.given = self.board.cell_of(parse_point(orders))

    cdef int deal(self) except -1 nogil:
        copy_position(self.p, self.start.position)
        self.mover, self.over, self.winner = self.p.mover, False, NO_WINNER
        return 0

    cdef int _allow(self, int8_t* mask) noexcept nogil:
        """Forbidden points are left out unless there is no other. Returns how many are allowed."""
        cdef Position* p = self.p
        cdef int x, y, i, width = p.width, cells = width * p.height, count = cells - p.stones
        cdef uint8_t contents[<int>MAX_MOVES]
        _read_contents(p, contents)
        for i in range(cells):
            mask[i] = contents[i] == EMPTY
        if not is_bound(p, p.mover):
            return count
        for y in range(p.height):
            for x in range(width):
                if mask[y * width + x] and is_forbidden(p, cell_at(x, y), p.mover):
                    mask[y * width + x], count = 0, count - 1
        for i in range(0 if count else cells):
            mask[i] = contents[i] == EMPTY
        return count or cells - p.stones

    cdef void observe(self, int seat, const View* view) noexcept nogil:
        """A seat that waits sees the stones as if it were to move."""
        cdef Position* p = self.p
        cdef int cells = p.width * p.height, count = self.planes.count, mover = p.mover, i, k
        if view.mask:
            self._allow(view.mask)
        if not self.scratch:
            self._stamp(seat, view.board)
            return
        p.mover = seat
        self.planes.fill(p, self.scratch)
        p.mover = mover
        for k in range(count):
            for i in range(cells):
                view.board[k * cells + i] = self.scratch[i * count + k]

    cdef void _stamp(self, int seat, float* plane) noexcept nogil:
        cdef const Position* p = self.p
        cdef int k, i, cells = p.width * p.height
        cdef uint8_t contents[<int>MAX_MOVES]
        cdef Stencil s
        cdef Move cell
        _read_contents(p, contents)
        for k in range(self.planes.count):
            s = self.stencils[seat][k]
            for i in range(cells):
                plane[i] = <int8_t>((contents[i] == s.plus) - (contents[i] == s.minus) + s.constant)
            if s.last and p.stones:
                cell = last_move(p, 0)
                plane[row_of(cell) * p.width + column_of(cell)] = 1
            plane += cells

    cdef int order(self, int seat, const int64_t* action) noexcept nogil:
        cdef int8_t mask[<int>MAX_MOVES]
        cdef bint allowed
        self.given = cell_at(action[0] % self.p.width, action[0] / self.p.width)
        allowed = self.p.contents[self.given] == EMPTY
        if allowed and is_forbidden(self.p, self.given, self.p.mover):
            self._allow(mask)
            allowed = mask[action[0]]
        if not allowed:
            self.forfeiter = seat
        return not allowed

    cdef int oppose(self, int seat) except -1 nogil:
        cdef int8_t mask[<int>MAX_MOVES]
        cdef int left = below(&self.random, self._allow(mask)), i = 0
        while left or not mask[i]:
            left -= mask[i]
            i += 1
        self.given = cell_at(i % self.p.width, i / self.p.width)
        return 0

    cdef int advance(self) except -1 nogil:
        cdef Position* p = self.p
        if p.threats[p.mover][self.given] == FIVE:
            self.winner = p.mover
        elif is_forbidden(p, self.given, p.mover):
            self.winner = p.mover ^ 1
        make_move(p, self.given)
        self.mover, self.over = p.mover, self.winner != NO_WINNER or is_full(p)
        return 0

    cdef double worth(self, int seat) noexcept nogil:
        """The cells at which it would make a threat, weighed by the threat."""
        cdef uint64_t counts = tally(self.p, seat)
        return 0.01 * (
            count_of(counts, THREES) + 2 * count_of(counts, FOURS)
            + 5 * (count_of(counts, FOUR_THREES) + count_of(counts, WINNING_FOURS))
            + 10 * count_of(counts, FIVES)
        )

    cdef double compare(self, int seat, int other) noexcept nogil:
        return (self.winner == seat) - (self.winner == other)
