from entrant.engines.nero.field cimport OUTPUTS


cdef class Brain:
    cdef double outputs[<int>OUTPUTS]
    cdef bint skips_sensors  # it reads none, so the world need not work them out
    cdef tuple arguments  # with which ``__new__`` makes it again

    cdef object _state(self)
    cdef int _restore(self, state) except -1

    # ``reward`` is for the step before; it is negative on the first of a life.
    cdef int think(self, double* sensors, double reward) except -1 nogil
    cdef int end_episode(self, double reward) except -1 nogil
