from libc.stdint cimport uint64_t

from entrant.engines.nero.field cimport OUTPUTS


cdef class Brain:
    cdef double outputs[<int>OUTPUTS]
    cdef bint blind  # it needs no sensors

    # ``reward`` is for the step before; it is negative on the first of a life.
    cdef int think(self, double* sensors, double reward) except -1 nogil
    cdef int mourn(self, double reward) except -1 nogil
