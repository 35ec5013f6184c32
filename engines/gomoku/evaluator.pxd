from libc.stdint cimport int8_t, int16_t, int32_t

from entrant.engines.core.eval_cache cimport EvalCache
from entrant.engines.gomoku.position cimport Move, Position


cdef enum:
    SCORE_UNIT = 200  # a score is this times the logit of the mover's chance of winning
    POLICY_UNIT = 64  # a rank is this times a move's logit
    MAX_EVALUATION = 6000
    WIN = 30000  # less the plies up to the five
    PROVEN = WIN - 2000
    SWING_UNIT = 16  # a swing is this times the base-2 logarithm of a ratio
    MAX_SWING = 4 * SWING_UNIT

# A static eval with its swings, which say how far a search is likely to move it. A swing of 0 is
# the usual distance.
cdef struct Estimate:
    int16_t score
    int8_t fall
    int8_t rise


cdef class Evaluator:
    cdef EvalCache* cache  # by ``position_hash``, if it keeps one

    cdef int score(self, const Position* p) noexcept nogil
    cdef Estimate estimate(self, const Position* p) noexcept nogil
    cdef void rank(
        self, const Position* p, const Move* moves, int count, int32_t* ranks
    ) noexcept nogil
