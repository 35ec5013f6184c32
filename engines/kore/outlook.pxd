# The coming turns, if nobody gives another order. A table has a layer of cells for each turn.

from libc.stdint cimport uint8_t

from entrant.engines.kore.world cimport Order, World


cdef enum:
    HORIZON = 40
    MOST_SITES = 256  # any more shipyards are only obstacles


# What a fleet of ours would meet on arriving at a cell.
cdef enum:
    ALLY = 1
    FOE = 2
    FIRE = 4
    OUR_YARD = 8
    THEIR_YARD = 16


# A cell that has a shipyard on some turn. The arrays are by turn, after its landings.
cdef struct Site:
    int cell
    int side[<int>HORIZON + 1]  # 1 if it is ours, -1 if a rival's, else 0
    int ships[<int>HORIZON + 1]
    float spawned[<int>HORIZON + 1]  # the most that its holder could have added


cdef struct Outlook:
    World board
    int turns  # no more than the game has left
    int site_count
    Site sites[<int>MOST_SITES]  # today's shipyards come first, in their order
    int* site_at
    uint8_t* flags
    float* kore  # before that turn's mining
    int* foes  # the ships of a rival's fleet on the cell
    float* loot  # and its cargo
    int* neighbours  # our largest fleet that one rival could hit together with a fleet here


cdef bint open_outlook(Outlook* o, const World* w) noexcept nogil
cdef void close_outlook(Outlook* o) noexcept nogil
cdef void look_ahead(Outlook* o, const World* w, int me, const Order* orders) noexcept nogil
