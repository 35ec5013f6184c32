# Proofs of wins by fours alone (VCF), and by fours and threes (VCT). Each function returns the
# plies up to the five, or 0 for no proof; a proof answers every defence.

from entrant.engines.core.clock cimport Meter
from entrant.engines.core.table cimport Table
from entrant.engines.gomoku.position cimport Move, Position


cdef struct Prover:
    Position* position
    Meter* meter
    const Table* table
    int fours_left  # in the current search by fours
    Move move  # the first of the last proof, unless the position's verdict was plain
    bint cut_short  # whether a limit on depth hid a threat


cdef int win_by_fours(Prover* prover, int most_fours) noexcept nogil
cdef int win_by_threats(Prover* prover, int depth) noexcept nogil
