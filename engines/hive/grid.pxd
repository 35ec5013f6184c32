# The hexagonal grid.
#
# The cell at axial coordinates (q, r) is number (q + 32 r) mod 1024, so the grid has no edge and
# a hive may drift for ever. Two cells share a number only when they are at least 32 steps apart,
# and the longest hive with its border spans 30, so the numbering is exact.
#
# A "ring" is six bits, one per neighbour of a cell: east, north-east, north-west, west,
# south-west, south-east. A "run" is an unbroken arc of set bits in a ring.

from libc.stdint cimport int8_t, uint8_t


cdef enum:
    CELLS = 1024
    NOWHERE = 1024  # the cell of a piece in hand; per-cell arrays have a spare entry for it
    FULL_RING = 63
    FAR = 5  # distances are exact up to here, and capped
    JUNCTION = 127  # in wall_step: the cell has two ways on

cdef struct Grid:
    uint8_t count[64]  # set bits of a ring
    uint8_t runs[64]  # 0 for the empty ring and for the full one
    uint8_t slides[64]  # by ring of occupied neighbours: directions open to a ground slide
    int8_t wall_step[2][64]  # the slide with the hive on its left, or right, as an offset; else 0
    uint8_t distance[CELLS]  # by the difference of two cells

cdef Grid GRID


cdef inline int offset(int direction) noexcept nogil:
    # One signed byte per direction: 1, -31, -32, -1, 31, 32.
    return <int8_t>(0x201FFFE0E101ULL >> (8 * direction))


cdef inline int shifted(int cell, int by) noexcept nogil:
    return (cell + by) & (CELLS - 1)


cdef inline int neighbour(int cell, int direction) noexcept nogil:
    return shifted(cell, offset(direction))


cdef inline int opposite(int direction) noexcept nogil:
    return direction + 3 if direction < 3 else direction - 3


cdef inline int turned(int ring, int sixths) noexcept nogil:
    """The ring rotated anticlockwise, by 0 to 6 sixths of a turn."""
    return (ring << sixths | ring >> (6 - sixths)) & FULL_RING


cdef inline int distance(int one, int other) noexcept nogil:
    return FAR if (one | other) & NOWHERE else GRID.distance[shifted(one, -other)]
