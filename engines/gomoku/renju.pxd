# Renju's forbidden points. The rule is recursive: a three counts only if a point that is not
# itself forbidden makes it an open four.

from libc.stdint cimport uint32_t

from entrant.engines.gomoku.position cimport (
    BLACK,
    GEOMETRY,
    RENJU,
    Move,
    Position,
    lift,
    place,
    shape_at,
)
from entrant.engines.gomoku.shapes cimport (
    BANNED,
    BLACK_STONE,
    FIVE,
    FREE_THREE,
    OPEN_FOUR,
    OPEN_THREE,
    TABLES,
    THREE_THREE,
)


cdef inline bint is_bound(const Position* p, int colour) noexcept nogil:
    """Whether this colour has forbidden points."""
    return p.rule == RENJU and colour == BLACK


cdef inline bint may_be_double_three(const Position* p, Move cell) noexcept nogil:
    return TABLES.open_threes[p.cells[cell].patterns[BLACK]] > 1


cdef inline bint is_forbidden(Position* p, Move cell, int colour) noexcept nogil:
    cdef int threat = p.threats[BLACK][cell]
    if not is_bound(p, colour) or threat < THREE_THREE or threat == FIVE:
        return False
    return threat == BANNED or (may_be_double_three(p, cell) and makes_two_real_threes(p, cell))


cdef inline bint extends_to_open_four(
    Position* p, Move stone, int direction, int stride
) noexcept nogil:
    """As the managers judge it: a point that also completes a five does not count."""
    cdef Move end = stone
    while p.contents[end] == BLACK_STONE:
        end += stride
    return (
        shape_at(p, end, BLACK, direction) == OPEN_FOUR
        and p.threats[BLACK][end] != FIVE
        and not is_forbidden(p, end, BLACK)
    )


cdef inline bint makes_two_real_threes(Position* p, Move cell) noexcept nogil:
    cdef uint32_t shapes = p.cells[cell].shapes
    cdef int real = 0
    cdef int direction, stride
    place(p, cell, BLACK_STONE)
    for direction in range(4):
        stride = GEOMETRY.strides[direction]
        if real < 2 and OPEN_THREE <= shapes >> 4 * direction & 15 <= FREE_THREE:
            real += (
                extends_to_open_four(p, cell, direction, stride)
                or extends_to_open_four(p, cell, direction, -stride)
            )
    lift(p)
    return real >= 2
