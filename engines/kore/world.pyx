"""Makes, copies and orders a World."""

from libc.stdlib cimport malloc
from libc.string cimport memcpy, memset


cdef size_t _lay_out(World* w) noexcept nogil:
    """Point the arrays into the block, widest items first, and return the bytes that they take.

    In a turn each shipyard may launch a fleet, and each may be replaced by a captured one.
    """
    cdef size_t cells = w.cells, start = <size_t>w.block, at = start
    w.fleets = <Fleet*>at
    w.spare_fleets = <Fleet*>(at + 2 * cells * sizeof(Fleet))
    at += 4 * cells * sizeof(Fleet)
    w.clashes = <Clash*>at
    at += 2 * cells * sizeof(Clash)
    w.yards = <Yard*>at
    w.spare_yards = <Yard*>(at + 2 * cells * sizeof(Yard))
    at += 4 * cells * sizeof(Yard)
    w.kore = <double*>at
    at += cells * sizeof(double)
    w.yard_at = <int16_t*>at
    w.fleet_at = <int16_t*>(at + cells * sizeof(int16_t))
    w.steps = <int16_t*>(at + 2 * cells * sizeof(int16_t))
    at += (2 + HEADINGS) * cells * sizeof(int16_t)
    w.rows = <int8_t*>at
    w.columns = <int8_t*>(at + cells)
    return at + 2 * cells - start


cdef bint _allocate(World* w, int size) noexcept nogil:
    memset(w, 0, sizeof(World))
    w.size, w.cells = size, size * size
    w.block = <char*>malloc(_lay_out(w))
    _lay_out(w)
    return w.block != NULL


cdef bint open_world(World* w, int size) noexcept nogil:
    """An empty board, or False without the memory. The caller frees ``block``."""
    cdef int cell, row, column
    cdef int16_t* steps
    if not _allocate(w, size):
        return False
    for cell in range(w.cells):
        row, column, steps = cell / size, cell % size, w.steps + cell * HEADINGS
        w.rows[cell], w.columns[cell], w.kore[cell] = row, column, 0
        w.yard_at[cell] = w.fleet_at[cell] = NOBODY
        steps[0] = (row + size - 1) % size * size + column
        steps[1] = row * size + (column + 1) % size
        steps[2] = (row + 1) % size * size + column
        steps[3] = row * size + (column + size - 1) % size
    return True


cdef bint open_twin(World* w, const World* source) noexcept nogil:
    if not _allocate(w, source.size):
        return False
    copy_world(w, source)
    return True


cdef void copy_world(World* w, const World* source) noexcept nogil:
    """Into an open world of the same size."""
    cdef char* block = w.block
    w[0] = source[0]
    w.block = block
    _lay_out(w)
    memcpy(w.fleets, source.fleets, source.fleet_count * sizeof(Fleet))
    memcpy(w.yards, source.yards, source.yard_count * sizeof(Yard))
    memcpy(w.kore, source.kore, <char*>(source.columns + source.cells) - <char*>source.kore)


cdef void tidy(World* w) noexcept nogil:
    """Drop what is gone, and put the rest in order by player."""
    cdef int seat, i, fleets = 0, yards = 0
    for i in range(w.yard_count):
        w.yard_at[w.yards[i].cell] = NOBODY
    for seat in range(w.seats):
        for i in range(w.fleet_count):
            if w.fleets[i].owner == seat:
                w.spare_fleets[fleets] = w.fleets[i]
                fleets += 1
        for i in range(w.yard_count):
            if w.yards[i].owner == seat:
                w.spare_yards[yards] = w.yards[i]
                w.yard_at[w.yards[i].cell] = yards
                yards += 1
    w.fleets, w.spare_fleets, w.fleet_count = w.spare_fleets, w.fleets, fleets
    w.yards, w.spare_yards, w.yard_count = w.spare_yards, w.yards, yards
