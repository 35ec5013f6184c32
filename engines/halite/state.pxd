from entrant.engines.halite.world cimport World


cdef class Strategy:
    # Returns an order for each of its player's ships, as ``World.ships``, and sets ``spawn``.
    cdef const unsigned char* give_orders(self, const World* w, bint* spawn) noexcept nogil


cdef class State:
    cdef World world
    cdef int seat
    cdef readonly dict constants
    """The game's constants, under the official names. MAX_TURNS is this game's length."""
    cdef readonly object seed
    """The seed that breaks the last ties of ``ranks``."""
    cdef list _faults

    cdef int _cell(self, x, y) except -1
    cdef int _player(self, player) except -1
    cdef str _read(self, int player, str line)
