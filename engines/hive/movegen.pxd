from libc.stdint cimport uint32_t

from entrant.engines.core.platform cimport lowest_bit
from entrant.engines.hive.grid cimport FULL_RING, neighbour, opposite, turned
from entrant.engines.hive.position cimport (
    MOSQUITO,
    Move,
    Position,
    bit,
    bug_of,
    colour_ring,
    pieces_of,
    ring_at,
)


# Writes each legal move of an unfinished game once, or the lone PASS, and returns their number.
# ``moves`` has room for MAX_MOVES. The position is changed on the way and restored.
cdef int generate(Position* p, Move* moves) noexcept nogil

# Whether ``generate`` would list this move, which may be any 15 bits. It costs a fraction of that.
cdef bint is_legal(Position* p, Move move) noexcept nogil


cdef inline int copied_bugs(const Position* p, int cell) noexcept nogil:
    """One bit per bug whose moves a mosquito on the ground at ``cell`` may copy."""
    cdef int ring = ring_at(p, cell)
    cdef int bugs = 0
    while ring:
        bugs |= 1 << bug_of(p.top[neighbour(cell, lowest_bit(ring))])
        ring &= ring - 1
    return bugs & ~(1 << MOSQUITO)


cdef inline int placement_cells(
    const Position* p, int colour, Move* cells, int enough
) noexcept nogil:
    """Write the empty cells that touch only ``colour``, stopping once there are ``enough``.

    Each side's first placement is not covered here.
    """
    cdef uint32_t rest = p.on_top & pieces_of(colour)
    cdef int count = 0
    cdef int origin, enemies, free, direction, cell
    while rest and count < enough:
        origin = p.cell[lowest_bit(rest)]
        rest &= rest - 1
        enemies = colour_ring(p, origin, colour ^ 1)
        free = ~(ring_at(p, origin) | turned(enemies, 1) | turned(enemies, 5)) & FULL_RING
        while free and count < enough:
            direction = lowest_bit(free)
            free &= free - 1
            cell = neighbour(origin, direction)
            cells[count] = cell
            # Of a cell's neighbours, only the one in its lowest direction lists it.
            count += (
                colour_ring(p, cell, colour ^ 1) | ring_at(p, cell) & bit(opposite(direction)) - 1
            ) == 0
    return count
