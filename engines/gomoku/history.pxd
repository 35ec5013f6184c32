# One side's history tables: what its earlier searches say of moves and of the static eval. Fights
# are local, so what followed a stone in one branch tends to follow it in others.

from libc.stdint cimport int16_t, int32_t, uint64_t

from entrant.engines.gomoku.position cimport CELLS, Move, Position, last_move


cdef enum:
    MAX_HISTORY = 8192
    CORRECTION_UNIT = 256  # a point of score
    MAX_CORRECTION = 400
    CORRECTION_SHARES = 64  # a new error replaces some of these, and at most a quarter
    CONTEXTS = 3  # the mover's threats, the enemy's threats, and the last two stones
    CONTEXT_BITS = 13
    CONTEXT_UNIT = 32  # a point of score
    MAX_CONTEXT_ERROR = 300

cdef struct HistoryTables:
    int16_t history[<int>CELLS]  # by move: how much more often it cut off than not
    Move counter_moves[<int>CELLS]  # by the last stone: the latest reply that cut off
    # Correction history, by the last stone: a running mean of the score less the static eval.
    int32_t corrections[<int>CELLS]
    # What is left of that error, shared out among the hashes of a position's contexts. A threat
    # that the net misjudges stays on the board through many branches, so this learns it once.
    int16_t by_context[<int>CONTEXTS][1 << 13]


cdef inline void update_history(
    HistoryTables* tables, Move last, Move move, const Move* failed, int failures, int bonus
) noexcept nogil:
    """Give a history bonus to ``move``, which cut off, and a malus to the ``failed`` moves."""
    cdef int16_t* history = tables.history
    cdef int i
    bonus = min(bonus, MAX_HISTORY // 4)
    tables.counter_moves[last] = move
    history[move] += bonus - history[move] * bonus // MAX_HISTORY
    for i in range(failures):
        history[failed[i]] -= bonus + history[failed[i]] * bonus // MAX_HISTORY


cdef inline void update_correction(
    HistoryTables* tables, Move last, int error, int plies
) noexcept nogil:
    """Blend an error of the static eval into the correction history. More plies weigh more."""
    cdef int clipped = max(-MAX_CORRECTION, min(error, MAX_CORRECTION))
    cdef int change = CORRECTION_UNIT * clipped - tables.corrections[last]
    tables.corrections[last] += change * min(plies + 1, CORRECTION_SHARES // 4) // CORRECTION_SHARES


cdef inline int correction_for(const HistoryTables* tables, Move last, int percent) noexcept nogil:
    cdef int error = tables.corrections[last] * percent // (100 * CORRECTION_UNIT)
    return max(-MAX_CORRECTION, min(error, MAX_CORRECTION))


cdef inline size_t context_of(const Position* p, int number) noexcept nogil:
    cdef uint64_t key = last_move(p, 0) * CELLS + last_move(p, 1)
    if number < 2:
        key = p.steps[p.stones].threat_keys[p.mover ^ number]
    return key * 0x9E3779B97F4A7C15ULL >> 64 - CONTEXT_BITS


cdef inline void update_contexts(
    HistoryTables* tables, const Position* p, int error, int plies, int rate
) noexcept nogil:
    """Learn from an error of the corrected eval: ``rate`` 1024ths of it for each ply, and one."""
    cdef int share = min(rate * (plies + 1), 512)
    cdef int change = max(-MAX_CONTEXT_ERROR, min(error, MAX_CONTEXT_ERROR)) * share
    cdef int most = MAX_CORRECTION * CONTEXT_UNIT
    cdef int16_t* entry
    cdef int i
    for i in range(CONTEXTS):
        entry = &tables.by_context[i][context_of(p, i)]
        entry[0] = max(-most, min(entry[0] + change // (1024 // CONTEXT_UNIT), most))


cdef inline int context_correction(const HistoryTables* tables, const Position* p) noexcept nogil:
    cdef int i, total = 0
    for i in range(CONTEXTS):
        total += tables.by_context[i][context_of(p, i)]
    return total // CONTEXT_UNIT
