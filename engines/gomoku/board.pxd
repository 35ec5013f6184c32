cimport cython

from entrant.engines.gomoku.position cimport Move, Position


@cython.final
cdef class Board:
    cdef Position* position
    cdef readonly object winner
    cdef readonly object ending
    cdef set barred  # cells

    cdef int cell_of(self, object point) except -1
    cdef int choices(self, bint everywhere, Move* moves) except -1
    cdef int unbarred(self, Move* moves, int count) except -1
    cdef int permitted(self, Move* moves) except -1
    cdef Move winning_choice(self) noexcept


cdef str spell_cell(Move cell)
