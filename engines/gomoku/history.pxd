# One side's history tables: what its earlier searches say of moves and of the static eval. Fights
# are local, so what followed a stone in one branch tends to follow it in others.

from libc.stdint cimport int16_t, int32_t

from entrant.engines.gomoku.position cimport CELLS, Move


cdef enum:
    MAX_HISTORY = 8192
    CORRECTION_UNIT = 256  # a point of score
    MAX_CORRECTION = 400
    CORRECTION_SHARES = 64  # a new error replaces some of these, and at most a quarter

cdef struct HistoryTables:
    int16_t history[<int>CELLS]  # by move: how much more often it cut off than not
    Move counter_moves[<int>CELLS]  # by the last stone: the latest reply that cut off
    # Correction history, by the last stone: a running mean of the score less the static eval.
    int32_t corrections[<int>CELLS]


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
