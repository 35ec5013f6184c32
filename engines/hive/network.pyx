"""Evaluation by an NNUE."""

cimport cython
from libc.stdint cimport uint64_t

from entrant.engines.core.eval_cache cimport keep_score, recall_score
from entrant.engines.core.nnue cimport (
    Accumulator,
    Net,
    Network,
    clear_accumulator,
    net_score,
    update_accumulator,
)
from entrant.engines.hive.evaluator cimport MAX_EVALUATION, Evaluator, score_key
from entrant.engines.hive.inputs cimport INPUTS, SIDE_INPUTS, SideInputs, select_inputs
from entrant.engines.hive.position cimport Position, mover

from entrant.base.errors import InputError


@cython.final
cdef class NetEvaluator(Evaluator):
    cdef Network network
    cdef Accumulator colours[2]

    def __cinit__(self, Network network not None):
        if network.net.blank != INPUTS:
            raise InputError(f"expected a net of {INPUTS} inputs, found {network.net.blank}")
        self.network, self.cache = network, network.cache
        for colour in range(2):
            clear_accumulator(&network.net, &self.colours[colour])

    def for_one_thread(self):
        return NetEvaluator(self.network)

    cdef int score(self, Position* p) noexcept nogil:
        cdef const Net* net = &self.network.net
        cdef SideInputs inputs[2]
        cdef uint64_t key = score_key(p)
        cdef int colour, score
        if recall_score(self.cache, key, &score):
            return score
        select_inputs(p, inputs)
        for colour in range(2):
            update_accumulator(net, &self.colours[colour], inputs[colour].at, SIDE_INPUTS)
        score = net_score(net, self.colours[mover(p)].sums, self.colours[mover(p) ^ 1].sums)
        return keep_score(self.cache, key, max(-MAX_EVALUATION, min(score, MAX_EVALUATION)))
