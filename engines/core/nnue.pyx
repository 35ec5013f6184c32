"""The owner of a net's weights, laid out for the kernels that this processor can run."""

cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, uintptr_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from entrant.base.errors import InputError


cdef extern from "entrant/engines/core/layers.h" nogil:
    bint entrant_has_avx2() noexcept
    Update entrant_update_portable, entrant_update_avx2
    Propagate entrant_propagate_portable, entrant_propagate_avx2

cdef enum:
    CACHE_LINE = 64
    MAX_BIAS = 1 << 30  # which leaves room for any sum of products

KERNELS = ("avx2", "portable") if entrant_has_avx2() else ("portable",)
WIDTHS = range(BLOCK, MAX_WIDTH + 1, BLOCK)
HIDDEN_UNITS = HIDDEN
LOGIT = SCORE_PER_LOGIT
SCALES = {
    "rows": 1 << SUM_BITS,
    "biases": 1 << SUM_BITS,
    "hidden_weights": 64,
    "hidden_biases": 1 << HIDDEN_BITS,
    "output_weights": 1 << OUTPUT_BITS,
    "output_bias": 1 << OUTPUT_BITS,
}


cdef void* zeroed_lines(size_t size, void** block) except NULL:
    block[0] = calloc(size + CACHE_LINE, 1)
    if not block[0]:
        raise MemoryError
    return <void*>((<uintptr_t>block[0] // CACHE_LINE + 1) * CACHE_LINE)


@cython.final
cdef class Network:
    def __cinit__(
        self,
        const int16_t[::1] rows not None,
        const int16_t[::1] biases not None,
        const int8_t[::1] hidden_weights not None,
        const int32_t[::1] hidden_biases not None,
        const int16_t[::1] output_weights not None,
        const int32_t[::1] output_bias not None,
        str kernels=None,
    ):
        cdef Net* net = &self.net
        cdef int width = 2 * min(len(biases), MAX_WIDTH), unit, i
        if width not in WIDTHS:
            raise InputError(f"a net's width is a multiple of {BLOCK}, up to {MAX_WIDTH}")
        sizes = len(hidden_weights), len(hidden_biases), len(output_weights), len(output_bias)
        if sizes != (HIDDEN * width, HIDDEN, HIDDEN, 1) or len(rows) % width:
            raise InputError(f"the tensors do not fit a net of width {width}")
        if not 0 < len(rows) // width < 1 << 16:
            raise InputError("a net has 1 to 65,535 inputs")
        self.kernels = kernels or KERNELS[0]
        if self.kernels not in KERNELS:
            raise InputError(f"this processor runs only these kernels: {', '.join(KERNELS)}")
        net.update, net.propagate = entrant_update_portable, entrant_propagate_portable
        if self.kernels == "avx2":
            net.update, net.propagate = entrant_update_avx2, entrant_propagate_avx2
        net.width, net.blank, net.output_bias = width, len(rows) // width, output_bias[0]
        net.rows = <int16_t*>zeroed_lines((len(rows) + width) * sizeof(int16_t), &self.block)
        memcpy(<void*>net.rows, &rows[0], len(rows) * sizeof(int16_t))
        memcpy(net.biases, &biases[0], len(biases) * sizeof(int16_t))
        for unit in range(HIDDEN):
            net.hidden_biases[unit] = max(-MAX_BIAS, min(hidden_biases[unit], MAX_BIAS))
            net.output_weights[unit] = output_weights[unit]
            for i in range(width):
                net.hidden_weights[(i // 4 * HIDDEN + unit) * 4 + i % 4] = (
                    hidden_weights[unit * width + i]
                )

    def __dealloc__(self):
        free(self.block)

    @property
    def inputs(self):
        return self.net.blank

    def score(self, mover, waiter):
        cdef Accumulator sides[2]
        cdef uint16_t inputs[<int>MAX_PLACES]
        cdef int side, i
        for side, given in enumerate((mover, waiter)):
            if len(given) > MAX_PLACES or not all([0 <= row < self.net.blank for row in given]):
                raise ValueError(f"a side has up to {MAX_PLACES} inputs, below {self.net.blank}")
            for i in range(len(given)):
                inputs[i] = given[i]
            clear_accumulator(&self.net, &sides[side])
            follow(&self.net, &sides[side], inputs, len(given))
        return net_score(&self.net, sides[0].sums, sides[1].sums)
