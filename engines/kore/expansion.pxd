from entrant.engines.kore.mind cimport Mind


cdef void expand(Mind* m) noexcept nogil
