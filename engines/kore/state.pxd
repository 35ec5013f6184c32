from entrant.engines.kore.world cimport Order, World


cdef class State:
    cdef World world
    cdef int seat
    cdef public double overage
    cdef dict _configuration
    cdef tuple _odd_ids  # those that are not ``step-serial``; ``born`` is then NOBODY

    cdef str id_of(self, int born, int serial)
    cdef int _read_actions(self, int player, actions, Order* orders) except -1
