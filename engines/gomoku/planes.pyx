"""What a net sees of a position: planes of small numbers, one for each cell."""

cimport cython
from libc.string cimport memset

from entrant.engines.gomoku.board cimport Board
from entrant.engines.gomoku.position cimport BLACK, Move, cell_at, last_move, shape_at
from entrant.engines.gomoku.shapes cimport BLACK_STONE, EMPTY, SHAPES, WHITE_STONE

from entrant.base.errors import InputError, quote

cdef enum:
    MAX_PLANES = 64
    GRADES = 8
    UNGRADED = 8

# In the order of PLANES.
cdef enum:
    BLACKS
    WHITES
    MOVERS
    OPPONENTS
    SIGNED
    EMPTIES
    ONES
    BLACK_TO_MOVE
    LAST
    FIRST_OF_LINES
    WHITE_TO_MOVE = 25
    LAST_BUT_ONE
    ZEROS
    KINDS

_GRADES = "ones closed_twos open_twos closed_threes open_threes closed_fours open_fours fives"
STONE_PLANES = (
    "black", "white", "mover", "waiter", "signed", "empty", "ones", "black_to_move", "last"
)
# On how many of its four lines a stone on the cell would make such a shape.
LINE_PLANES = tuple(f"{side}_{grade}" for side in ("mover", "waiter") for grade in _GRADES.split())
PLANES = STONE_PLANES + LINE_PLANES + ("white_to_move", "last_but_one", "zeros")

cdef int GRADE_OF_SHAPE[<int>SHAPES]
GRADE_OF_SHAPE[:] = [UNGRADED, UNGRADED, UNGRADED, 0, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6, 7]


cdef inline void describe(const Position* p, Move cell, int8_t* facts) noexcept nogil:
    """Every kind of plane at one cell."""
    cdef int content = p.contents[cell]
    cdef int side, direction, grade
    memset(facts, 0, KINDS)
    facts[BLACKS] = content == BLACK_STONE
    facts[WHITES] = content == WHITE_STONE
    facts[MOVERS] = content == BLACK_STONE + p.mover
    facts[OPPONENTS] = content == WHITE_STONE - p.mover
    facts[SIGNED] = facts[MOVERS] - facts[OPPONENTS]
    facts[EMPTIES] = content == EMPTY
    facts[ONES] = 1
    facts[BLACK_TO_MOVE] = p.mover == BLACK
    facts[LAST] = cell == last_move(p, 0)
    facts[WHITE_TO_MOVE] = p.mover != BLACK
    facts[LAST_BUT_ONE] = cell == last_move(p, 1)
    for side in range(2):
        for direction in range(4):
            grade = GRADE_OF_SHAPE[shape_at(p, cell, p.mover ^ side, direction)]
            if grade != UNGRADED:
                facts[FIRST_OF_LINES + side * GRADES + grade] += 1


@cython.final
cdef class Planes:
    def __cinit__(self, names):
        self.names = tuple(names)
        if not 0 < len(self.names) <= MAX_PLANES:
            raise InputError(f"expected 1 to {MAX_PLANES} planes, found {len(self.names)}")
        for name in self.names:
            if name not in PLANES:
                raise InputError(f"the plane {quote(name)} is not one of {', '.join(PLANES)}")
            self.kinds[self.count] = PLANES.index(name)
            self.count += 1

    def encode(self, Board board not None):
        """int8 ``[height, width, planes]``."""
        return self.of(board.position)

    cdef bytes of(self, const Position* p):
        cdef bytearray planes = bytearray(p.width * p.height * self.count)
        self.fill(p, <int8_t*><char*>planes)
        return bytes(planes)

    cdef void fill(self, const Position* p, int8_t* planes) noexcept nogil:
        cdef int8_t facts[<int>KINDS]
        cdef int count = self.count
        cdef int x, y, i
        for y in range(p.height):
            for x in range(p.width):
                describe(p, cell_at(x, y), facts)
                for i in range(count):
                    planes[i] = facts[self.kinds[i]]
                planes += count
