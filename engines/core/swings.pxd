# Swings: how far a search is likely to move a net's score. docs/design/nnue.md describes them.

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t

from entrant.engines.core.kernels cimport HIDDEN
from entrant.engines.core.nnue cimport HIDDEN_BITS


cdef enum:
    SWING_UNIT = 16  # a swing is this times the base-2 logarithm of a ratio
    MAX_SWING = 4 * SWING_UNIT
    SWING_BITS = 8  # of the fraction in a weight of the swings, times their gain

# A static eval with its swings. A swing of 0 is the usual distance.
cdef struct Estimate:
    int16_t score
    int8_t fall
    int8_t rise

cdef struct SwingHead:
    int16_t weights[2][16]
    int16_t biases[2]


cdef inline int swing_of(const SwingHead* head, const int32_t* hidden, int rising) noexcept nogil:
    """Return the fall (0) or the rise (1), given the net's hidden units."""
    cdef int64_t total = <int64_t>head.biases[rising] * (1 << HIDDEN_BITS)
    cdef int i
    for i in range(HIDDEN):
        total += hidden[i] * head.weights[rising][i]
    total = total * SWING_UNIT >> HIDDEN_BITS + SWING_BITS
    return <int>max(-MAX_SWING, min(total, <int64_t>MAX_SWING))


cdef inline int swung(int points, int swing, int percent) noexcept nogil:
    """Scale points by a percentage of a swing. From one doubling to the next they grow evenly."""
    cdef int steps = max(0, min(MAX_SWING + swing * percent // 100, 2 * MAX_SWING))
    cdef int64_t factor = SWING_UNIT + steps % SWING_UNIT << steps // SWING_UNIT
    return <int>(points * factor // (SWING_UNIT << MAX_SWING // SWING_UNIT))
