# What the threats on the board decide, and which moves they leave. A move that is left out loses
# by force, or is far from every stone. Forbidden points are the caller's to skip.

from libc.stdint cimport uint64_t

from entrant.engines.gomoku.position cimport (
    CARO,
    FIVES,
    FOUR_THREES,
    FOURS,
    NO_MOVE,
    THREE_THREES,
    WINNING_FOURS,
    Move,
    Position,
    count_of,
    tally,
)
from entrant.engines.gomoku.renju cimport is_bound


cdef enum:
    UNFORCED = -1
    MAX_FORCED_PLIES = 6  # to the enemy's five, after a move that is no forced reply


cdef int cells_with(const Position* p, int colour, int least, Move* cells) noexcept nogil
cdef int open_cells(const Position* p, bint everywhere, Move* cells) noexcept nogil
cdef int forced_replies(Position* p, Move* moves) noexcept nogil
cdef int allowed_only(Position* p, Move* moves, int count) noexcept nogil
cdef Move winning_move(Position* p) noexcept nogil


cdef inline bint faces_five(const Position* p) noexcept nogil:
    return tally(p, p.mover ^ 1) >> FIVES != 0


cdef inline int quick_win_check(Position* p) noexcept nogil:
    """Find a win or a loss that the counts of threats show, without search.

    Returns the plies to the mover's sure five, minus those to the enemy's, or 0 if there is none.
    """
    cdef uint64_t own = tally(p, p.mover), enemy = tally(p, p.mover ^ 1)
    if own >> FIVES:
        return 1
    if enemy >> FIVES:
        return -2 if enemy >> FIVES > 1 and p.rule < CARO else 0
    if is_bound(p, p.mover):
        return 3 if own >> WINNING_FOURS and winning_move(p) != NO_MOVE else 0
    if own >> WINNING_FOURS:
        return 3
    if not enemy >> FOURS and (own >> FOUR_THREES or count_of(own, THREE_THREES)):
        return 5
    return 0


cdef inline int index_of(const Move* moves, int count, Move move) noexcept nogil:
    """The place of a move in a list, or ``count`` if it is not there."""
    cdef int i = 0
    while i < count and moves[i] != move:
        i += 1
    return i
