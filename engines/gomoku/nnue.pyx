"""Evaluation and move ranks by an NNUE. docs/design/nnue.md gives its arithmetic."""

cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from entrant.engines.core.buffers cimport INT16_ITEMS, items_of, view_of
from entrant.engines.core.eval_cache cimport EvalCache, keep_score, recall_score
from entrant.engines.core.kernels cimport (
    HIDDEN,
    MAX_POOLED,
    POOL_BITS,
    CellLayer,
    CellState,
    Kernels,
)
from entrant.engines.core.nnue cimport (
    HIDDEN_BITS,
    MAX_HALF,
    MAX_WIDTH,
    SUM_BITS,
    Network,
    net_logit,
    score_of,
    zeroed_lines,
)
from entrant.engines.core.platform cimport lowest_bit
from entrant.engines.gomoku.evaluator cimport MAX_EVALUATION, Evaluator
from entrant.engines.gomoku.inputs cimport (
    CELL_FEATURES,
    FIRST_SEAT,
    SEATS,
    line_feature,
    seat_of,
    select_bare_lines,
    select_patterns,
)
from entrant.engines.gomoku.position cimport (
    CELLS,
    MAX_CHANGES,
    MAX_MOVES,
    Change,
    Move,
    Position,
    Step,
    cell_at,
    position_hash,
    reached_empties,
)
from entrant.engines.gomoku.recent cimport OFFSETS, REPLIES, offsets_from, spread, spread_replies

from entrant.base.errors import InputError

cdef enum:
    STATES = CELLS + MAX_CHANGES  # each cell's on an empty board, then one for each change
    RANK_BITS = 12  # from a product of units and weights to a rank
    MAX_RANK = 30_000

POOL_DIVISOR = 1 << POOL_BITS
POOL_LIMIT = MAX_POOLED >> SUM_BITS
POLICY_GAIN = 8
CELL_SCALES = {
    "cell_rows": 1 << SUM_BITS,
    "skip_weights": 1 << SUM_BITS,
    "policy_weights": 8192,
    "policy_biases": 2048,
    "reply_ranks": 64,
}


@cython.final
cdef class CellNetwork:
    """The weights, which the threads share. ``head`` has a row for each seat."""

    cdef Network head
    cdef EvalCache* cache
    cdef void* blocks[2]
    cdef int16_t* feature_weights
    cdef int16_t skip_weights[<int>MAX_WIDTH]
    cdef int16_t policy_weights[<int>MAX_WIDTH * 16]
    cdef int16_t policy_biases[<int>MAX_WIDTH]
    cdef int16_t reply_ranks[2][<int>OFFSETS]  # by the last stone, and by the one before

    def __cinit__(
        self,
        Network head not None,
        cell_rows,
        skip_weights,
        policy_weights,
        policy_biases,
        reply_ranks,
    ):
        cdef int width = head.net.width
        cell_rows = view_of(cell_rows, INT16_ITEMS, 1)
        skip_weights = view_of(skip_weights, INT16_ITEMS, 1)
        policy_weights = view_of(policy_weights, INT16_ITEMS, 1)
        policy_biases = view_of(policy_biases, INT16_ITEMS, 1)
        reply_ranks = view_of(reply_ranks, INT16_ITEMS, 1)
        sizes = len(cell_rows), len(skip_weights), len(policy_weights), len(policy_biases)
        if (head.net.blank, *sizes, len(reply_ranks)) != (
            SEATS, CELL_FEATURES * width // 2, width, HIDDEN * width, width, REPLIES
        ):
            raise InputError(f"the tensors do not fit a Gomoku net of width {width}")
        self.head = head
        self.feature_weights = <int16_t*>zeroed_lines(2 * len(cell_rows), &self.blocks[0])
        self.cache = <EvalCache*>zeroed_lines(sizeof(EvalCache), &self.blocks[1])
        memcpy(self.feature_weights, items_of(cell_rows), 2 * len(cell_rows))
        memcpy(self.skip_weights, items_of(skip_weights), 2 * width)
        memcpy(self.policy_weights, items_of(policy_weights), 2 * HIDDEN * width)
        memcpy(self.policy_biases, items_of(policy_biases), 2 * width)
        for back in range(2):
            spread_replies(<const int16_t*>items_of(reply_ranks), back, self.reply_ranks[back])

    def __dealloc__(self):
        free(self.blocks[0])
        free(self.blocks[1])


