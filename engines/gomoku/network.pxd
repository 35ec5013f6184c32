cimport cython
from libc.stdint cimport int8_t

from entrant.engines.core.kernels cimport Kernels
from entrant.engines.gomoku.planes cimport Planes
from entrant.engines.gomoku.position cimport Position


# An operation and its result: a row of channels for each cell, or else a single row.
cdef struct Layer:
    int operation
    bint spatial
    int channels
    int width  # of a row in memory: the channels, rounded up to whole vectors
    const Layer* first  # the operands
    const Layer* second
    int kernel_height
    int kernel_width
    float* weights  # rows of ``width``
    float* biases
    float* values


@cython.final
cdef class Network:
    cdef readonly Planes planes
    cdef readonly object size  # the only one that it fits, or None
    cdef Layer* layers  # the first holds the planes
    cdef int count
    cdef int max_width
    cdef int max_height
    cdef bint any_size
    cdef const Kernels* kernels
    cdef int8_t* encoded
    cdef float* padded  # a convolution's input, with a border of zeros
    cdef size_t padded_room
    cdef list memory

    cdef float* allocate(self, size_t count) except NULL
    cdef Layer* layer(self, int number) except NULL
    cdef int set_shape(self, Layer* layer, int channels) except -1
    cdef int load(self, Layer* layer, object weights, object biases, object scales) except -1
    cdef bint fits(self, const Position* p) noexcept nogil
    cdef void run(self, const Position* p) noexcept nogil
    cdef void convolve(self, const Layer* layer, int width, int height) noexcept nogil
