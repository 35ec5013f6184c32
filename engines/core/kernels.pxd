# The vector kernels. Each has a portable twin that gives the same bits.

cdef extern from "entrant/engines/core/cpu.h" nogil:
    bint has_avx2 "entrant_has_avx2" () noexcept

cdef extern from "entrant/engines/core/convolve.h" nogil:
    enum:
        LANES "ENTRANT_LANES"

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

    void convolve_portable "entrant_convolve_portable" (const Convolution* job) noexcept
    void convolve_avx2 "entrant_convolve_avx2" (const Convolution* job) noexcept
