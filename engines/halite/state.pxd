from entrant.engines.halite.world cimport World


cdef class State:
    cdef World world
    cdef int seat
    cdef readonly dict constants
    cdef readonly object seed
    cdef list _faults

    cdef int _cell(self, x, y) except -1
    cdef int _player(self, player) except -1
    cdef str _read(self, int player, str line)
