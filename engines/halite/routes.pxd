from entrant.engines.halite.mind cimport Mind


cdef void send_home(Mind* m) noexcept nogil
