# Describes one of our ships and each of its moves to the move net.
#
# Every feature is bounded, whatever the game's constants. A trained net depends on their order.

from libc.math cimport fabsf, sqrtf
from libc.string cimport memcpy, memset

from entrant.engines.halite.planner_state cimport (
    FUTURE_HOME, HALITE, OUR_CROWD, OUR_INFLUENCE, OUR_REGION, PACE, PROSPECT,
    RICH_REGION, THEIR_CROWD, THEIR_INFLUENCE, THEIR_REGION, PlannerState, Trace, clamp, control,
    share_of,
)
from entrant.engines.halite.survey cimport blur
from entrant.engines.halite.world cimport (
    MOVES, NOBODY, STAY, Ship, World, can_move, distance, fare, haul, step_from,
)


cdef extern from *:
    const float REGION_REACH "0.85f"  # how a cell's part in a region falls with each step
    const float LEAST_UNIT "0.004f"  # of a hold


# What the rivals' ships mean for a move.
cdef enum:
    EXPECTED_COMPANY  # rivals that will be within the radius of inspiration
    SURE_COMPANY  # those that will be, wherever they go
    COMPANY_NEARBY  # those within two steps more
    GIFT  # the bonus of the rivals whom this ship alone would inspire
    SHARED_GIFT  # the same, where one other ship could stand in
    CRASH  # the chance of a collision
    CRASH_CARGO  # each of these three is times that chance
    CRASH_CONTROL
    CRASH_STAKE
    NEIGHBOURS  # rivals that could be on the cell
    RAMS
    THREAT  # how much lighter those rivals are
    PREY  # how much heavier
    FAR_THREAT  # the same two, for rivals that are two or three steps away
    FAR_PREY
    CONTACTS


cdef enum:
    MOVE_FEATURES = CONTACTS + 22
    SHIP_FEATURES = MOVE_FEATURES + 28  # they begin with those of staying


cdef struct Features:
    float ship[<int>SHIP_FEATURES]
    float moves[<int>MOVES][<int>MOVE_FEATURES]


cdef inline float unit_of(const PlannerState* p) noexcept nogil:
    """The halite by which the net measures: a little more than the value of a turn."""
    return p.turn_value + LEAST_UNIT * p.w.rules.hold


cdef inline float _level(float amount, float middle) noexcept nogil:
    """Map an amount of 0 or more to the range from 0 to 3, with ``middle`` halfway."""
    return 3 * amount / (amount + middle)


cdef inline float _swing(float amount, float middle) noexcept nogil:
    """Map any amount to the range from -2 to 2, with ``middle`` at 1."""
    return 2 * amount / (fabsf(amount) + middle)


cdef inline float _rise(
    const PlannerState* p, int field, int start, int end, float middle
) noexcept nogil:
    """How much a field grows from one cell to the next, as a share of its size."""
    cdef float before = p.fields[field][start], after = p.fields[field][end]
    return _swing((after - before) / (after + before + <float>1e-3), middle)


cdef inline void survey_regions(PlannerState* p) noexcept nogil:
    """Map the halite and both sides' ships at the scale of a whole trip."""
    cdef size_t size = p.w.cells * sizeof(float)
    cdef int field
    memcpy(p.fields[<int>RICH_REGION], p.fields[<int>HALITE], size)
    memcpy(p.fields[<int>OUR_REGION], p.fields[<int>OUR_CROWD], size)
    memcpy(p.fields[<int>THEIR_REGION], p.fields[<int>THEIR_CROWD], size)
    for field in range(<int>RICH_REGION, <int>THEIR_REGION + 1):
        blur(p, p.fields[field], REGION_REACH, True)


