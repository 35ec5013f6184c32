from entrant.engines.kore.mind cimport Mind


cdef void survey(Mind* m) noexcept nogil
