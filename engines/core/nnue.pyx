"""The owner of an NNUE's weights, laid out for the kernels that this processor can run."""

from binascii import a2b_base64

cimport cython
from libc.stdint cimport int8_t, int16_t, uint8_t, uint32_t, uintptr_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from entrant.engines.core.buffers cimport INT16_ITEMS, INT32_ITEMS, INT8_ITEMS, items_of, view_of
from entrant.engines.core.cpu cimport kernels_named
from entrant.engines.core.kernels cimport BLOCK
from entrant.engines.core.swings cimport SWING_BITS

from entrant.base.errors import InputError
from entrant.engines.core import cpu


cdef extern from "Python.h":
    const char* PyUnicode_AsUTF8AndSize(object text, Py_ssize_t* size) except NULL

cdef enum:
    CACHE_LINE = 64
    NOT_A_DIGIT = 0x7FFFFFFF  # of base64; however it is shifted, it sets bits above a group's 24
    MAX_BIAS = 1 << 30  # which leaves room for any sum of products

KERNELS = cpu.KERNELS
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
SWING_GAIN = 8
SWING_SCALES = dict.fromkeys(("swing_weights", "swing_biases"), SWING_GAIN << SWING_BITS)


cdef void* zeroed_lines(size_t size, void** block) except NULL:
    block[0] = calloc(size + CACHE_LINE, 1)
    if not block[0]:
        raise MemoryError
    return <void*>((<uintptr_t>block[0] // CACHE_LINE + 1) * CACHE_LINE)


@cython.final
cdef class Network:
    """An NNUE, from its tensors in docs/design/nnue.md. ``rows`` are its feature weights."""

    def __cinit__(
        self,
        rows,
        biases,
        hidden_weights,
        hidden_biases,
        output_weights,
        output_bias,
        str kernels=None,
    ):
        rows, biases = view_of(rows, INT16_ITEMS, 1), view_of(biases, INT16_ITEMS, 1)
        hidden_weights = view_of(hidden_weights, INT8_ITEMS, 1)
        hidden_biases = view_of(hidden_biases, INT32_ITEMS, 1)
        output_weights = view_of(output_weights, INT16_ITEMS, 1)
        output_bias = view_of(output_bias, INT32_ITEMS, 1)
        cdef const int8_t* by_unit = <const int8_t*>items_of(hidden_weights)
        cdef Net* net = &self.net
        cdef int width = 2 * min(len(biases), MAX_WIDTH), bank, unit, bias, i
        if width not in WIDTHS:
            raise InputError(f"a net's width is a multiple of {BLOCK}, up to {MAX_WIDTH}")
        sizes = len(hidden_weights), len(hidden_biases), len(output_weights), len(output_bias)
        units = HIDDEN * max(1, min(len(hidden_biases) // HIDDEN, MAX_BANKS))
        if sizes != (units * width, units, units, 1) or len(rows) % width:
            raise InputError(f"the tensors do not fit a net of width {width}")
        if not 0 < len(rows) // width < 1 << 16:
            raise InputError("a net has 1 to 65,535 inputs")
        net.kernels = kernels_named(kernels)
        self.kernels = net.kernels.name.decode()
        net.width, net.blank, net.banks = width, len(rows) // width, units // HIDDEN
        net.feature_weights = <int16_t*>zeroed_lines(2 * (len(rows) + width), &self.blocks[0])
        self.cache = <EvalCache*>zeroed_lines(sizeof(EvalCache), &self.blocks[1])
        memcpy(<void*>net.feature_weights, items_of(rows), 2 * len(rows))
        memcpy(net.biases, items_of(biases), 2 * len(biases))
        memcpy(net.hidden_biases, items_of(hidden_biases), 4 * len(hidden_biases))
        memcpy(net.output_weights, items_of(output_weights), 2 * len(output_weights))
        memcpy(&net.output_bias, items_of(output_bias), sizeof(net.output_bias))
        for bank in range(net.banks):
            for unit in range(HIDDEN):
                bias = net.hidden_biases[bank][unit]
                net.hidden_biases[bank][unit] = max(-MAX_BIAS, min(bias, MAX_BIAS))
                for i in range(width):
                    net.hidden_weights[bank][(i // 4 * HIDDEN + unit) * 4 + i % 4] = by_unit[i]
                by_unit += width

    def __dealloc__(self):
        free(self.blocks[0])
        free(self.blocks[1])

    @property
    def inputs(self):
        return self.net.blank

    def score(self, mover, waiter):
        """Evaluate from scratch, given the active features of the mover and of its opponent."""
        cdef Accumulator sides[2]
        cdef uint16_t features[<int>MAX_ACTIVE_FEATURES]
        cdef int side, i
        for side, given in enumerate((mover, waiter)):
            known = all([0 <= feature < self.net.blank for feature in given])
            if len(given) > MAX_ACTIVE_FEATURES or not known:
                raise ValueError(
                    f"a side has up to {MAX_ACTIVE_FEATURES} inputs, below {self.net.blank}"
                )
            for i in range(len(given)):
                features[i] = given[i]
            clear_accumulator(&self.net, &sides[side])
            update_accumulator(&self.net, &sides[side], features, len(given))
        return net_score(&self.net, sides[0].sums, sides[1].sums)


def decode_base64(str text not None):
    """Do as ``binascii.a2b_base64`` does, but several times as fast, for an engine's start."""
    cdef const char* alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
    cdef const uint8_t* digits = <const uint8_t*>PyUnicode_AsUTF8AndSize(text, NULL)
    cdef Py_ssize_t groups = max(len(text) - 1, 0) // 4, i  # all but the last, which has padding
    cdef uint32_t worth[256]
    cdef uint32_t bits, seen = 0
    for i in range(256):
        worth[i] = NOT_A_DIGIT
    for i in range(64):
        worth[<uint8_t>alphabet[i]] = i
    decoded = bytearray(3 * groups)
    cdef uint8_t* out = decoded
    for _ in range(groups):
        bits = worth[digits[0]] << 18 | worth[digits[1]] << 12 | worth[digits[2]] << 6
        bits |= worth[digits[3]]
        out[0], out[1], out[2] = bits >> 16, bits >> 8, bits
        seen, digits, out = seen | bits, digits + 4, out + 3
    if seen >> 24:
        return a2b_base64(text)
    decoded += a2b_base64(text[4 * groups:])
    return decoded
