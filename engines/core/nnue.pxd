# An NNUE (efficiently updatable neural network) for two-sided games. docs/design/nnue.md gives its
# arithmetic.
#
# Each side has a fixed number of active features, and each selects a row of feature weights. An
# Accumulator remembers the features that it last summed, so an update pays only for those that
# differ, whatever moves and undos came between.

cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint16_t

from entrant.engines.core.eval_cache cimport EvalCache
from entrant.engines.core.kernels cimport HIDDEN, Kernels


cdef enum:
    MAX_HALF = 256
    MAX_WIDTH = 2 * MAX_HALF
    MAX_ACTIVE_FEATURES = 64
    MAX_BANKS = 4  # of HIDDEN units each, in the hidden layer
    SUM_BITS = 10  # of the fraction in an accumulator
    HIDDEN_BITS = 13  # and in a hidden unit
    OUTPUT_BITS = 10  # and in an output weight
    SCORE_PER_LOGIT = 200  # a score of 200 is odds of e to 1

cdef struct Net:
    const Kernels* kernels
    int width
    int banks
    int blank  # the feature after all the others, whose weights are zero
    const int16_t* feature_weights
    int16_t biases[<int>MAX_HALF]
    int8_t hidden_weights[<int>MAX_BANKS][<int>MAX_WIDTH * 16]
    int32_t hidden_biases[<int>MAX_BANKS][16]
    int16_t output_weights[<int>MAX_BANKS][16]
    int32_t output_bias

cdef struct Accumulator:
    int16_t sums[<int>MAX_WIDTH]
    uint16_t features[<int>MAX_ACTIVE_FEATURES]


@cython.final
cdef class Network:
    cdef Net net
    cdef EvalCache* cache  # for the evaluators that use this net
    cdef void* blocks[2]
    cdef readonly str kernels


# Memory that starts at a cache line. The caller frees ``block``.
cdef void* zeroed_lines(size_t size, void** block) except NULL


cdef inline void clear_accumulator(const Net* net, Accumulator* side) noexcept nogil:
    cdef int i
    for i in range(net.width):
        side.sums[i] = 0
    for i in range(MAX_ACTIVE_FEATURES):
        side.features[i] = net.blank


cdef inline void update_accumulator(
    const Net* net, Accumulator* side, const uint16_t* features, int active
) noexcept nogil:
    """Make the sums those of these ``active`` features, by adding and removing what differs.

    ``features`` has room for MAX_ACTIVE_FEATURES, and ``active`` is the same each time.
    """
    net.kernels.update(side.sums, side.features, features, active, net.feature_weights, net.width)


cdef inline int64_t net_logit(
    const Net* net, const int16_t* mover, const int16_t* opponent, int32_t* hidden
) noexcept nogil:
    """Run the layers: SCReLU on both accumulators, a hidden layer with clipped ReLU, the output.

    Skip connection: one accumulator value is added straight to the output, so the hidden layer
    learns only the non-linear part. ``hidden`` is left with the first bank's units.
    """
    cdef int16_t skip = <int16_t>(mover[0] + opponent[net.width // 2] + net.biases[0])
    cdef int64_t total = (<int64_t>net.output_bias + skip) * (1 << HIDDEN_BITS)
    cdef int bank, i
    for bank in range(net.banks - 1, -1, -1):
        for i in range(HIDDEN):
            hidden[i] = net.hidden_biases[bank][i]
        net.kernels.propagate(
            mover, opponent, net.biases, net.hidden_weights[bank], net.width, hidden
        )
        for i in range(HIDDEN):
            hidden[i] = max(0, min(hidden[i], 1 << HIDDEN_BITS))
            total += hidden[i] * net.output_weights[bank][i]
    return total


cdef inline int score_of(int64_t logit) noexcept nogil:
    return <int>(logit * SCORE_PER_LOGIT // (1 << HIDDEN_BITS + OUTPUT_BITS))


cdef inline int net_score(
    const Net* net, const int16_t* mover, const int16_t* opponent
) noexcept nogil:
    cdef int32_t hidden[16]
    return score_of(net_logit(net, mover, opponent, hidden))
