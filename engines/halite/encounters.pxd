from entrant.engines.halite.mind cimport Mind


cdef void weigh_encounters(Mind* m) noexcept nogil
