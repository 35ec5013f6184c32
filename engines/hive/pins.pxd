# The one-hive rule: which pieces cannot be lifted without splitting the hive.
#
# A piece whose neighbours form one run never splits it. One with several runs does, unless the
# runs meet again around a hole. So a hive without holes needs no graph search. With holes, a
# piece is pinned exactly when two of its gaps open on the same empty region, that is, when a walk
# along that region's edge meets it twice.

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from entrant.engines.core.platform cimport lowest_bit
from entrant.engines.hive.grid cimport GRID, neighbour, opposite, turned
from entrant.engines.hive.position cimport NO_PIECE, Position, bit, ring_at


cdef inline uint32_t met_twice(
    const Position* p, int start, int first_gap, uint8_t* walked
) noexcept nogil:
    """Walk along the region that a gap of ``start`` opens on, noting each gap in ``walked``.

    A gap is named by the occupied direction that comes just before it, turning anticlockwise.
    """
    cdef uint32_t once = 0
    cdef uint32_t twice = 0
    cdef int cell = start
    cdef int gap = first_gap
    cdef int piece, onward
    while True:
        piece = p.top[cell]
        twice |= once & bit(piece)
        once |= bit(piece)
        walked[piece] |= 1 << gap
        onward = gap + 1 + lowest_bit(ring_at(p, cell) * 65 >> (gap + 1))  # 65: two turns of it
        if onward >= 6:
            onward -= 6
        cell = neighbour(cell, onward)
        gap = opposite(onward)
        if cell == start and gap == first_gap:
            return twice


cdef inline uint32_t pinned_pieces(const Position* p) noexcept nogil:
    """The lone ground pieces that hold the hive together."""
    cdef uint32_t suspects = 0
    cdef uint32_t pinned = 0
    cdef uint32_t rest = p.on_top
    cdef uint8_t walked[32]
    cdef int piece, ring, gaps
    while rest:
        piece = lowest_bit(rest)
        rest &= rest - 1
        suspects |= <uint32_t>(
            (GRID.runs[ring_at(p, p.cell[piece])] > 1) & (p.below[piece] == NO_PIECE)
        ) << piece
    if p.holes == 0:
        return suspects
    memset(walked, 0, sizeof(walked))
    rest = suspects
    while rest:
        piece = lowest_bit(rest)
        ring = ring_at(p, p.cell[piece])
        gaps = ring & ~turned(ring, 5) & ~walked[piece]
        if gaps & (gaps - 1):
            pinned |= met_twice(p, p.cell[piece], lowest_bit(gaps), walked)
            rest &= ~pinned
        else:
            rest &= rest - 1
    return pinned & suspects


cdef inline bint is_pinned(const Position* p, int piece) noexcept nogil:
    """The same for one uncovered piece."""
    if GRID.runs[ring_at(p, p.cell[piece])] < 2 or p.below[piece] != NO_PIECE:
        return False
    return p.holes == 0 or pinned_pieces(p) & bit(piece) != 0
