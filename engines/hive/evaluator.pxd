from libc.stdint cimport int32_t, uint64_t

from entrant.engines.core.eval_cache cimport EvalCache
from entrant.engines.core.rng cimport scramble
from entrant.engines.core.swings cimport Estimate
from entrant.engines.hive.position cimport Move, Position


cdef enum:
    MAX_EVALUATION = 20000  # scores beyond this are proven wins and losses
    RANK_UNIT = 64  # a rank is this times a move's logit
    MAX_RANK = 4000


cdef class Evaluator:
    cdef int clock_stride  # nodes between checks of the clock: about 0.1 ms of work
    cdef bint failed  # set when a callback raised, which ends the search
    cdef object error
    cdef EvalCache* cache  # by ``score_key``, if it keeps one
    cdef bint guided  # whether it has a policy, which ranks moves

    # The value of an unfinished position for the side to move. The position may be changed on the
    # way and must be restored. Each thread calls this on what ``for_one_thread`` gave it.
    cdef int score(self, Position* p) noexcept nogil
    cdef Estimate estimate(self, Position* p) noexcept nogil  # the same, with any swings
    cdef void rank(
        self, const Position* p, const Move* moves, int count, int32_t* ranks
    ) noexcept nogil


cdef inline uint64_t score_key(const Position* p) noexcept nogil:
    """Hash all that a net sees: the stacks, the side to move, the game type, the first plies."""
    return p.layout ^ scramble(<uint64_t>p.pieces << 32 | (p.ply < 2))


cdef inline int squashed(double value, double half) noexcept nogil:
    """Map any number into the score range, keeping order and sign. ``half`` maps to half of it."""
    return <int>(MAX_EVALUATION * value / ((value if value > 0 else -value) + half))