cdef inline void _add_contact(
    const PlannerState* p, const Ship* ship, int index, int cell, float* f
) noexcept nogil:
    cdef const World* w = p.w
    cdef const Ship* rival = &w.ships[index]
    cdef const Trace* trace = &p.traces[index]
    cdef int steps = distance(w, cell, rival.cell), radius = w.rules.radius, move, spare
    cdef float edge = <float>(rival.cargo - ship.cargo) / w.rules.hold, within = 0, chance
    if steps < radius:
        f[<int>SURE_COMPANY] += 1
        within = 1
    elif steps <= radius + 1:
        for move in range(MOVES):
            if distance(w, cell, step_from(w, rival.cell, move)) <= radius:
                within += trace.chance[move]
    f[<int>EXPECTED_COMPANY] += within
    f[<int>COMPANY_NEARBY] += steps <= radius + 2
    spare = trace.company - (distance(w, ship.cell, rival.cell) <= radius) - w.rules.company
    if -1 <= spare <= 0:
        f[<int>SHARED_GIFT + spare] += within * p.stakes[rival.owner] * min(
            p.fields[<int>HALITE][rival.cell], <float>(w.rules.hold - rival.cargo)
        )
    if 2 <= steps <= 3:
        f[<int>FAR_PREY if edge > 0 else <int>FAR_THREAT] += fabsf(edge) / (steps - 1)
    if steps > 1 or (steps and not can_move(w, rival)):
        return
    f[<int>NEIGHBOURS] += 1
    f[<int>RAMS] += steps == 0
    f[<int>PREY if edge > 0 else <int>THREAT] += fabsf(edge)
    for move in range(MOVES):
        if step_from(w, rival.cell, move) == cell:
            chance = trace.chance[move]
            f[<int>CRASH] += chance
            f[<int>CRASH_CARGO] += chance * rival.cargo / w.rules.hold
            f[<int>CRASH_CONTROL] += chance * (2 * control(p, ship, rival, cell) - 1)
            f[<int>CRASH_STAKE] += chance * (p.stakes[rival.owner] - 1)


cdef inline void _describe_contacts(
    const PlannerState* p, const Ship* ship, Features* features
) noexcept nogil:
    cdef const World* w = p.w
    cdef int i, move
    cdef float* f
    for i in range(w.ship_count):
        if w.ships[i].owner == p.me or distance(w, ship.cell, w.ships[i].cell) > w.rules.radius + 3:
            continue
        for move in range(MOVES):
            _add_contact(p, ship, i, step_from(w, ship.cell, move), features.moves[move])
    for move in range(MOVES):
        f = features.moves[move]
        for i in range(<int>EXPECTED_COMPANY, <int>COMPANY_NEARBY + 1):
            f[i] = _level(f[i], w.rules.company + 1)
        for i in range(<int>GIFT, <int>SHARED_GIFT + 1):
            f[i] = _level(f[i], 10 * unit_of(p))
        f[<int>CRASH] = 2 * sqrtf(f[<int>CRASH])
        for i in range(<int>CRASH_CARGO, <int>CONTACTS):
            f[i] = 2 * _swing(f[i], 1)


cdef inline int _rival_port(const PlannerState* p, int cell) noexcept nogil:
    """The cell of the nearest structure of a rival that has ships, or else of our shipyard."""
    cdef const World* w = p.w
    cdef int i, port, owner, best = w.players[p.me].shipyard, fewest = w.cells
    for i in range(w.seats + w.dropoff_count):
        port = w.players[i].shipyard if i < w.seats else w.dropoffs[i - w.seats].cell
        owner = w.structure[port]
        if owner != p.me and w.players[owner].ships and distance(w, cell, port) < fewest:
            best, fewest = port, distance(w, cell, port)
    return best


cdef inline void _describe_move(
    const PlannerState* p, int index, int move, int port, float best, float* contacts
) noexcept nogil:
    cdef const World* w = p.w
    cdef const Ship* ship = &w.ships[index]
    cdef const Trace* trace = &p.traces[index]
    cdef const float* home = p.fields[<int>FUTURE_HOME]
    cdef int here = ship.cell, cell = step_from(w, here, move), other, way
    cdef float unit = unit_of(p), dig = p.fields[<int>HALITE][cell] / w.rules.extract_ratio[0]
    cdef float inspired = clamp(3 * contacts[<int>EXPECTED_COMPANY] - 2.5, 0, 1)
    cdef float richest = 0, around = 0, prospect
    cdef float* f = contacts + <int>CONTACTS
    for way in range(1, MOVES):
        other = step_from(w, cell, way)
        prospect = p.fields[<int>PROSPECT][other] * (w.occupant[other] == NOBODY)
        richest, around = max(richest, prospect), around + prospect
    other = w.occupant[cell]
    # How the rules rate the move
    f[0] = move == STAY
    f[1] = _swing(trace.worth[move] - best, unit) + 1
    f[2] = _swing(trace.encounters[move], unit)
    # What there is to mine
    f[3] = _level(dig, unit)
    f[4] = inspired
    dig *= 1 + w.rules.bonus * w.rules.inspiration * inspired
    f[5] = _level(min(dig, <float>(w.rules.hold - ship.cargo)), 2 * unit)
    f[6] = _level(richest, 8 * unit)
    f[7] = _level(around, 16 * unit)
    # Traffic and heading
    f[8] = move != STAY and other != NOBODY and w.ships[other].owner == p.me
    f[9] = f[8] and p.traces[other].worth[<int>STAY] > 0
    f[10] = w.structure[cell] == p.me
    f[11] = move != STAY and move == trace.last_move
    f[12] = move != STAY and ((move - 1) ^ 1) + 1 == trace.last_move
    f[13] = home[cell] - home[here]
    f[14] = distance(w, cell, port) - distance(w, here, port)
    f[15] = distance(w, cell, trace.target) - distance(w, here, trace.target)
    # What the move leads toward
    f[16] = _rise(p, <int>PACE, here, cell, 0.1)
    f[17] = _rise(p, <int>OUR_INFLUENCE, here, cell, 0.1)
    f[18] = _rise(p, <int>THEIR_INFLUENCE, here, cell, 0.1) if p.theirs else 0
    f[19] = _rise(p, <int>RICH_REGION, here, cell, 0.015)
    f[20] = _rise(p, <int>OUR_REGION, here, cell, 0.02)
    f[21] = _rise(p, <int>THEIR_REGION, here, cell, 0.02)


