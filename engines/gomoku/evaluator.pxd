from libc.stdint cimport int32_t

from entrant.engines.core.eval_cache cimport EvalCache
from entrant.engines.core.swings cimport Estimate
from entrant.engines.gomoku.position cimport Move, Position


cdef enum:
    SCORE_UNIT = 200  # a score is this times the logit of the mover's chance of winning
    POLICY_UNIT = 64  # a rank is this times a move's logit
    MAX_EVALUATION = 6000
    WIN = 30000  # less the plies up to the five
    PROVEN = WIN - 2000


cdef class Evaluator:
    cdef EvalCache* cache  # by ``position_hash``, if it keeps one

    cdef int score(self, const Position* p) noexcept nogil
    cdef Estimate estimate(self, const Position* p) noexcept nogil
    cdef void rank(
        self, const Position* p, const Move* moves, int count, int32_t* ranks
    ) noexcept nogil
