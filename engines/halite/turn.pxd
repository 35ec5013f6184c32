from entrant.engines.halite.world cimport World


cdef void eject(World* w, int seat) noexcept nogil
cdef void finish(World* w) noexcept nogil
cdef void play_turn(World* w) noexcept nogil
