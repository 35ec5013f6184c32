from entrant.engines.hive.position cimport SLOTS, Position


cdef enum PieceMetric:
    IN_PLAY, IS_PINNED, IS_COVERED, NOISY_MOVES, QUIET_MOVES, FRIENDLY_NEIGHBOURS, ENEMY_NEIGHBOURS
    CAN_MAKE_NOISY_RING, CAN_MAKE_DEFENCE_RING  # extended only
    PIECE_METRIC_COUNT

cdef enum BoardMetric:  # extended only
    QUEEN_LIFE, QUEEN_TIGHT_SPACES, NOISY_RINGS, BOARD_METRIC_COUNT

cdef struct Metrics:  # White first
    int pieces[2][SLOTS][PIECE_METRIC_COUNT]
    int board[2][BOARD_METRIC_COUNT]


cdef void measure(Position* p, bint extended, Metrics* metrics) noexcept nogil
