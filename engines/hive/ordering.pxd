# Move ordering: by history tables, which learn which moves cause cut-offs, and by any policy.

from libc.stdint cimport INT32_MIN, int16_t, int32_t
from libc.string cimport memset

from entrant.engines.core.ranks cimport likeness, log_total
from entrant.engines.hive.grid cimport CELLS, FAR, distance
from entrant.engines.hive.position cimport Move, Position, destination_of, mover, piece_of, queen_of


cdef enum:
    MAX_PLY = 64
    HISTORY_LIMIT = 4096
    CORRECTIONS = 1 << 13
    USUAL_SPREAD = 80  # minus the logarithm of the best move's chance, as a rank
    # A ranked move is 65536 times its rank or the sum of its histories, plus its place.

cdef struct HistoryTables:
    # Three histories per colour to move. The last two carry over between positions that differ.
    int16_t by_move[2][32 * CELLS]
    int16_t by_approach[2][32][FAR + 1][FAR + 1]  # piece; distance to the enemy queen before, after
    int16_t by_cell[2][CELLS]  # destination, whichever piece goes there
    Move counter_moves[32 * CELLS]  # the reply that last refuted each move
    int16_t corrections[2][2][CORRECTIONS]  # by colour to move; see corrections.pxd


cdef inline void clear_histories(HistoryTables* histories) noexcept nogil:
    memset(histories, 0, sizeof(HistoryTables))


cdef inline void rank_moves(
    const HistoryTables* histories,
    const Position* p,
    const Move* moves,
    int count,
    int32_t* ranked,
) noexcept nogil:
    cdef int colour = mover(p)
    cdef int target = p.cell[queen_of(colour ^ 1)]
    cdef const int16_t* by_move = histories.by_move[colour]
    cdef const int16_t* by_cell = histories.by_cell[colour]
    cdef const int16_t* by_approach = NULL
    cdef int piece = -1
    cdef int i, cell
    for i in range(count):
        if piece_of(moves[i]) != piece:
            piece = piece_of(moves[i])
            by_approach = histories.by_approach[colour][piece][distance(p.cell[piece], target)]
        cell = destination_of(moves[i])
        ranked[i] = (
            by_move[moves[i]] + by_cell[cell] + by_approach[distance(cell, target)]
        ) * 65536 + i


cdef inline int32_t take_best(int32_t* ranked, int count) noexcept nogil:
    """Take the highest-ranked move that is left. Cut-offs make a full sort a waste."""
    cdef int32_t best = INT32_MIN
    cdef int i
    for i in range(count):
        best = max(best, ranked[i])
    ranked[best & 65535] = INT32_MIN
    return best


cdef inline void add_bonus(int16_t* history, int bonus) noexcept nogil:
    """Add a bonus or a malus with history gravity, so that the value never passes its limit."""
    history[0] += bonus - history[0] * (bonus if bonus > 0 else -bonus) // HISTORY_LIMIT


cdef inline void update_history(
    HistoryTables* histories, const Position* p, Move move, int bonus
) noexcept nogil:
    cdef int colour = mover(p)
    cdef int target = p.cell[queen_of(colour ^ 1)]
    cdef int before = distance(p.cell[piece_of(move)], target)
    cdef int after = distance(destination_of(move), target)
    add_bonus(&histories.by_move[colour][move], bonus)
    add_bonus(&histories.by_cell[colour][destination_of(move)], bonus // 2)
    add_bonus(&histories.by_approach[colour][piece_of(move)][before][after], bonus // 2)


cdef inline void add_policy(
    int32_t* ranked,
    const Move* moves,
    const int32_t* ranks,
    int count,
    const Move* killers,
    int history_rank,
    int killer_rank,
) noexcept nogil:
    """Rank by the policy's ``ranks``, with some of the history and a bonus for three killers."""
    cdef int i, rank
    for i in range(count):
        rank = ranks[i] + ((ranked[i] >> 16) * history_rank >> 12) + killer_rank * (
            (moves[i] == killers[0]) | (moves[i] == killers[1]) | (moves[i] == killers[2])
        )
        ranked[i] = max(-32000, min(rank, 32000)) * 65536 + i


cdef inline int usual_rank_of(const int32_t* ranks, int count, int spread_share) noexcept nogil:
    """Return the rank of a move that is no surprise: the best, or more if many are as likely."""
    cdef int32_t total = 0, best = INT32_MIN
    cdef int i
    for i in range(count):
        best = max(best, ranks[i])
    for i in range(count):
        total += likeness(best - ranks[i])
    return best + spread_share * (log_total(total) - USUAL_SPREAD) // 100
