from libc.stdint cimport uint64_t

from entrant.engines.core.clock cimport Meter
from entrant.engines.hive.position cimport Move, Position


cdef enum:
    MAX_PROOF_MOVES = 3
    MAX_REPEATED = 64

# Layouts that have stood twice in the game, so that one more visit is a draw.
cdef struct Repeated:
    uint64_t layouts[MAX_REPEATED]
    int count


# A move that wins at once, or NO_MOVE.
cdef Move winning_move(Position* p) noexcept nogil

# A move that forces a win within ``own_moves`` (at most MAX_PROOF_MOVES) against every defence.
# NO_MOVE if there is none, or if the meter ran out.
cdef Move forced_win(
    Position* p, int own_moves, const Repeated* repeated, Meter* meter
) noexcept nogil


cdef inline bint is_repeated(const Repeated* repeated, uint64_t layout) noexcept nogil:
    cdef int i
    for i in range(repeated.count):
        if repeated.layouts[i] == layout:
            return True
    return False
