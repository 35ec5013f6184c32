from entrant.engines.halite.mind cimport Mind


cdef void value_ships(Mind* m) noexcept nogil
cdef void plan_dropoff(Mind* m) noexcept nogil
