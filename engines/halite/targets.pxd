# Rates cells by the turns that a ship needs to fill up there and get home, and shares them out by
# Hungarian assignment. A value here is minus those turns.

from libc.stdlib cimport abs

from entrant.engines.halite.assignment cimport Assignment, Bid, bid, end_row, reset_assignment
from entrant.engines.halite.planner_state cimport (
    COLLISION_RISK, FUTURE_HOME, HALITE, HOME, LIKELY_INSPIRED, MAX_MINERS, NEAR, PACE,
    THEIRS_IN_REACH, PlannerState, Trace, collision_value,
)
from entrant.engines.halite.world cimport (
    BUILD, EAST, MAX_SIDE, MOVES, NOBODY, NORTH, SOUTH, STAY, WEST, Ship, World, distance, dug, gap,
    haul, step_from,
)


cdef extern from *:
    const int MAX_DWELL "12"  # turns of mining on one cell
    const float WORST "(-1e9f)"
    const float TURN_VALUE_MEMORY "0.8f"  # of its exponential moving average
    const int MIN_BLOCK "4"  # cells along a side of a block
    const int MAX_BLOCKS "16"  # along a side of the map
    const double OCCUPIED "0.9"  # a factor on the pace of a landmark that has a ship on it
    const double LANDMARK_MARGIN "10.0"  # turns behind the best target, past which none is rated
    const float MIN_LOAD "0.2f"  # of a hold, below which no ship returns early
    const int RECALL_DIVISOR "50"  # at the end, a cargo of at most a hold over this is left at sea
    const float WORST_FALLBACK "(-1e6f)"  # bounds the bid that a miner makes for having no target


# What is the same for all of a ship's targets.
cdef struct Trip:
    const Ship* ship
    float room
    float travel
    float fare_share
    float dig_share
    float bonus
    float trust[2 * <int>NEAR + 1]  # in today's inspiration, by steps


cdef inline float _trip_value(
    const PlannerState* p, const Trip* trip, int cell, int steps
) noexcept nogil:
    cdef const World* w = p.w
    cdef const float* halite = p.fields[<int>HALITE]
    cdef float amount = halite[cell], pace = p.fields[<int>PACE][cell]
    cdef float home = p.fields[<int>FUTURE_HOME][cell]
    cdef float inspired = p.fields[<int>LIKELY_INSPIRED][cell]
    cdef float spare = p.turns_left - p.recall - steps - home, gained = 0, burnt = 0, prize = 0
    cdef float take, rest, turns
    cdef int index = w.occupant[cell], dwell = 0
    if steps <= 2 * NEAR:
        take = p.fields[<int>THEIRS_IN_REACH][cell] >= w.rules.company
        inspired += (take - inspired) * trip.trust[steps]
    if steps:
        burnt = halite[trip.ship.cell] + p.s.fuel * (steps - 1) * w.halite_left / w.cells
        if index != NOBODY and w.ships[index].owner == p.me:
            amount *= p.s.taken_by_friend
        elif index != NOBODY:
            amount *= p.s.taken_by_rival
            if steps <= NEAR:
                prize = collision_value(p, trip.ship, &w.ships[index], cell)
                prize = p.s.hunt * max(prize, <float>0)
                for _ in range(steps - 1):
                    prize *= p.s.hunt_reach
    inspired = trip.dig_share * (1 + trip.bonus * inspired)
    take = amount * inspired
    while dwell < spare and dwell < MAX_DWELL and gained < trip.room and (
        dwell == 0 or take > p.s.dwell * pace
    ):
        gained += take
        amount -= amount * trip.dig_share
        take = amount * inspired
        dwell += 1
    gained = min(gained, trip.room + burnt * trip.fare_share)
    rest = max(trip.room - gained + (burnt + amount) * trip.fare_share, <float>0)
    turns = max(min(rest / pace, spare - dwell), <float>0)  # spent on filling up after this cell
    prize -= rest - turns * pace  # the room that the end of the game leaves empty
    prize -= p.s.target_menace * p.fields[<int>COLLISION_RISK][cell] * (trip.ship.cargo + gained)
    if spare < 0:
        prize -= trip.ship.cargo
    return prize / p.turn_value - (trip.travel * steps + dwell + turns + p.s.homeward * home)


