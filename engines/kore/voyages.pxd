from entrant.engines.kore.mind cimport Mind, Route


cdef enum:
    LONGEST = 31
    MOST_CHARS = 10
    RAIDS_KEPT = 3


# What a fleet has met so far. Kore is summed as it lies in the cells, by its weight.
cdef struct Log:
    int cell
    int turn
    float fresh
    float again  # on cells that it has crossed before
    float exposed  # the most kore that it carries into danger, times that cell's frontier
    float menace  # the fleet that could meet it there
    float sandwiched  # the most ships at risk beside another fleet of ours, likewise
    float partner


cdef struct Voyage:
    float key  # 0 if there is none
    float welcome  # a factor for where it ends
    int ships  # for a raid
    Log log
    Route route


# The best mining voyage of each kind, and the most promising raids.
cdef struct Voyages:
    Voyage mining[2][<int>LONGEST + 1][<int>MOST_CHARS + 1]  # by: ends elsewhere, steps, characters
    Voyage raids[<int>RAIDS_KEPT]
    int longest


cdef void explore(Mind* m, int post, int most_ships, Voyages* found) noexcept nogil
