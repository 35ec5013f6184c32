from entrant.engines.kore.world cimport Order, World


# The two halves of turn.pxd's turn. The planner calls them here, so that they are compiled once.
cdef void begin_turn(World* w, const Order* orders) noexcept nogil
cdef void end_turn(World* w) noexcept nogil


cdef class Strategy:
    # Writes the orders of a seat's shipyards, which are as ``World.yards`` and idle beforehand.
    cdef void give_orders(self, const World* w, int seat, Order* orders) noexcept nogil


cdef class State:
    cdef World world
    cdef int seat
    cdef public double overage
    """The seconds left in the bank of time of ``me``."""
    cdef dict _configuration
    cdef tuple _odd_ids  # those that are not ``step-serial``; ``born`` is then NOBODY

    cdef str id_of(self, int born, int serial)
    cdef int _read_actions(self, int player, actions, Order* orders) except -1
