from libc.stdint cimport uint16_t, uint32_t

from entrant.engines.hive.position cimport SLOTS, Position


cdef enum Role:  # after the eight bugs
    MOSQUITO_AS_ANT = 8
    MOSQUITO_AS_JUMPER, ROLES

cdef enum Standing:
    FREE, PINNING, STUCK, CLIMBED, UNDER_FRIEND, UNDER_ENEMY, STANDINGS

cdef enum Guard:
    UNGUARDED, PILLBUG_IN_HAND, THROWER_WITHOUT_EXIT, THROWER_WITH_EXIT, GUARDS

cdef enum:
    # Where each table starts within one side's half.
    PIECE_TABLE = 0
    HAND_TABLE = PIECE_TABLE + ROLES * STANDINGS * 6 * 4
    QUEEN_TABLE = HAND_TABLE + SLOTS * 3
    SIEGE_TABLE = QUEEN_TABLE + STANDINGS * 7 * 3 * GUARDS
    GAP_TABLE = SIEGE_TABLE + 7 * 6 * 3 * 2
    MOBILITY_TABLE = GAP_TABLE + 6 * 3 * 3 * 3
    HALF = MOBILITY_TABLE + 9 * 4 * 3
    NO_ENTRY = HALF
    SIDE_ENTRIES = SLOTS + 4


# Writes one colour's entries to ``white`` and the other's to ``black``: SIDE_ENTRIES each, first
# the pieces' by slot. A piece that the game lacks, or a queen not yet placed, gives NO_ENTRY.
# Returns the pinned pieces.
cdef uint32_t select_entries(const Position* p, uint16_t* white, uint16_t* black) noexcept nogil


cdef inline int standing_in(uint16_t piece_entry) noexcept nogil:
    return <uint16_t>(piece_entry // (6 * 4)) % <int>STANDINGS


cdef inline int role_in(uint16_t piece_entry) noexcept nogil:
    return piece_entry // (<int>STANDINGS * 6 * 4)
