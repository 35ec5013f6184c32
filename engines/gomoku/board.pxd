cimport cython

from entrant.engines.gomoku.position cimport Move, Position


@cython.final
cdef class Board:
    cdef Position* position
    cdef readonly object winner
    """The winner: 0 for black, 1 for white, or None if the game is drawn or unfinished."""
    cdef readonly object ending
    """How the game ended: ``five``, ``forbidden point`` or ``full board``; None until then."""
    cdef set barred  # cells

    cdef int cell_of(self, object point) except -1
    cdef int choices(self, bint everywhere, Move* moves) except -1
    cdef int unbarred(self, Move* moves, int count) except -1
    cdef int permitted(self, Move* moves) except -1
    cdef Move winning_choice(self) noexcept


cdef str spell_cell(Move cell)
