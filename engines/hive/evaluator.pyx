"""The seam between search and evaluation."""

from entrant.engines.hive.board cimport Board
from entrant.engines.hive.position cimport Position


cdef class Evaluator:
    """The base of all evaluations. By itself it calls every position level."""

    def __cinit__(self):
        self.clock_stride = 512

    cdef int score(self, Position* p) noexcept nogil:
        return 0

    def for_one_thread(self):
        return self

    def evaluate(self, Board board not None):
        """Return the static eval of a position, for the side to move."""
        cdef Position position = board.position
        score = self.score(&position)
        self.raise_any_failure()
        return score

    def raise_any_failure(self):
        """Raise, once, what a callback raised where no exception could travel."""
        if self.failed:
            error, self.error, self.failed = self.error, None, False
            raise error
