"""The metrics of Mzinga ("original") and of mzinga-py-port ("extended"), and their weighted sum.

docs/reference/hive-models.md defines each metric.
"""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport uint32_t
from libc.string cimport memset

from entrant.engines.core.platform cimport lowest_bit
from entrant.engines.hive.board cimport Board
from entrant.engines.hive.evaluator cimport Evaluator, squashed
from entrant.engines.hive.grid cimport FULL_RING, GRID, NOWHERE, distance, neighbour
from entrant.engines.hive.movegen cimport generate
from entrant.engines.hive.pins cimport pinned_pieces
from entrant.engines.hive.position cimport (
    BLACK,
    BUGS,
    MAX_MOVES,
    NO_PIECE,
    PASS,
    SLOTS,
    WHITE,
    Move,
    Position,
    Undo,
    bit,
    bug_of,
    colour_of,
    destination_of,
    make_move,
    mover,
    piece_of,
    pieces_of,
    queen_of,
    queen_ring,
    ring_at,
    unmake_move,
)

from entrant.base.errors import InputError

BUG_NAMES = (
    "queen_bee", "spider", "beetle", "grasshopper", "soldier_ant", "mosquito", "ladybug", "pillbug"
)
PIECE_METRICS = (
    "in_play",
    "is_pinned",
    "is_covered",
    "noisy_move",
    "quiet_move",
    "friendly_neighbour",
    "enemy_neighbour",
    "can_make_noisy_ring",
    "can_make_defense_ring",
)
ORIGINAL_METRICS = PIECE_METRICS[:CAN_MAKE_NOISY_RING]
BOARD_METRICS = ("queen_bee_life", "queen_bee_tight_spaces", "noisy_ring")


cdef inline int size_of(uint32_t pieces) noexcept nogil:
    cdef int size = 0
    while pieces:
        pieces &= pieces - 1
        size += 1
    return size


cdef uint32_t tops_around(const Position* p, int cell) noexcept nogil:
    cdef uint32_t pieces = 0
    cdef int direction
    if cell != NOWHERE:
        for direction in range(6):
            pieces |= bit(p.top[neighbour(cell, direction)])
    return pieces & p.pieces


cdef int tight_spaces(const Position* p, int colour) noexcept nogil:
    """Empty cells beside a queen that nothing can slide into."""
    cdef int cell = p.cell[queen_of(colour)]
    cdef int count = 0
    cdef int direction, space
    if cell != NOWHERE:
        for direction in range(6):
            space = neighbour(cell, direction)
            count += p.height[space] == 0 and GRID.slides[ring_at(p, space)] == 0
    return count


cdef uint32_t ring_enclosing(const Position* p, int cell) noexcept nogil:
    """The top pieces of the ring of 6 or 8 around an empty cell, or 0 if there is no such ring."""
    cdef int gaps = ~ring_at(p, cell) & FULL_RING
    cdef int other
    if p.height[cell] or GRID.count[gaps] > 1:
        return 0
    if gaps == 0:
        return tops_around(p, cell)
    other = neighbour(cell, lowest_bit(gaps))
    if GRID.count[ring_at(p, other)] != 5:
        return 0
    return tops_around(p, cell) | tops_around(p, other)


cdef inline int majority(uint32_t ring, int colour) noexcept nogil:
    return size_of(ring & pieces_of(colour)) - size_of(ring & pieces_of(colour ^ 1))


cdef bint closes_noisy_ring(const Position* p, int cell, int colour) noexcept nogil:
    """Whether the piece that has just filled ``cell`` closed a ring that favours ``colour``."""
    cdef uint32_t ring
    cdef int direction
    for direction in range(6):
        ring = ring_enclosing(p, neighbour(cell, direction))
        if ring & bit(queen_of(colour)):
            return True
        if not ring & bit(queen_of(colour ^ 1)) and majority(ring, colour) > 0:
            return True
    return False


cdef void count_rings(const Position* p, Metrics* metrics) noexcept nogil:
    cdef uint32_t rest = p.on_top if p.holes else 0
    cdef uint32_t ring
    cdef int piece, hole, gaps, colour
    while rest:
        piece = lowest_bit(rest)
        rest &= rest - 1
        # Each ring is met once: from the piece west of the hole's western, or northern, cell.
        hole = neighbour(p.cell[piece], 0)
        gaps = ~ring_at(p, hole) & FULL_RING
        ring = 0 if gaps & 0b000110 else ring_enclosing(p, hole)
        if ring:
            for colour in range(2):
                metrics.board[colour][<int>NOISY_RINGS] += (
                    (majority(ring, colour) >= 0) + (ring >> queen_of(colour) & 1)
                )


cdef void measure_moves(Position* p, bint extended, Metrics* metrics) noexcept nogil:
    """Fill in the metrics that depend on the moves of the side to move."""
    cdef Move moves[MAX_MOVES]
    cdef int colour = mover(p)
    cdef int target = p.cell[queen_of(colour ^ 1)]
    cdef uint32_t enemies = pieces_of(colour ^ 1)
    cdef uint32_t pinned = pinned_pieces(p) & enemies if extended else 0
    cdef int tight = tight_spaces(p, colour) if extended else 0
    cdef uint32_t pinned_after
    cdef int i, piece, origin, cell
    cdef int* values
    cdef bint noisy, quiet
    cdef Undo undo
    for i in range(generate(p, moves)):
        piece = piece_of(moves[i])
        if moves[i] == PASS or colour_of(piece) != colour:
            continue
        values = metrics.pieces[colour][piece & 15]
        values[<int>IS_PINNED] = 0
        origin = p.cell[piece]
        cell = destination_of(moves[i])
        noisy = distance(cell, target) == 1 and distance(origin, target) != 1
        quiet = True
        if extended:
            undo = make_move(p, moves[i])
            # Finding pins is most of the cost, so it is left out where it can change nothing.
            if origin != NOWHERE and (
                pinned & tops_around(p, origin)
                or enemies & ~pinned & tops_around(p, cell) & tops_around(p, target)
            ):
                pinned_after = pinned_pieces(p) & enemies
                quiet = not pinned & ~pinned_after & tops_around(p, origin)
                noisy |= distance(origin, target) != 1 and (
                    pinned_after & ~pinned & tops_around(p, cell) & tops_around(p, target) != 0
                )
            if p.holes and p.height[cell] == 1 and closes_noisy_ring(p, cell, colour):
                values[<int>CAN_MAKE_NOISY_RING] = 1
            if tight_spaces(p, colour) > tight:
                values[<int>CAN_MAKE_DEFENCE_RING] = 1
            unmake_move(p, moves[i], undo)
        values[<int>NOISY_MOVES] += noisy
        values[<int>QUIET_MOVES] += quiet and not noisy


