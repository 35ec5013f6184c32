"""Evaluation and move ranking by a guided NNUE."""

cimport cython
from libc.stdint cimport int16_t, int32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from entrant.engines.core.buffers cimport INT16_ITEMS, items_of, view_of
from entrant.engines.core.eval_cache cimport keep_score, recall_score
from entrant.engines.core.kernels cimport PAIR_WIDTH, Kernels
from entrant.engines.core.nnue cimport (
    SUM_BITS,
    Accumulator,
    Net,
    Network,
    clear_accumulator,
    net_logit,
    score_of,
    update_accumulator,
    zeroed_lines,
)
from entrant.engines.core.swings cimport Estimate, SwingHead, swing_of
from entrant.engines.hive.contacts cimport GUIDED_INPUTS, GUIDED_SIDE_INPUTS, select_guided_inputs
from entrant.engines.hive.evaluator cimport (
    MAX_EVALUATION,
    MAX_RANK,
    RANK_UNIT,
    Evaluator,
    score_key,
)
from entrant.engines.hive.inputs cimport SideInputs
from entrant.engines.hive.policy cimport (
    CELL_FEATURES,
    MAX_DESTINATIONS,
    PAIRS,
    PIECE_FEATURES,
    POLICY_ROWS,
    SUMMARY_FEATURES,
    MoveFeatures,
    select_moves,
)
from entrant.engines.hive.position cimport PASS, Move, Position, mover

from entrant.base.errors import InputError
from entrant.engines.core.nnue import SWING_SCALES as _SWING_SCALES

cdef enum:
    PRODUCT_BITS = 14  # from the product of two vectors to a rank
    ROW_BYTES = 2 * PAIR_WIDTH

POLICY_SHAPES = {"policy_rows": (POLICY_ROWS, PAIR_WIDTH), "pair_ranks": (PAIRS,)}
GUIDE_SCALES = {"policy_rows": 1 << SUM_BITS, "pair_ranks": RANK_UNIT, **_SWING_SCALES}


@cython.final
cdef class Guide:
    """The weights that a guided NNUE has beside its Network: the policy's and the swings'."""

    cdef void* block
    cdef int16_t* rows
    cdef int16_t pair_ranks[<int>PAIRS]
    cdef SwingHead swings

    def __cinit__(self, policy_rows, pair_ranks, swing_weights, swing_biases):
        self.rows = <int16_t*>zeroed_lines(POLICY_ROWS * ROW_BYTES, &self.block)
        copy_tensor(self.rows, policy_rows, POLICY_ROWS * ROW_BYTES)
        copy_tensor(self.pair_ranks, pair_ranks, sizeof(self.pair_ranks))
        copy_tensor(self.swings.weights, swing_weights, sizeof(self.swings.weights))
        copy_tensor(self.swings.biases, swing_biases, sizeof(self.swings.biases))
        memset(self.rows, 0, ROW_BYTES)  # the blank row

    def __dealloc__(self):
        free(self.block)


cdef int copy_tensor(void* to, tensor, size_t size) except -1:
    tensor = view_of(tensor, INT16_ITEMS, 1)
    if 2 * len(tensor) != size:
        raise InputError("the tensors do not fit a Hive net's policy and swings")
    memcpy(to, items_of(tensor), size)
    return 0


@cython.final
cdef class GuidedEvaluator(Evaluator):
    cdef Network network
    cdef Guide guide
    cdef Accumulator colours[2]

    def __cinit__(self, Network network not None, Guide guide not None):
        if network.net.blank != GUIDED_INPUTS:
            raise InputError(f"expected a net of {GUIDED_INPUTS} inputs, found {network.net.blank}")
        self.network, self.guide, self.cache, self.guided = network, guide, network.cache, True
        self.clock_stride = 128
        for colour in range(2):
            clear_accumulator(&network.net, &self.colours[colour])

    def for_one_thread(self):
        return GuidedEvaluator(self.network, self.guide)

    cdef int score(self, Position* p) noexcept nogil:
        return self.estimate(p).score

    cdef Estimate estimate(self, Position* p) noexcept nogil:
        cdef const Net* net = &self.network.net
        cdef SideInputs inputs[2]
        cdef int32_t hidden[16]
        cdef uint64_t key = score_key(p)
        cdef Estimate estimate
        cdef int colour, packed, score
        if recall_score(self.cache, key, &packed):
            memcpy(&estimate, &packed, sizeof(Estimate))
            return estimate
        select_guided_inputs(p, inputs)
        for colour in range(2):
            update_accumulator(net, &self.colours[colour], inputs[colour].at, GUIDED_SIDE_INPUTS)
        score = score_of(
            net_logit(net, self.colours[mover(p)].sums, self.colours[mover(p) ^ 1].sums, hidden)
        )
        estimate.score = max(-MAX_EVALUATION, min(score, MAX_EVALUATION))
        estimate.fall = swing_of(&self.guide.swings, hidden, 0)
        estimate.rise = swing_of(&self.guide.swings, hidden, 1)
        memcpy(&packed, &estimate, sizeof(Estimate))
        keep_score(self.cache, key, packed)
        return estimate

    cdef void rank(
        self, const Position* p, const Move* moves, int count, int32_t* ranks
    ) noexcept nogil:
        cdef const Kernels* kernels = self.network.net.kernels
        cdef const int16_t* table = self.guide.rows
        cdef int16_t shared[2][<int>PAIR_WIDTH]
        cdef int16_t pieces[32 * <int>PAIR_WIDTH]
        cdef int16_t cells[<int>MAX_DESTINATIONS * <int>PAIR_WIDTH]
        cdef MoveFeatures chosen
        cdef int i, rank
        if not count or moves[0] == PASS:
            ranks[0] = 0
            return
        select_moves(p, moves, count, &chosen, ranks)
        kernels.gather(table, table, chosen.summaries[0], SUMMARY_FEATURES, 2, False, shared[0])
        kernels.gather(
            table, shared[0], chosen.pieces[0], PIECE_FEATURES, chosen.piece_count, False, pieces
        )
        kernels.gather(
            table, shared[1], chosen.cells[0], CELL_FEATURES, chosen.cell_count, True, cells
        )
        kernels.multiply(pieces, cells, count, ranks)
        for i in range(count):
            rank = (ranks[i] >> PRODUCT_BITS) + self.guide.pair_ranks[chosen.pairs[i]]
            ranks[i] = max(-MAX_RANK, min(rank, MAX_RANK))
