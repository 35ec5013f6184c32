from entrant.engines.kore.mind cimport Mind


cdef void capture(Mind* m) noexcept nogil
