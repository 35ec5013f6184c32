# What the default bot knows and intends. Values are in halite unless they say otherwise.

from entrant.engines.halite.assignment cimport Assignment
from entrant.engines.halite.settings cimport Settings
from entrant.engines.halite.world cimport MAX_PLAYERS, MOVES, NOBODY, Ship, World, distance


cdef enum:
    HABITS = 22  # the features by which a rival's move is foretold
    MOST_MINERS = 1024  # any more get no target
    NEAR = 5  # a miner weighs every cell this close,
    MOST_LANDMARKS = 512  # and of the rest only the best in each block
    MOST_TARGETS = 2 * NEAR * (NEAR + 1) + 2 + MOST_LANDMARKS


# Each is an array of floats, by cell.
cdef enum:
    HALITE
    OURS_IN_REACH  # how many ships are within the radius of inspiration
    THEIRS_IN_REACH
    OUR_GRIP  # who would gather a spill
    THEIR_GRIP
    OUR_CROWD  # ships nearby, smoothed
    THEIR_CROWD
    MENACE  # the share of a cargo that is at risk here
    LIKELY_INSPIRED
    PROSPECT  # halite with the expected inspiration
    PACE  # halite a turn, mining from here on
    HOME  # steps to the nearest structure
    FUTURE_HOME  # counting the planned one
    ROUTE  # the cost of bringing a cargo home
    SCRATCH
    TURNED
    FIELDS


cdef struct Trace:
    int id
    int owner
    int cell
    int last_move
    int destination  # of our own ship
    bint returning
    bint foretold
    float chance[<int>MOVES]  # of a rival's moves
    float features[<int>MOVES][<int>HABITS]
    float worth[<int>MOVES + 1]  # of our own ship's orders


cdef struct Habits:
    float weights[<int>HABITS]
    float squares[<int>HABITS]  # of the gradients so far


cdef struct Mind:
    Settings s
    const World* w
    int me
    int turns_left  # with this one
    int ours
    int theirs
    int rivals
    int structures
    int site  # of the planned dropoff, or NOBODY
    bint funded
    bint wants_ship
    bint can_buy
    float rivalry  # what a rival's loss is worth to us
    float wage  # of one ship for one turn
    float ship_value
    float inspired_share
    float recall  # turns to spare at the end
    float first_halite
    float* fields[<int>FIELDS]
    int* queue
    int* miners
    int landmarks[<int>MOST_LANDMARKS]
    int landmark_count
    Trace* traces  # as ``World.ships``
    Trace* old_traces
    int trace_count
    Habits habits[<int>MAX_PLAYERS]
    Assignment targets


cdef inline float clamp(float value, float least, float most) noexcept nogil:
    return max(least, min(value, most))


cdef inline float grip_of(const Mind* m, const Ship* ship) noexcept nogil:
    return 1 - m.s.grip_cargo * ship.cargo / m.w.rules.hold


cdef inline float share_of(const Mind* m, float ours, float theirs) noexcept nogil:
    ours, theirs = max(ours, 0) + m.s.grip_floor, max(theirs, 0) + m.s.grip_floor
    return ours * ours / (ours * ours + theirs * theirs)


cdef inline float control(
    const Mind* m, const Ship* ours, const Ship* theirs, int cell
) noexcept nogil:
    """The share of the spill that we would get, if these two sank there."""
    cdef float us = grip_of(m, ours), them = grip_of(m, theirs)
    for _ in range(distance(m.w, ours.cell, cell)):
        us *= m.s.grip_reach
    for _ in range(distance(m.w, theirs.cell, cell)):
        them *= m.s.grip_reach
    return share_of(
        m, m.fields[<int>OUR_GRIP][cell] - us, m.fields[<int>THEIR_GRIP][cell] - them
    )


cdef inline float collision_value(
    const Mind* m, const Ship* ours, const Ship* theirs, int cell
) noexcept nogil:
    cdef float spill = ours.cargo + theirs.cargo, share
    cdef int owner = m.w.structure[cell]
    if owner == NOBODY:
        share = control(m, ours, theirs, cell)
        spill *= m.s.spoils * clamp((m.turns_left - m.fields[<int>HOME][cell]) / 12, 0, 1)
    else:
        share = owner == m.me
    return (
        spill * (share - (1 - share) * m.rivalry)
        - (ours.cargo + m.ship_value * m.s.own_ship)
        + m.rivalry * (theirs.cargo + m.ship_value)
    )
