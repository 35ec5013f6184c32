"""Evaluation and move ranks by an NNUE. docs/design/nnue.md gives its arithmetic."""

cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from entrant.engines.core.buffers cimport INT8_ITEMS, INT16_ITEMS, items_of, view_of
from entrant.engines.core.eval_cache cimport EvalCache, keep_score, recall_score
from entrant.engines.core.kernels cimport (
    HIDDEN,
    LINK_BITS,
    LINK_TOP,
    LINK_WIDTH,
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
from entrant.engines.core.platform cimport lowest_bit, prefetch
from entrant.engines.core.swings cimport Estimate, SwingHead, swing_of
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
from entrant.engines.gomoku.link_layer cimport (
    KEY_BYTES,
    RING_BYTES,
    RING_MARGIN,
    LinkBoards,
    add_links,
    start_links,
    take_back_links,
)
from entrant.engines.gomoku.links cimport KEY_ROWS, KEYS, LINK_ROWS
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
    role_of,
)
from entrant.engines.gomoku.recent cimport OFFSETS, REPLIES, offsets_from, spread, spread_replies

from entrant.base.errors import InputError
from entrant.engines.core.nnue import SWING_SCALES as _SWING_SCALES

cdef enum:
    STATES = CELLS + MAX_CHANGES  # each cell's on an empty board, then one for each change
    RANK_BITS = 12  # from a product of units and weights to a rank
    MAX_RANK = 30_000
    MAX_SHARE = 32_767  # of a row in a blend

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
LINK_UNITS = LINK_WIDTH
LINK_LIMIT = <double>LINK_TOP / (1 << LINK_BITS)
LINK_SCALES = {
    "link_rows": 1 << LINK_BITS,
    "link_mix": POOL_LIMIT << SUM_BITS,
    "link_policy_weights": CELL_SCALES["policy_weights"],
    "link_policy_biases": CELL_SCALES["policy_biases"],
    **_SWING_SCALES,
}


