from entrant.engines.halite.mind cimport Mind


cdef void send_miners(Mind* m) noexcept nogil
