"""Evaluation by a Python function of a feature vector, which is how ONNX value nets plug in."""

cimport cython
from libc.math cimport isfinite

from entrant.engines.hive.board cimport Board
from entrant.engines.hive.evaluator cimport Evaluator, squashed
from entrant.engines.hive.metrics cimport BOARD_METRIC_COUNT, PIECE_METRIC_COUNT, Metrics, measure
from entrant.engines.hive.position cimport SLOTS, Position, mover

cdef enum:
    PER_SIDE = SLOTS * PIECE_METRIC_COUNT + BOARD_METRIC_COUNT
    FEATURE_COUNT = 2 * PER_SIDE + 1

FEATURES = FEATURE_COUNT


cdef void encode(Position* p, bint mover_first, float* out) noexcept nogil:
    cdef Metrics metrics
    cdef int side, colour, slot, metric
    measure(p, True, &metrics)
    for side in range(2):
        colour = side ^ (mover(p) if mover_first else 0)
        for slot in range(SLOTS):
            for metric in range(PIECE_METRIC_COUNT):
                out[0] = metrics.pieces[colour][slot][metric]
                out += 1
        for metric in range(BOARD_METRIC_COUNT):
            out[0] = metrics.board[colour][metric]
            out += 1
    out[0] = 1 - mover(p)


def features(Board board not None, bint mover_first=False):
    """The vector that a value net sees. docs/reference/hive-models.md gives its layout."""
    cdef Position position = board.position
    cdef float vector[FEATURE_COUNT]
    encode(&position, mover_first, vector)
    return vector


@cython.final
cdef class CallbackEvaluator(Evaluator):
    """``value`` takes the features as float32 bytes, and says how good they are for the first side.

    Zero is level and any scale will do. The first side is White, or with ``mover_first`` the mover.
    """

    cdef object value
    cdef bint mover_first

    def __init__(self, value, bint mover_first):
        self.value = value
        self.mover_first = mover_first
        self.clock_stride = 1

    cdef int score(self, Position* p) noexcept nogil:
        cdef float vector[FEATURE_COUNT]
        cdef double value = 0
        encode(p, self.mover_first, vector)
        with gil:
            try:
                value = self.value((<char*>vector)[:sizeof(vector)])
                if not isfinite(value):
                    raise ValueError(f"the model gave the value {value}")
            except BaseException as error:
                self.error = error
                self.failed = True
                value = 0
        return squashed(value if self.mover_first or not mover(p) else -value, 8.0)
