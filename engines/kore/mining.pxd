from entrant.engines.kore.mind cimport Mind


cdef void offer_launches(Mind* m, int post) noexcept nogil
