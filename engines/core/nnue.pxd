# An efficiently updated net for two-sided games. docs/nnue.md gives its arithmetic.
#
# Each side has a fixed number of places, and each place selects a row of weights. An Accumulator
# remembers the rows that it last summed, so it pays only for the places that differ, whatever moves
# and undos came between.

cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint16_t


cdef extern from "entrant/engines/core/layers.h" nogil:
    enum:
        BLOCK "ENTRANT_BLOCK"
        HIDDEN "ENTRANT_HIDDEN"
    ctypedef void (*Update "EntrantUpdate")(
        int16_t*, const int16_t*, int, const uint16_t*, const uint16_t*, int
    ) noexcept nogil
    ctypedef void (*Propagate "EntrantPropagate")(
        const int16_t*, const int16_t*, const int16_t*, const int8_t*, int, int32_t*
    ) noexcept nogil

cdef enum:
    MAX_HALF = 256
    MAX_WIDTH = 2 * MAX_HALF
    MAX_PLACES = 64
    SUM_BITS = 10  # of the fraction in an accumulator
    HIDDEN_BITS = 13  # and in a hidden unit
    OUTPUT_BITS = 10  # and in an output weight
    SCORE_PER_LOGIT = 200  # a score of 200 is odds of e to 1

cdef struct Net:
    Update update
    Propagate propagate
    int width
    int blank  # a row of zeros, after the others
    const int16_t* rows
    int16_t biases[<int>MAX_HALF]
    int8_t hidden_weights[<int>MAX_WIDTH * 16]
    int32_t hidden_biases[16]
    int16_t output_weights[16]
    int32_t output_bias

cdef struct Accumulator:
    int16_t sums[<int>MAX_WIDTH]
    uint16_t inputs[<int>MAX_PLACES]


@cython.final
cdef class Network:
    cdef Net net
    cdef void* block
    cdef readonly str kernels


# Memory that starts at a cache line. The caller frees ``block``.
cdef void* zeroed_lines(size_t size, void** block) except NULL


cdef inline void clear_accumulator(const Net* net, Accumulator* side) noexcept nogil:
    cdef int i
    for i in range(net.width):
        side.sums[i] = 0
    for i in range(MAX_PLACES):
        side.inputs[i] = net.blank


cdef inline void follow(
    const Net* net, Accumulator* side, const uint16_t* inputs, int places
) noexcept nogil:
    cdef uint16_t added[<int>MAX_PLACES]
    cdef uint16_t removed[<int>MAX_PLACES]
    cdef int i, count = 0
    for i in range(places):
        added[count], removed[count] = inputs[i], side.inputs[i]
        count += inputs[i] != side.inputs[i]
    for i in range(places):
        side.inputs[i] = inputs[i]
    net.update(side.sums, net.rows, net.width, added, removed, count)


cdef inline int64_t net_logit(
    const Net* net, const int16_t* mover, const int16_t* waiter, int32_t* hidden
) noexcept nogil:
    """The mover's first sum also skips the layers, which leaves them only what is not linear."""
    cdef int16_t direct = <int16_t>(mover[0] + waiter[net.width // 2] + net.biases[0])
    cdef int64_t total = (<int64_t>net.output_bias + direct) * (1 << HIDDEN_BITS)
    cdef int i
    for i in range(HIDDEN):
        hidden[i] = net.hidden_biases[i]
    net.propagate(mover, waiter, net.biases, net.hidden_weights, net.width, hidden)
    for i in range(HIDDEN):
        hidden[i] = max(0, min(hidden[i], 1 << HIDDEN_BITS))
        total += hidden[i] * net.output_weights[i]
    return total


cdef inline int score_of(int64_t logit) noexcept nogil:
    return <int>(logit * SCORE_PER_LOGIT // (1 << HIDDEN_BITS + OUTPUT_BITS))


cdef inline int net_score(
    const Net* net, const int16_t* mover, const int16_t* waiter
) noexcept nogil:
    cdef int32_t hidden[16]
    return score_of(net_logit(net, mover, waiter, hidden))
