from entrant.engines.kore.world cimport Order, World


cdef void begin_turn(World* w, const Order* orders) noexcept nogil
cdef void end_turn(World* w) noexcept nogil