cdef inline void _pick_landmarks(PlannerState* p) noexcept nogil:
    """The two cells of each block at which an empty ship would do best."""
    cdef const World* w = p.w
    cdef int block = max(MIN_BLOCK, (max(w.width, w.height) + MAX_BLOCKS - 1) / MAX_BLOCKS)
    cdef int top, left, x, y, cell, first, second
    cdef float value, best, next_best
    p.landmark_count = 0
    for top in range((w.height + block - 1) / block):
        for left in range((w.width + block - 1) / block):
            first = second = NOBODY
            best = next_best = WORST
            for y in range(top * block, min(top * block + block, w.height)):
                for x in range(left * block, min(left * block + block, w.width)):
                    cell = y * w.width + x
                    value = p.fields[<int>PACE][cell] * (
                        1 if w.occupant[cell] == NOBODY else OCCUPIED
                    )
                    if value > best:
                        first, best, second, next_best = cell, value, first, best
                    elif value > next_best:
                        second, next_best = cell, value
            p.landmarks[p.landmark_count] = first
            p.landmark_count += first != NOBODY
            if second != NOBODY:
                p.landmarks[p.landmark_count] = second
                p.landmark_count += 1


cdef inline float _bid_for_targets(PlannerState* p, Trip* trip) noexcept nogil:
    """Return the best value."""
    cdef const World* w = p.w
    cdef const Ship* ship = trip.ship
    cdef int near = min(<int>NEAR, (min(w.width, w.height) - 1) / 2), i, dy, x, row, cell, steps
    cdef float best = WORST, value
    trip.room = w.rules.hold - ship.cargo
    trip.travel = p.s.travel + p.s.travel_empty * trip.room / w.rules.hold
    for dy in range(-near, near + 1):
        row = (ship.y + dy + w.height) % w.height * w.width
        for x in range(ship.x - near + abs(dy), ship.x + near - abs(dy) + 1):
            cell = row + (x + w.width if x < 0 else x - w.width if x >= w.width else x)
            if w.structure[cell] == NOBODY:
                value = _trip_value(p, trip, cell, abs(dy) + abs(x - ship.x))
                best = max(best, value)
                bid(&p.targets, cell, value)
    for i in range(p.landmark_count):
        cell = p.landmarks[i]
        steps = distance(w, ship.cell, cell)
        value = trip.travel * steps + p.s.homeward * p.fields[<int>FUTURE_HOME][cell]
        if steps > near and -value > best - LANDMARK_MARGIN and w.structure[cell] == NOBODY:
            value = _trip_value(p, trip, cell, steps)
            best = max(best, value)
            bid(&p.targets, cell, value)
    return best


cdef inline bint _is_due_home(const PlannerState* p, const Ship* ship) noexcept nogil:
    cdef float steps = p.fields[<int>FUTURE_HOME if p.funded else <int>HOME][ship.cell]
    cdef float load = p.s.full - p.s.early_menace * p.fields[<int>COLLISION_RISK][ship.cell]
    load -= (p.s.early_growing if p.wants_ship else p.s.early_near) / (steps + 1)
    if ship.cargo >= max(load, MIN_LOAD) * p.w.rules.hold:
        return True
    return ship.cargo > p.w.rules.hold / RECALL_DIVISOR and p.turns_left - p.recall <= steps


cdef inline bint _leads_to(int start, int end, int side, int sign) noexcept nogil:
    cdef int ahead = (end - start) * sign
    if ahead < 0:
        ahead += side
    return ahead != 0 and 2 * ahead <= side


