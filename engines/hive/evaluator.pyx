"""The seam between search and evaluation."""

from entrant.engines.hive.board cimport Board
from entrant.engines.hive.movegen cimport generate
from entrant.engines.hive.notation cimport spell
from entrant.engines.hive.position cimport MAX_MOVES, Move, Position


cdef class Evaluator:
    """The base of all evaluations. By itself it calls every position level."""

    def __cinit__(self):
        self.clock_stride = 512

    cdef int score(self, Position* p) noexcept nogil:
        return 0

    cdef Estimate estimate(self, Position* p) noexcept nogil:
        return Estimate(self.score(p), 0, 0)

    cdef void rank(
        self, const Position* p, const Move* moves, int count, int32_t* ranks
    ) noexcept nogil:
        cdef int i
        for i in range(count):
            ranks[i] = 0

    def for_one_thread(self):
        return self

    def evaluate(self, Board board not None):
        """Return the static eval of a position, for the side to move."""
        cdef Position position = board.position
        score = self.score(&position)
        self.raise_any_failure()
        return score

    def swings(self, Board board not None):
        """Return how far a search may lower and raise the static eval, in 16ths of a doubling."""
        cdef Position position = board.position
        cdef Estimate estimate = self.estimate(&position)
        self.raise_any_failure()
        return estimate.fall, estimate.rise

    def ranks(self, Board board not None):
        """Return each legal move's rank, which is 64 times its logit. Without a policy it is 0."""
        cdef Position position = board.position
        cdef Move moves[MAX_MOVES]
        cdef int32_t ranks[MAX_MOVES]
        cdef int count = 0 if board.over else generate(&position, moves)
        self.rank(&position, moves, count, ranks)
        return {spell(&position, moves[i]): ranks[i] for i in range(count)}

    def raise_any_failure(self):
        """Raise, once, what a callback raised where no exception could travel."""
        if self.failed:
            error, self.error, self.failed = self.error, None, False
            raise error
