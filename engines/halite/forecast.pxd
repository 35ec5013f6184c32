from entrant.engines.halite.mind cimport Mind


cdef void start_habits(Mind* m) noexcept nogil
cdef void follow_ships(Mind* m) noexcept nogil
cdef void foretell(Mind* m) noexcept nogil
