# What the default bot knows and intends. Values are in halite unless they say otherwise.

from entrant.engines.halite.assignment cimport Assignment
from entrant.engines.halite.settings cimport Settings
from entrant.engines.halite.world cimport MAX_PLAYERS, MOVES, NOBODY, Ship, World, distance


cdef enum:
    HABITS = 22  # the features by which a rival's move is predicted
    MAX_MINERS = 1024  # any more get no target
    NEAR = 5  # a miner weighs every cell this close,
    MAX_LANDMARKS = 512  # and of the rest only the best in each block
    MAX_TARGETS = 2 * NEAR * (NEAR + 1) + 2 + MAX_LANDMARKS


# Each is an array of floats, by cell.
cdef enum:
    HALITE
    OURS_IN_REACH  # how many ships are within the radius of inspiration
    THEIRS_IN_REACH
    OUR_INFLUENCE  # who would gather a spill
    THEIR_INFLUENCE
    OUR_CROWD  # ships nearby, smoothed
    THEIR_CROWD
    COLLISION_RISK  # the share of a cargo that is at risk here
    LIKELY_INSPIRED
    PROSPECT  # halite with the expected inspiration
    PACE  # halite a turn, mining from here on
    HOME  # steps to the nearest structure
    FUTURE_HOME  # counting the planned one
    ROUTE  # the cost of bringing a cargo home
    RICH_REGION  # these three are smoothed over a whole trip's reach
    OUR_REGION
    THEIR_REGION
    SCRATCH
    TURNED
    FIELDS


cdef struct Trace:
    int id
    int owner
    int cell
    int last_move
    int destination  # of our own ship
    int target  # of our own ship: where it will mine, or else its cell
    int company  # of a rival: the ships that count toward its inspiration
    bint returning
    bint predicted
    float chance[<int>MOVES]  # of a rival's moves
    float features[<int>MOVES][<int>HABITS]
    float worth[<int>MOVES + 1]  # of our own ship's orders
    float encounters[<int>MOVES]  # the part of those worths that is due to rivals
    float corrected[<int>MOVES]  # those worths after the move net


cdef struct Habits:
    float weights[<int>HABITS]
    float squares[<int>HABITS]  # of the gradients so far


cdef struct PlannerState:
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
    float stakes[<int>MAX_PLAYERS]  # a factor on that for each rival
    float turn_value  # what one ship makes in one turn
    float ship_value
    float inspired_share
    float recall  # turns to spare at the end
    float first_halite
    float* fields[<int>FIELDS]
    int* queue
    int* miners
    int landmarks[<int>MAX_LANDMARKS]
    int landmark_count
    Trace* traces  # as ``World.ships``
    Trace* old_traces
    int trace_count
    Habits habits[<int>MAX_PLAYERS]
    Assignment targets


cdef inline float clamp(float value, float least, float most) noexcept nogil:
    return max(least, min(value, most))


cdef inline float influence_of(const PlannerState* p, const Ship* ship) noexcept nogil:
    return 1 - p.s.grip_cargo * ship.cargo / p.w.rules.hold


cdef inline float share_of(const PlannerState* p, float ours, float theirs) noexcept nogil:
    ours, theirs = max(ours, 0) + p.s.grip_floor, max(theirs, 0) + p.s.grip_floor
    return ours * ours / (ours * ours + theirs * theirs)


cdef inline float control(
    const PlannerState* p, const Ship* ours, const Ship* theirs, int cell
) noexcept nogil:
    """The share of the spill that we would get, if these two sank there."""
    cdef float us = influence_of(p, ours), them = influence_of(p, theirs)
    for _ in range(distance(p.w, ours.cell, cell)):
        us *= p.s.grip_reach
    for _ in range(distance(p.w, theirs.cell, cell)):
        them *= p.s.grip_reach
    return share_of(
        p, p.fields[<int>OUR_INFLUENCE][cell] - us, p.fields[<int>THEIR_INFLUENCE][cell] - them
    )


cdef inline float collision_value(
    const PlannerState* p, const Ship* ours, const Ship* theirs, int cell
) noexcept nogil:
    cdef float spill = ours.cargo + theirs.cargo, share
    cdef int owner = p.w.structure[cell]
    if owner == NOBODY:
        share = control(p, ours, theirs, cell)
        spill *= p.s.spoils * clamp((p.turns_left - p.fields[<int>HOME][cell]) / 12, 0, 1)
    else:
        share = owner == p.me
    return (
        spill * (share - (1 - share) * p.rivalry)
        - (ours.cargo + p.ship_value * p.s.own_ship)
        + p.rivalry * p.stakes[theirs.owner] * (theirs.cargo + p.ship_value)
    )