@cython.final
cdef class NetEvaluator(Evaluator):
    """Evaluates by an NNUE whose accumulator is updated lazily, from the last ply in common.

    A stone gives each cell that it reaches a new state. The old one stays, for undoing.
    """

    cdef CellNetwork network
    cdef const Kernels* kernels
    cdef CellLayer layer
    cdef void* blocks[3]
    cdef int32_t* sums  # by stones: of the units of all cells, black's and then white's
    cdef int stones
    cdef uint64_t hashes[<int>MAX_MOVES + 1]
    cdef int ends[<int>MAX_MOVES + 1]  # by stones: how many states there are
    cdef uint16_t latest[<int>CELLS]
    cdef int32_t hidden[16]
    cdef uint64_t hidden_key  # the hash of the position that they are of

    def __cinit__(self, CellNetwork network not None):
        cdef size_t width = network.head.net.width
        self.network, self.layer.width = network, width
        self.kernels, self.cache = network.head.net.kernels, network.cache
        self.layer.feature_weights = network.feature_weights
        self.layer.cells = <CellState*>zeroed_lines(STATES * sizeof(CellState), &self.blocks[0])
        self.layer.active = <int16_t*>zeroed_lines(STATES * width * 2, &self.blocks[1])
        self.sums = <int32_t*>zeroed_lines((MAX_MOVES + 1) * width * 4, &self.blocks[2])
        self.ends[0] = CELLS

    def __dealloc__(self):
        for i in range(3):
            free(self.blocks[i])

    cdef void start(self, const Position* p) noexcept nogil:
        """Reset for another board or rule. A cell that no stone reaches has no active unit."""
        cdef CellState* state
        cdef int x, y, i
        for i in range(CELLS):
            self.latest[i] = self.layer.cells[i].cell = i
        for y in range(p.height):
            for x in range(p.width):
                state = &self.layer.cells[cell_at(x, y)]
                select_bare_lines(p, x, y, state.features[0], state.features[1])
        for i in range(2):
            self.layer.bases[i] = (
                self.layer.feature_weights + (FIRST_SEAT + seat_of(p, i)) * self.layer.width // 2
            )
        self.stones, self.hashes[0] = 0, p.steps[0].hash

    cdef inline void add_stone(self, const Position* p) noexcept nogil:
        cdef const Step* step = &p.steps[self.stones + 1]
        cdef const Change* change = p.log + p.steps[self.stones].changes
        cdef int32_t* sums = self.sums + self.stones * self.layer.width
        cdef int first = self.ends[self.stones]
        cdef int end = first
        cdef CellState* state
        cdef uint64_t line
        cdef uint32_t empties
        cdef int direction, previous
        for direction in range(4):
            empties = reached_empties(p, step.windows[direction])
            while empties:
                line = step.windows[direction] >> lowest_bit(empties)
                empties &= empties - 1
                change += 1
                state, previous = self.layer.cells + end, self.latest[change.cell]
                state[0] = self.layer.cells[previous]
                state.previous = previous
                state.features[0][direction] = line_feature(line, 0)
                state.features[1][direction] = line_feature(line, 1)
                select_patterns(p, change.new_patterns, state.features[0], state.features[1])
                self.latest[change.cell] = end
                end += 1
        self.kernels.refresh(
            &self.layer, first, end, self.latest[step.cell], sums, sums + self.layer.width
        )
        self.stones += 1
        self.ends[self.stones], self.hashes[self.stones] = end, step.hash

    cdef inline void update_accumulator(self, const Position* p) noexcept nogil:
        cdef int known, i
        if self.hashes[0] != p.steps[0].hash:
            self.start(p)
        known = min(self.stones, p.stones)
        while self.hashes[known] != p.steps[known].hash:
            known -= 1
        for i in range(self.ends[self.stones] - 1, self.ends[known] - 1, -1):
            self.latest[self.layer.cells[i].cell] = self.layer.cells[i].previous
        self.stones = known
        while self.stones < p.stones:
            self.add_stone(p)

    cdef int score(self, const Position* p) noexcept nogil:
        cdef uint64_t key = position_hash(p)
        cdef int score
        if recall_score(self.cache, key, &score):
            return score
        return keep_score(self.cache, key, self.run_head(p))

    cdef int run_head(self, const Position* p) noexcept nogil:
        """Return the static eval, and leave the hidden units for ``rank``."""
        cdef int width = self.layer.width, half = width // 2
        cdef int16_t sides[2][<int>MAX_WIDTH]
        cdef int64_t total = 0  # of a skip connection
        cdef int side
        self.update_accumulator(p)
        self.hidden_key = position_hash(p)
        for side in range(2):
            total += self.kernels.pool(
                self.sums + self.stones * width + (p.mover ^ side) * half,
                self.network.head.net.feature_weights + seat_of(p, p.mover ^ side) * width,
                self.network.skip_weights + side * half,
                width,
                sides[side],
            )
        total *= 1 << HIDDEN_BITS - SUM_BITS
        total += net_logit(&self.network.head.net, sides[0], sides[1], self.hidden)
        return max(-MAX_EVALUATION, min(score_of(total), MAX_EVALUATION))

    cdef void rank(
        self, const Position* p, const Move* moves, int count, int32_t* ranks
    ) noexcept nogil:
        cdef const int16_t* to_last = offsets_from(p, 0, self.network.reply_ranks[0])
        cdef const int16_t* to_previous = offsets_from(p, 1, self.network.reply_ranks[1])
        cdef int width = self.layer.width, half = width // 2
        cdef int16_t weights[<int>MAX_HALF * 3]
        cdef int i
        if self.hidden_key != position_hash(p):
            self.run_head(p)
        self.kernels.blend(
            self.hidden, self.network.policy_weights, self.network.policy_biases, width, weights
        )
        memcpy(weights + width, weights, 2 * half)  # black's units come first, whoever moves
        for i in range(count):
            ranks[i] = self.latest[moves[i]]
        self.kernels.weigh(&self.layer, weights + p.mover * half, count, ranks)
        for i in range(count):
            ranks[i] = (
                max(-MAX_RANK, min(ranks[i] >> RANK_BITS, MAX_RANK))
                + to_last[spread(moves[i])]
                + to_previous[spread(moves[i])]
            )