@cython.final
cdef class LinkNetwork:
    """The weights of the layer of links, laid out for each colour, and those of the swings."""

    cdef void* block
    cdef int8_t* rows  # black's and white's under an even rule, and then under renju
    cdef int width
    cdef int16_t mix[<int>MAX_WIDTH * 16]
    # Black's units come first, so these hold each row as black takes it and then as white does.
    cdef int16_t policy_weights[16][2][32]
    cdef int16_t policy_biases[2][32]
    cdef SwingHead swings

    def __cinit__(
        self,
        link_rows,
        link_mix,
        link_policy_weights,
        link_policy_biases,
        swing_weights,
        swing_biases,
    ):
        swing_weights = view_of(swing_weights, INT16_ITEMS, 1)
        swing_biases = view_of(swing_biases, INT16_ITEMS, 1)
        link_rows, link_mix = view_of(link_rows, INT8_ITEMS, 1), view_of(link_mix, INT16_ITEMS, 1)
        link_policy_weights = view_of(link_policy_weights, INT16_ITEMS, 1)
        link_policy_biases = view_of(link_policy_biases, INT16_ITEMS, 1)
        cdef const int8_t* rows = <const int8_t*>items_of(link_rows)
        cdef const int16_t* weights = <const int16_t*>items_of(link_policy_weights)
        cdef int colour, part, role, row
        sizes = len(link_rows), len(link_policy_weights), len(link_policy_biases)
        sizes += len(swing_weights), len(swing_biases)
        if len(link_mix) > HIDDEN * MAX_WIDTH or sizes != (
            LINK_ROWS * LINK_WIDTH, HIDDEN * LINK_WIDTH, LINK_WIDTH, 2 * HIDDEN, 2
        ):
            raise InputError("the tensors do not fit a Gomoku net's links")
        self.width = len(link_mix) // HIDDEN
        self.rows = <int8_t*>zeroed_lines(4 * KEYS * KEY_BYTES, &self.block)
        memcpy(self.mix, items_of(link_mix), 2 * len(link_mix))
        memcpy(self.swings.weights, items_of(swing_weights), sizeof(self.swings.weights))
        memcpy(self.swings.biases, items_of(swing_biases), sizeof(self.swings.biases))
        for part, role in enumerate([0, 0, 1, 2]):
            for row in range(KEY_ROWS, KEYS * KEY_ROWS):  # the key 0 sends nothing
                copy_for(
                    part % 2,
                    self.rows + (part * KEYS + row // KEY_ROWS) * KEY_BYTES
                    + (1 + row % KEY_ROWS) * LINK_WIDTH,
                    rows + (role * KEYS * KEY_ROWS + row) * LINK_WIDTH,
                    LINK_WIDTH,
                )
        for colour in range(2):
            for row in range(HIDDEN):
                copy_for(colour, self.policy_weights[row][colour], weights + row * LINK_WIDTH, 64)
            copy_for(colour, self.policy_biases[colour], items_of(link_policy_biases), 64)

    def __dealloc__(self):
        free(self.block)


cdef inline void copy_for(int colour, void* target, const void* row, size_t size) noexcept nogil:
    """Copy ``size`` bytes, a side's half and then its opponent's, so that black's come first."""
    memcpy(target, <const char*>row + colour * size // 2, size // 2)
    memcpy(<char*>target + size // 2, <const char*>row + (colour ^ 1) * size // 2, size // 2)


@cython.final
cdef class CellNetwork:
    """The weights, which the threads share. ``head`` has a row for each seat."""

    cdef Network head
    cdef LinkNetwork links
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
        LinkNetwork links=None,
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
        ) or links is not None and links.width != width:
            raise InputError(f"the tensors do not fit a Gomoku net of width {width}")
        self.head, self.links = head, links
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
    cdef bint linked
    cdef LinkBoards links
    cdef void* blocks[4]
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
        self.linked = network.links is not None
        if self.linked:
            self.links.ring = RING_MARGIN + <int8_t*>zeroed_lines(
                RING_BYTES + 2 * RING_MARGIN, &self.blocks[3]
            )

    def __dealloc__(self):
        for i in range(4):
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
        if self.linked:
            start_links(&self.links, p)
            self.links.rows = self.network.links.rows + role_of(p, 0) * 2 * KEYS * KEY_BYTES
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
        cdef size_t half = self.layer.width // 2
        cdef int direction, previous, i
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
                select_patterns(p, change.new.patterns, state.features[0], state.features[1])
                for i in range(2):
                    prefetch(self.layer.feature_weights + state.features[i][direction] * half)
                    prefetch(self.layer.feature_weights + state.features[i][4] * half)
                    prefetch(self.layer.feature_weights + state.features[i][5] * half)
                self.latest[change.cell] = end
                end += 1
        if self.linked:  # first, so that the prefetched rows arrive meanwhile
            add_links(&self.links, self.kernels, p, self.stones)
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
        if self.linked and known < self.stones:
            known *= known >= self.links.oldest
            take_back_links(&self.links, self.stones, known)
        for i in range(self.ends[self.stones] - 1, self.ends[known] - 1, -1):
            self.latest[self.layer.cells[i].cell] = self.layer.cells[i].previous
        self.stones = known
        while self.stones < p.stones:
            self.add_stone(p)

    cdef int score(self, const Position* p) noexcept nogil:
        return self.estimate(p).score

    cdef Estimate estimate(self, const Position* p) noexcept nogil:
        cdef uint64_t key = position_hash(p)
        cdef Estimate estimate
        cdef int packed
        if recall_score(self.cache, key, &packed):
            memcpy(&estimate, &packed, sizeof(Estimate))
            return estimate
        estimate = Estimate(self.run_head(p), 0, 0)
        if self.linked:
            estimate.fall = swing_of(&self.network.links.swings, self.hidden, 0)
            estimate.rise = swing_of(&self.network.links.swings, self.hidden, 1)
        memcpy(&packed, &estimate, sizeof(Estimate))
        keep_score(self.cache, key, packed)
        return estimate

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
        if self.linked:
            self.mix_links(p.mover, sides[0], sides[1])
        total *= 1 << HIDDEN_BITS - SUM_BITS
        total += net_logit(&self.network.head.net, sides[0], sides[1], self.hidden)
        return max(-MAX_EVALUATION, min(score_of(total), MAX_EVALUATION))

    cdef inline void mix_links(self, int mover, int16_t* own, int16_t* other) noexcept nogil:
        """Add each side's pool of links to its accumulator."""
        cdef int32_t shares[32]
        cdef int i
        self.kernels.pool_links(self.links.sums, self.links.cells, shares)
        for i in range(LINK_WIDTH):
            shares[i] = min(4 * shares[i], MAX_SHARE)
        self.kernels.blend(
            shares + mover * HIDDEN, self.network.links.mix, own, self.layer.width, own
        )
        self.kernels.blend(
            shares + (mover ^ 1) * HIDDEN, self.network.links.mix, other, self.layer.width, other
        )

    cdef inline void weigh_linked(
        self, int mover, const int16_t* weights, const Move* moves, int count, int32_t* ranks
    ) noexcept nogil:
        cdef int16_t link_weights[2][32]
        cdef int i
        self.kernels.blend(
            self.hidden,
            <const int16_t*>self.network.links.policy_weights,
            <const int16_t*>self.network.links.policy_biases,
            2 * LINK_WIDTH,
            <int16_t*>link_weights,
        )
        for i in range(count):
            ranks[i] = self.latest[moves[i]] | self.links.offsets[moves[i]] << 16
        self.kernels.weigh_linked(
            &self.layer, weights, self.links.sums, link_weights[mover], count, ranks
        )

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
        if self.linked:
            self.weigh_linked(p.mover, weights + p.mover * half, moves, count, ranks)
        else:
            for i in range(count):
                ranks[i] = self.latest[moves[i]]
            self.kernels.weigh(&self.layer, weights + p.mover * half, count, ranks)
        for i in range(count):
            ranks[i] = (
                max(-MAX_RANK, min(ranks[i] >> RANK_BITS, MAX_RANK))
                + to_last[spread(moves[i])]
                + to_previous[spread(moves[i])]
            )
