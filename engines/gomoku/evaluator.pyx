"""The seam between the searches and whatever judges positions and moves."""

from libc.string cimport memset

from entrant.engines.core.swings cimport MAX_SWING, SWING_UNIT, Estimate
from entrant.engines.gomoku.board cimport Board

SCORE_PER_LOGIT = SCORE_UNIT
RANK_PER_LOGIT = POLICY_UNIT
SWING_PER_DOUBLING = SWING_UNIT
SWING_LIMIT = MAX_SWING
WIN_SCORE = WIN
PROVEN_SCORE = PROVEN


cdef class Evaluator:
    """Finds everything level. An evaluator may keep running sums, so each thread needs its own."""

    cdef int score(self, const Position* p) noexcept nogil:
        return 0

    cdef Estimate estimate(self, const Position* p) noexcept nogil:
        return Estimate(self.score(p), 0, 0)

    cdef void rank(
        self, const Position* p, const Move* moves, int count, int32_t* ranks
    ) noexcept nogil:
        memset(ranks, 0, count * sizeof(int32_t))

    def evaluate(self, Board board not None):
        """Return the static eval of a position, for the side to move."""
        return self.score(board.position)

    def swings(self, Board board not None):
        """Return the static eval's likely fall and rise, in sixteenths of a doubling."""
        cdef Estimate estimate = self.estimate(board.position)
        return estimate.fall, estimate.rise

    def rank_of(self, Board board not None, point):
        cdef Move move = board.cell_of(point)
        cdef int32_t rank
        self.rank(board.position, &move, 1, &rank)
        return rank
