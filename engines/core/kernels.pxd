# The nets' kernels and their arguments. The headers beside this file describe them.

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint16_t, uint32_t


cdef extern from "entrant/engines/core/kernel_types.h" nogil:
    enum:
        BLOCK "ENTRANT_BLOCK"
        HIDDEN "ENTRANT_HIDDEN"
        POOL_BITS "ENTRANT_POOL_BITS"
        MAX_POOLED "ENTRANT_MAX_POOLED"
        LINK_WIDTH "ENTRANT_LINK_WIDTH"
        LINK_BITS "ENTRANT_LINK_BITS"
        LINK_TOP "ENTRANT_LINK_TOP"
        PAIR_WIDTH "ENTRANT_PAIR_WIDTH"
        LANES "ENTRANT_LANES"

    ctypedef struct CellState "EntrantCell":
        uint16_t features[2][6]
        uint16_t cell
        uint16_t previous

    ctypedef struct CellLayer "EntrantCells":
        int width
        const int16_t* feature_weights
        const int16_t* bases[2]
        CellState* cells
        int16_t* active

    ctypedef struct Trade "EntrantTrade":
        uint32_t sums
        uint32_t lost[2]
        uint32_t gained[2]

    ctypedef struct SentLine "EntrantLine":
        uint32_t sums
        uint32_t rows
        uint32_t steps
        int stride

    ctypedef struct Convolution "EntrantConvolution":
        const float* inputs
        const int* starts
        const float* weights
        const float* biases
        float* outputs
        int cells
        int runs
        int run_length
        int run_stride
        int width

    ctypedef struct Kernels "EntrantKernels":
        const char* name
        void (*update)(
            int16_t*, uint16_t*, const uint16_t*, int, const int16_t*, int
        ) noexcept nogil
        void (*propagate)(
            const int16_t*, const int16_t*, const int16_t*, const int8_t*, int, int32_t*
        ) noexcept nogil
        void (*refresh)(const CellLayer*, int, int, int, const int32_t*, int32_t*) noexcept nogil
        int64_t (*pool)(
            const int32_t*, const int16_t*, const int16_t*, int, int16_t*
        ) noexcept nogil
        void (*blend)(const int32_t*, const int16_t*, const int16_t*, int, int16_t*) noexcept nogil
        void (*weigh)(const CellLayer*, const int16_t*, int, int32_t*) noexcept nogil
        void (*weigh_linked)(
            const CellLayer*, const int16_t*, const int8_t*, const int16_t*, int, int32_t*
        ) noexcept nogil
        void (*relink)(
            int8_t*, const int8_t*, const Trade*, int, const SentLine*, int, int
        ) noexcept nogil
        void (*pool_links)(const int8_t*, int, int32_t*) noexcept nogil
        void (*gather)(
            const int16_t*, const int16_t*, const uint16_t*, int, int, int, int16_t*
        ) noexcept nogil
        void (*multiply)(const int16_t*, const int16_t*, int, int32_t*) noexcept nogil
        void (*convolve)(const Convolution*) noexcept nogil
        void (*convolve_sparse)(const Convolution*) noexcept nogil
