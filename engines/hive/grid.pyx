"""Fills the grid's lookup tables, once, at import."""

from entrant.engines.core.platform cimport lowest_bit

cdef Grid GRID


cdef void fill_rings() noexcept:
    cdef int ring, direction, hand, exits
    for ring in range(64):
        for direction in range(6):
            GRID.count[ring] += ring >> direction & 1
            GRID.runs[ring] += (ring & ~turned(ring, 1)) >> direction & 1
        GRID.slides[ring] = ~ring & (turned(ring, 1) ^ turned(ring, 5))
        for hand in range(2):
            exits = GRID.slides[ring] & turned(ring, 1 if hand else 5)
            if exits & (exits - 1):
                GRID.wall_step[hand][ring] = JUNCTION
            elif exits:
                GRID.wall_step[hand][ring] = offset(lowest_bit(exits))


cdef void fill_distances() noexcept:
    cdef int cell, q, r
    for cell in range(CELLS):
        GRID.distance[cell] = FAR
    for q in range(-FAR, FAR + 1):
        for r in range(-FAR, FAR + 1):
            GRID.distance[shifted(q, 32 * r)] = min(FAR, max(abs(q), abs(r), abs(q + r)))


fill_rings()
fill_distances()
