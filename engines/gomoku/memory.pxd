# What one side's earlier searches say of moves and of the evaluation. Fights are local, so what
# followed a stone in one branch tends to follow it in others.

from libc.stdint cimport int16_t, int32_t

from entrant.engines.gomoku.position cimport CELLS, Move


cdef enum:
    MAX_HISTORY = 8192
    ERROR_UNIT = 256  # a point of score
    MAX_ERROR = 400
    ERROR_SHARES = 64  # a new error replaces some of these, and at most a quarter

cdef struct Memory:
    int16_t history[<int>CELLS]  # by move: how much more often it cut off than not
    Move counters[<int>CELLS]  # by the last stone: the latest reply that cut off
    int32_t errors[<int>CELLS]  # by the last stone: a running mean of search less evaluation


cdef inline void note_cutoff(
    Memory* memory, Move last, Move move, const Move* failed, int failures, int bonus
) noexcept nogil:
    """``move`` cut off, after the ``failed`` moves did not."""
    cdef int16_t* history = memory.history
    cdef int i
    bonus = min(bonus, MAX_HISTORY // 4)
    memory.counters[last] = move
    history[move] += bonus - history[move] * bonus // MAX_HISTORY
    for i in range(failures):
        history[failed[i]] -= bonus + history[failed[i]] * bonus // MAX_HISTORY


cdef inline void note_error(Memory* memory, Move last, int error, int plies) noexcept nogil:
    """A search of more plies weighs more."""
    cdef int change = ERROR_UNIT * max(-MAX_ERROR, min(error, MAX_ERROR)) - memory.errors[last]
    memory.errors[last] += change * min(plies + 1, ERROR_SHARES // 4) // ERROR_SHARES


cdef inline int likely_error(const Memory* memory, Move last, int percent) noexcept nogil:
    cdef int error = memory.errors[last] * percent // (100 * ERROR_UNIT)
    return max(-MAX_ERROR, min(error, MAX_ERROR))
