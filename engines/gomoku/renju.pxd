# Renju's forbidden points.

from entrant.engines.gomoku.position cimport BLACK, RENJU, Move, Position
from entrant.engines.gomoku.shapes cimport BANNED, FIVE, TABLES, THREE_THREE


cdef bint makes_two_real_threes(Position* p, Move cell) noexcept nogil


cdef inline bint is_bound(const Position* p, int colour) noexcept nogil:
    """Whether this colour has forbidden points."""
    return p.rule == RENJU and colour == BLACK


cdef inline bint may_be_double_three(const Position* p, Move cell) noexcept nogil:
    return TABLES.open_threes[p.cells[cell].patterns[BLACK]] > 1


cdef inline bint is_forbidden(Position* p, Move cell, int colour) noexcept nogil:
    cdef int threat = p.threats[BLACK][cell]
    if not is_bound(p, colour) or threat < THREE_THREE or threat == FIVE:
        return False
    return threat == BANNED or (may_be_double_three(p, cell) and makes_two_real_threes(p, cell))