cdef void measure_piece(const Position* p, int piece, int* values) noexcept nogil:
    cdef int level = 0
    cdef int under = p.below[piece]
    cdef int direction, cell, other
    values[<int>IS_PINNED] = 1  # until a move is found
    if p.in_hand & bit(piece):
        return
    values[<int>IN_PLAY] = 1
    values[<int>IS_COVERED] = not p.on_top & bit(piece)
    while under != NO_PIECE:
        under = p.below[under]
        level += 1
    # As in Mzinga, neighbours are the pieces at the same level, not the tops of the stacks.
    for direction in range(6):
        cell = neighbour(p.cell[piece], direction)
        if p.height[cell] > level:
            other = p.top[cell]
            for _ in range(p.height[cell] - 1 - level):
                other = p.below[other]
            values[FRIENDLY_NEIGHBOURS + (colour_of(other) != colour_of(piece))] += 1


cdef void measure(Position* p, bint extended, Metrics* metrics) noexcept nogil:
    cdef uint32_t rest = p.pieces
    cdef int piece, colour
    cdef Undo undo
    memset(metrics, 0, sizeof(Metrics))
    while rest:
        piece = lowest_bit(rest)
        rest &= rest - 1
        measure_piece(p, piece, metrics.pieces[colour_of(piece)][piece & 15])
    measure_moves(p, extended, metrics)
    if p.ply > 0:  # the other side's moves are those it would have after a pass
        undo = make_move(p, PASS)
        measure_moves(p, extended, metrics)
        unmake_move(p, PASS, undo)
    if extended:
        for colour in range(2):
            metrics.board[colour][<int>QUEEN_LIFE] = 6 - GRID.count[queen_ring(p, colour)]
            metrics.board[colour][<int>QUEEN_TIGHT_SPACES] = tight_spaces(p, colour)
        count_rings(p, metrics)


def metrics_of(Board board not None, bint extended):
    """``pieces[colour][slot][metric]`` and ``board[colour][metric]``, with White first."""
    cdef Position position = board.position
    cdef Metrics metrics
    measure(&position, extended, &metrics)
    return metrics


@cython.final
cdef class MetricEvaluator(Evaluator):
    """``start`` and ``end`` are indexed by bug, then by piece metric; ``board`` by board metric.

    Without ``board`` the metrics are the original ones.
    """

    cdef double start[BUGS][PIECE_METRIC_COUNT]
    cdef double end[BUGS][PIECE_METRIC_COUNT]
    cdef double board[BOARD_METRIC_COUNT]
    cdef bint extended

    def __init__(self, start, end, board=None):
        cdef int bug, metric
        self.extended = board is not None
        self.clock_stride = 2 if self.extended else 32
        board = board or [0.0] * BOARD_METRIC_COUNT
        shape = [len(PIECE_METRICS)] * BUGS * 2 + [BOARD_METRIC_COUNT]
        rows = [*start, *end, board]
        if [len(row) for row in rows] != shape:
            raise InputError("expected 8 x 9 start and end weights, and 3 board weights")
        # Profiles come in any scale, so the largest weight is made 1.
        scale = max([fabs(weight) for row in rows for weight in row]) or 1.0
        for bug in range(BUGS):
            for metric in range(PIECE_METRIC_COUNT):
                self.start[bug][metric] = start[bug][metric] / scale
                self.end[bug][metric] = end[bug][metric] / scale
        for metric in range(BOARD_METRIC_COUNT):
            self.board[metric] = board[metric] / scale

    cdef double weighted_sum(self, Position* p) noexcept nogil:
        cdef double opening = <double>size_of(p.in_hand) / size_of(p.pieces)
        cdef double start = 0, end = 0, total = 0
        cdef Metrics metrics
        cdef int slot, metric, lead
        measure(p, self.extended, &metrics)
        for slot in range(SLOTS):
            for metric in range(PIECE_METRIC_COUNT):
                lead = metrics.pieces[WHITE][slot][metric] - metrics.pieces[BLACK][slot][metric]
                start += lead * self.start[bug_of(slot)][metric]
                end += lead * self.end[bug_of(slot)][metric]
        for metric in range(BOARD_METRIC_COUNT):
            lead = metrics.board[WHITE][metric] - metrics.board[BLACK][metric]
            total += lead * self.board[metric]
        return total + opening * start + (1 - opening) * end

    def white_score(self, Board board not None):
        """White's weighted sum less Black's, in units of the largest weight."""
        cdef Position position = board.position
        return self.weighted_sum(&position)

    cdef int score(self, Position* p) noexcept nogil:
        cdef int white = squashed(self.weighted_sum(p), 8.0)
        return -white if mover(p) else white
