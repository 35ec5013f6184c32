from entrant.engines.halite.world cimport World


cdef void clear_orders(World* w) noexcept nogil
cdef void read_orders(World* w, int player, const char* text, int length) noexcept nogil
cdef str spell_orders(const World* w, int player, const unsigned char* orders, bint spawn)
