# Correction history: learns by how much searches have lately differed from the static eval in
# similar positions, and adds some of that to the static eval.

from libc.stdint cimport int16_t, uint64_t

from entrant.engines.core.rng cimport scramble
from entrant.engines.hive.ordering cimport CORRECTIONS, HistoryTables, add_bonus
from entrant.engines.hive.position cimport BLACK, WHITE, Position, mover, queen_of


cdef enum:
    CORRECTION_UNIT = 64  # for each point of a score
    MAX_CORRECTION_BONUS = 1024


cdef inline int16_t* by_queens(HistoryTables* histories, const Position* p) noexcept nogil:
    """Positions are similar if the hands are the same, and the colours around both queens."""
    cdef uint64_t white = p.around[p.cell[queen_of(WHITE)]]
    cdef uint64_t key = <uint64_t>p.in_hand << 32 | white << 16 | p.around[p.cell[queen_of(BLACK)]]
    return &histories.corrections[mover(p)][0][scramble(key) % CORRECTIONS]


cdef inline int16_t* by_last_move(HistoryTables* histories, const Position* p) noexcept nogil:
    cdef uint64_t key = p.last << 11 | p.cell[p.last]
    return &histories.corrections[mover(p)][1][scramble(key) % CORRECTIONS]


cdef inline int correction_of(HistoryTables* histories, const Position* p) noexcept nogil:
    return (by_queens(histories, p)[0] + by_last_move(histories, p)[0]) // CORRECTION_UNIT


cdef inline void update_correction(
    HistoryTables* histories, const Position* p, int error, int depth
) noexcept nogil:
    """Learn that a search of this depth scored ``error`` above the corrected static eval."""
    cdef int bonus = max(-MAX_CORRECTION_BONUS, min(2 * error * depth, MAX_CORRECTION_BONUS))
    add_bonus(by_queens(histories, p), bonus)
    add_bonus(by_last_move(histories, p), bonus)