cdef inline void _describe_ship(
    const PlannerState* p, int index, int port, float* f
) noexcept nogil:
    cdef const World* w = p.w
    cdef const Ship* ship = &w.ships[index]
    cdef const Trace* trace = &p.traces[index]
    cdef int cell = ship.cell
    cdef float unit = unit_of(p), hold = w.rules.hold, home = p.fields[<int>FUTURE_HOME][cell]
    cdef float ours = p.fields[<int>OUR_INFLUENCE][cell]
    # Its trip, and the stage of the game
    f[0] = 2 * ship.cargo / hold
    f[1] = _level(hold - ship.cargo, hold / 5)
    f[2] = trace.returning
    f[3] = _level(p.turns_left, 150)
    f[4] = 2 - _swing(max(p.turns_left - home, <float>0), 15)
    f[5] = _level(unit, hold / 25)
    f[6] = _level(p.ship_value, hold)
    f[7] = p.wants_ship
    f[8] = _level(home, 8)
    f[9] = _level(distance(w, cell, port), 12)
    # Its cell and its target
    f[10] = ship.inspired
    f[11] = _level(haul(w, ship), unit)
    f[12] = _level(fare(w, ship), unit / 4)
    f[13] = trace.last_move == STAY
    f[14] = _level(distance(w, cell, trace.target), 4)
    f[15] = _level(p.fields[<int>PROSPECT][trace.target], 10 * unit)
    f[16] = _level(p.fields[<int>PACE][trace.target], unit)
    f[17] = _level(p.fields[<int>PACE][cell], unit)
    # Its surroundings
    f[18] = _level(p.fields[<int>OUR_CROWD][cell], 8)
    f[19] = _level(p.fields[<int>THEIR_CROWD][cell], 2)
    f[20] = 2 * share_of(p, ours - 1, p.fields[<int>THEIR_INFLUENCE][cell] if p.theirs else 0)
    f[21] = _level(p.fields[<int>RICH_REGION][cell], 3 * unit)
    f[22] = _level(p.fields[<int>OUR_REGION][cell], 2)
    f[23] = _level(p.fields[<int>THEIR_REGION][cell], 2)
    # The whole map
    f[24] = _level(<float>w.halite_left / w.cells, 3 * unit)
    f[25] = _level(w.ship_count, 0.08 * w.cells)
    f[26] = 2 * p.inspired_share
    f[27] = _level(w.cells, 2000)


cdef inline void describe(const PlannerState* p, int index, Features* features) noexcept nogil:
    cdef const Ship* ship = &p.w.ships[index]
    cdef int move, port = _rival_port(p, ship.cell)
    cdef float best = p.traces[index].worth[<int>STAY]
    for move in range(1, MOVES):
        best = max(best, p.traces[index].worth[move])
    memset(features.moves, 0, sizeof(features.moves))
    _describe_contacts(p, ship, features)
    for move in range(MOVES):
        _describe_move(p, index, move, port, best, features.moves[move])
    memcpy(features.ship, features.moves[<int>STAY], sizeof(features.moves[0]))
    _describe_ship(p, index, port, features.ship + <int>MOVE_FEATURES)
