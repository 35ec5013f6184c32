# Where a move lies from the last two stones, which says much of how good it is.

from libc.stdint cimport int16_t
from libc.stdlib cimport abs

from entrant.engines.gomoku.position cimport (
    MARGIN,
    NO_MOVE,
    STRIDE,
    Move,
    Position,
    column_of,
    last_move,
    row_of,
)


cdef enum:
    DISTANCES = 6
    REPLIES = 2 * DISTANCES * DISTANCES
    # On a grid of twice the stride, the difference of two cells tells both of their distances.
    SPREAD = 2 * STRIDE
    OFFSETS = SPREAD * SPREAD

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


cdef inline int entry_at(int back, int dx, int dy) noexcept nogil:
    """In a table of the shape [2, DISTANCES, DISTANCES]."""
    cdef int across = min(abs(dx), DISTANCES - 1), down = min(abs(dy), DISTANCES - 1)
    return (back * DISTANCES + across) * DISTANCES + down


cdef inline int reply_entry(const Recent* recent, int back, Move cell) noexcept nogil:
    return entry_at(back, column_of(cell) - recent.x[back], row_of(cell) - recent.y[back])


cdef inline int spread(Move cell) noexcept nogil:
    return cell + cell // STRIDE * STRIDE


cdef inline void spread_replies(
    const int16_t* replies, int back, int16_t* by_offset
) noexcept nogil:
    """Write out half of that table for all OFFSETS, so that a move needs only one lookup."""
    cdef int i
    for i in range(OFFSETS):
        by_offset[i] = replies[entry_at(back, i % SPREAD - STRIDE, i // SPREAD - STRIDE)]


cdef inline const int16_t* offsets_from(
    const Position* p, int back, const int16_t* by_offset
) noexcept nogil:
    """Shift what ``spread_replies`` wrote, so that a ``spread`` cell is its index."""
    cdef Recent recent = recent_moves(p)
    return by_offset + ((STRIDE - recent.y[back] - MARGIN) * SPREAD + STRIDE - recent.x[back])


cdef inline bint is_remote(const Recent* recent, Move cell) noexcept nogil:
    """Too far from either stone to share a five with it."""
    cdef int back
    for back in range(2):
        if max(abs(column_of(cell) - recent.x[back]), abs(row_of(cell) - recent.y[back])) < 5:
            return False
    return True