cdef inline void _rate_moves(
    PlannerState* p, int row, const Ship* ship, float* worth
) noexcept nogil:
    """A move is worth the best target that it leads to, less what the others would pay for that."""
    cdef const World* w = p.w
    cdef const Assignment* a = &p.targets
    cdef const Bid* won = &a.bids[a.won[row]]
    cdef int i, cell, move, target = won.column if won.column < w.cells else ship.cell
    cdef float best = won.value - a.columns[won.column].price, value, saved
    cdef float steps = max(distance(w, ship.cell, target), 1)
    cdef float detour = -2 * p.s.travel
    for move in range(MOVES):
        worth[move] = detour
    for i in range(a.first_bid[row], a.first_bid[row + 1] - 1):
        cell = a.bids[i].column
        value = a.bids[i].value - a.columns[cell].price - best - p.s.loyalty * (cell != target)
        if value <= detour:
            continue
        if cell == ship.cell:
            worth[<int>STAY] = value
        if _leads_to(ship.y, w.ys[cell], w.height, -1):
            worth[<int>NORTH] = max(worth[<int>NORTH], value)
        if _leads_to(ship.y, w.ys[cell], w.height, 1):
            worth[<int>SOUTH] = max(worth[<int>SOUTH], value)
        if _leads_to(ship.x, w.xs[cell], w.width, -1):
            worth[<int>WEST] = max(worth[<int>WEST], value)
        if _leads_to(ship.x, w.xs[cell], w.width, 1):
            worth[<int>EAST] = max(worth[<int>EAST], value)
    # The target can wait while this cell pays more than the ship would make there.
    saved = (haul(w, ship) + <float>dug(w, ship) / w.rules.move_ratio[0]) * p.s.linger
    saved *= (p.s.linger_inspired if ship.inspired else 1) / p.fields[<int>PACE][target]
    worth[<int>STAY] = max(worth[<int>STAY], saved - 1) * p.turn_value
    for move in range(1, MOVES):
        cell = step_from(w, ship.cell, move)
        if move >= WEST:
            value = gap(ship.x, w.xs[target], w.width) / steps
        else:
            value = gap(ship.y, w.ys[target], w.height) / steps
        worth[move] = (worth[move] + p.s.long_axis * (value - 1)) * p.turn_value
        if cell != target:
            worth[move] -= p.s.rough_water * w.halite[cell] / w.rules.move_ratio[0]


cdef inline void send_miners(PlannerState* p) noexcept nogil:
    """Mark the ships that turn home, rate the others' moves, and update the value of a turn."""
    cdef const World* w = p.w
    cdef Assignment* a = &p.targets
    cdef const Ship* ship
    cdef Trace* trace
    cdef Trip trip
    cdef int i, row, cell
    cdef float best, filling, pace = 0
    trip.fare_share, trip.dig_share = 1.0 / w.rules.move_ratio[0], 1.0 / w.rules.extract_ratio[0]
    trip.bonus, trip.trust[0] = w.rules.bonus if w.rules.inspiration else 0, 1
    for i in range(2 * NEAR):
        trip.trust[i + 1] = trip.trust[i] * p.s.inspiration_fade
    _pick_landmarks(p)
    reset_assignment(a)
    for i in range(w.ship_count):
        ship, trace = &w.ships[i], &p.traces[i]
        if ship.owner != p.me:
            continue
        trace.returning = trace.returning or _is_due_home(p, ship) or a.rows == MAX_MINERS
        if trace.returning or trace.worth[<int>BUILD] > 0:
            continue
        trip.ship = ship
        best = _bid_for_targets(p, &trip)
        filling = -best - p.s.homeward * p.fields[<int>FUTURE_HOME][ship.cell]
        if 2 * ship.cargo > w.rules.hold and filling * p.turn_value > p.s.patience * trip.room:
            trace.returning, a.bid_count = True, a.first_bid[a.rows]
        else:
            # It takes this bid, for no target, only if all else is taken.
            bid(a, w.cells + a.rows, max(best, WORST_FALLBACK) - 4 * MAX_SIDE)
            p.miners[end_row(a)] = i
    for row in range(a.rows):
        ship, cell = &w.ships[p.miners[row]], a.bids[a.won[row]].column
        _rate_moves(p, row, ship, p.traces[p.miners[row]].worth)
        p.traces[p.miners[row]].target = cell = cell if cell < w.cells else ship.cell
        pace += p.fields[<int>PACE][cell]
    if a.rows:
        p.turn_value = (
            TURN_VALUE_MEMORY * p.turn_value + (1 - TURN_VALUE_MEMORY) * p.s.wage * pace / a.rows
        )
