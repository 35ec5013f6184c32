cimport cython

from entrant.engines.hive.position cimport Move, Position


@cython.final
cdef class Board:
    cdef Position position
    cdef readonly str game_type
    """The game type, such as ``Base+MLP``: one of ``GAME_TYPES``."""
    cdef public bint repetition_draws
    """Whether the third occurrence of a position ends the game in a draw. It may be changed."""
    cdef list plies  # per ply: the move, its Undo, the piece's earlier coordinates, the spelling
    cdef list layouts  # the layout hash before each ply
    cdef dict coordinates  # per piece in play: (q, r), which unlike cell numbers never wrap

    cdef tuple checked(self, str text, bint any_copy)
    cdef str objection(self, Move move)
    cdef tuple landing(self, Move move)
