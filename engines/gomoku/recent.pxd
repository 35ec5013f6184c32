# Where a move lies from the last two stones, which says much of how good it is.

from libc.stdlib cimport abs

from entrant.engines.gomoku.position cimport NO_MOVE, Move, Position, column_of, last_move, row_of


cdef enum:
    DISTANCES = 6
    REPLIES = 2 * DISTANCES * DISTANCES

# The stones' coordinates, which a list of moves shares.
cdef struct Recent:
    int x[2]
    int y[2]


cdef inline Recent recent_moves(const Position* p) noexcept nogil:
    cdef Recent recent
    cdef Move cell
    cdef int back
    for back in range(2):
        cell = last_move(p, back)
        recent.x[back] = -DISTANCES if cell == NO_MOVE else column_of(cell)
        recent.y[back] = row_of(cell)
    return recent


cdef inline int reply_entry(const Recent* recent, int back, Move cell) noexcept nogil:
    """In a table of the shape [2, DISTANCES, DISTANCES]."""
    return (
        (back * DISTANCES + min(abs(column_of(cell) - recent.x[back]), DISTANCES - 1)) * DISTANCES
        + min(abs(row_of(cell) - recent.y[back]), DISTANCES - 1)
    )


cdef inline bint is_remote(const Recent* recent, Move cell) noexcept nogil:
    """Too far from either stone to share a five with it."""
    cdef int back
    for back in range(2):
        if max(abs(column_of(cell) - recent.x[back]), abs(row_of(cell) - recent.y[back])) < 5:
            return False
    return True
