cimport cython
from libc.stdint cimport int8_t

from entrant.engines.gomoku.position cimport Position


@cython.final
cdef class Planes:
    cdef readonly tuple names
    cdef int count
    cdef int kinds[64]

    cdef void fill(self, const Position* p, int8_t* planes) noexcept nogil
    cdef bytes of(self, const Position* p)
