"""The recursive part of renju's rule."""

from libc.stdint cimport uint32_t

from entrant.engines.gomoku.position cimport GEOMETRY, lift, place, shape_at
from entrant.engines.gomoku.shapes cimport BLACK_STONE, FREE_THREE, OPEN_FOUR, OPEN_THREE


cdef bint extends_to_open_four(Position* p, Move stone, int direction, int stride) noexcept nogil:
    """As the managers judge it: a point that also completes a five does not count."""
    cdef Move end = stone
    while p.contents[end] == BLACK_STONE:
        end += stride
    return (
        shape_at(p, end, BLACK, direction) == OPEN_FOUR
        and p.threats[BLACK][end] != FIVE
        and not is_forbidden(p, end, BLACK)
    )


cdef bint makes_two_real_threes(Position* p, Move cell) noexcept nogil:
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
