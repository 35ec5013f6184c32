"""Rates cells by the turns that a ship needs to fill up there and get home, and shares them out.

A value here is minus those turns.
"""

from libc.stdlib cimport abs

from entrant.engines.halite.assignment cimport Assignment, Bid, bid, end_row, reset_assignment
from entrant.engines.halite.mind cimport (
    FUTURE_HOME, HALITE, HOME, LIKELY_INSPIRED, MENACE, MOST_MINERS, NEAR, PACE, THEIRS_IN_REACH,
    Trace, collision_value,
)
from entrant.engines.halite.world cimport (
    BUILD, EAST, MAX_SIDE, MOVES, NOBODY, NORTH, SOUTH, STAY, WEST, Ship, World, distance, dug, gap,
    haul, step_from,
)

cdef int MOST_DWELL = 12
cdef float WORST = -1e9
cdef float WAGE_MEMORY = 0.8


# What is the same for all of a ship's targets.
cdef struct Voyage:
    const Ship* ship
    float room
    float travel
    float fare_share
    float dig_share
    float bonus
    float trust[2 * <int>NEAR + 1]  # in today's inspiration, by steps


cdef inline float _trip_value(const Mind* m, const Voyage* v, int cell, int steps) noexcept nogil:
    cdef const World* w = m.w
    cdef const float* halite = m.fields[<int>HALITE]
    cdef float amount = halite[cell], pace = m.fields[<int>PACE][cell]
    cdef float home = m.fields[<int>FUTURE_HOME][cell]
    cdef float inspired = m.fields[<int>LIKELY_INSPIRED][cell]
    cdef float spare = m.turns_left - m.recall - steps - home, gained = 0, burnt = 0, prize = 0
    cdef float take, rest, turns
    cdef int index = w.occupant[cell], dwell = 0
    if steps <= 2 * NEAR:
        take = m.fields[<int>THEIRS_IN_REACH][cell] >= w.rules.company
        inspired += (take - inspired) * v.trust[steps]
    if steps:
        burnt = halite[v.ship.cell] + m.s.fuel * (steps - 1) * w.halite_left / w.cells
        if index != NOBODY and w.ships[index].owner == m.me:
            amount *= m.s.taken_by_friend
        elif index != NOBODY:
            amount *= m.s.taken_by_rival
            if steps <= NEAR:
                prize = m.s.hunt * max(collision_value(m, v.ship, &w.ships[index], cell), <float>0)
                for _ in range(steps - 1):
                    prize *= m.s.hunt_reach
    inspired = v.dig_share * (1 + v.bonus * inspired)
    take = amount * inspired
    while dwell < spare and dwell < MOST_DWELL and gained < v.room and (
        dwell == 0 or take > m.s.dwell * pace
    ):
        gained += take
        amount -= amount * v.dig_share
        take = amount * inspired
        dwell += 1
    gained = min(gained, v.room + burnt * v.fare_share)
    rest = max(v.room - gained + (burnt + amount) * v.fare_share, <float>0)
    turns = max(min(rest / pace, spare - dwell), <float>0)  # spent on filling up after this cell
    prize -= rest - turns * pace  # the room that the end of the game leaves empty
    prize -= m.s.target_menace * m.fields[<int>MENACE][cell] * (v.ship.cargo + gained)
    if spare < 0:
        prize -= v.ship.cargo
    return prize / m.wage - (v.travel * steps + dwell + turns + m.s.homeward * home)


cdef void _pick_landmarks(Mind* m) noexcept nogil:
    """The two cells of each block at which an empty ship would do best."""
    cdef const World* w = m.w
    cdef int block = max(4, (max(w.width, w.height) + 15) / 16)
    cdef int top, left, x, y, cell, first, second
    cdef float value, best, next_best
    m.landmark_count = 0
    for top in range((w.height + block - 1) / block):
        for left in range((w.width + block - 1) / block):
            first = second = NOBODY
            best = next_best = WORST
            for y in range(top * block, min(top * block + block, w.height)):
                for x in range(left * block, min(left * block + block, w.width)):
                    cell = y * w.width + x
                    value = m.fields[<int>PACE][cell] * (1 if w.occupant[cell] == NOBODY else 0.9)
                    if value > best:
                        first, best, second, next_best = cell, value, first, best
                    elif value > next_best:
                        second, next_best = cell, value
            m.landmarks[m.landmark_count] = first
            m.landmark_count += first != NOBODY
            if second != NOBODY:
                m.landmarks[m.landmark_count] = second
                m.landmark_count += 1


cdef float _bid_for_targets(Mind* m, Voyage* v) noexcept nogil:
    """Return the best value."""
    cdef const World* w = m.w
    cdef const Ship* ship = v.ship
    cdef int near = min(<int>NEAR, (min(w.width, w.height) - 1) / 2), i, dy, x, row, cell, steps
    cdef float best = WORST, value
    v.room = w.rules.hold - ship.cargo
    v.travel = m.s.travel + m.s.travel_empty * v.room / w.rules.hold
    for dy in range(-near, near + 1):
        row = (ship.y + dy + w.height) % w.height * w.width
        for x in range(ship.x - near + abs(dy), ship.x + near - abs(dy) + 1):
            cell = row + (x + w.width if x < 0 else x - w.width if x >= w.width else x)
            if w.structure[cell] == NOBODY:
                value = _trip_value(m, v, cell, abs(dy) + abs(x - ship.x))
                best = max(best, value)
                bid(&m.targets, cell, value)
    for i in range(m.landmark_count):
        cell = m.landmarks[i]
        steps = distance(w, ship.cell, cell)
        value = v.travel * steps + m.s.homeward * m.fields[<int>FUTURE_HOME][cell]
        if steps > near and -value > best - 10 and w.structure[cell] == NOBODY:
            value = _trip_value(m, v, cell, steps)
            best = max(best, value)
            bid(&m.targets, cell, value)
    return best


cdef bint _is_due_home(const Mind* m, const Ship* ship) noexcept nogil:
    cdef float steps = m.fields[<int>FUTURE_HOME if m.funded else <int>HOME][ship.cell]
    cdef float load = m.s.full - m.s.early_menace * m.fields[<int>MENACE][ship.cell]
    load -= (m.s.early_growing if m.wants_ship else m.s.early_near) / (steps + 1)
    if ship.cargo >= max(load, <float>0.2) * m.w.rules.hold:
        return True
    return ship.cargo > m.w.rules.hold / 50 and m.turns_left - m.recall <= steps


cdef inline bint _leads_to(int start, int end, int side, int sign) noexcept nogil:
    cdef int ahead = (end - start) * sign
    if ahead < 0:
        ahead += side
    return ahead != 0 and 2 * ahead <= side


cdef void _rate_moves(Mind* m, int row, const Ship* ship, float* worth) noexcept nogil:
    """A move is worth the best target that it leads to, less what the others would pay for that."""
    cdef const World* w = m.w
    cdef const Assignment* a = &m.targets
    cdef const Bid* won = &a.bids[a.won[row]]
    cdef int i, cell, move, target = won.column if won.column < w.cells else ship.cell
    cdef float best = won.value - a.columns[won.column].price, value, saved
    cdef float steps = max(distance(w, ship.cell, target), 1)
    cdef float detour = -2 * m.s.travel
    for move in range(MOVES):
        worth[move] = detour
    for i in range(a.first_bid[row], a.first_bid[row + 1] - 1):
        cell = a.bids[i].column
        value = a.bids[i].value - a.columns[cell].price - best - m.s.loyalty * (cell != target)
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
    saved = (haul(w, ship) + <float>dug(w, ship) / w.rules.move_ratio[0]) * m.s.linger
    saved *= (m.s.linger_inspired if ship.inspired else 1) / m.fields[<int>PACE][target]
    worth[<int>STAY] = max(worth[<int>STAY], saved - 1) * m.wage
    for move in range(1, MOVES):
        cell = step_from(w, ship.cell, move)
        if move >= WEST:
            value = gap(ship.x, w.xs[target], w.width) / steps
        else:
            value = gap(ship.y, w.ys[target], w.height) / steps
        worth[move] = (worth[move] + m.s.long_axis * (value - 1)) * m.wage
        if cell != target:
            worth[move] -= m.s.rough_water * w.halite[cell] / w.rules.move_ratio[0]


cdef void send_miners(Mind* m) noexcept nogil:
    """Mark the ships that turn home, rate the others' moves, and update the wage."""
    cdef const World* w = m.w
    cdef Assignment* a = &m.targets
    cdef const Ship* ship
    cdef Trace* trace
    cdef Voyage v
    cdef int i, row, cell
    cdef float best, filling, pace = 0
    v.fare_share, v.dig_share = 1.0 / w.rules.move_ratio[0], 1.0 / w.rules.extract_ratio[0]
    v.bonus, v.trust[0] = w.rules.bonus if w.rules.inspiration else 0, 1
    for i in range(2 * NEAR):
        v.trust[i + 1] = v.trust[i] * m.s.inspiration_fade
    _pick_landmarks(m)
    reset_assignment(a)
    for i in range(w.ship_count):
        ship, trace = &w.ships[i], &m.traces[i]
        if ship.owner != m.me:
            continue
        trace.returning = trace.returning or _is_due_home(m, ship) or a.rows == MOST_MINERS
        if trace.returning or trace.worth[<int>BUILD] > 0:
            continue
        v.ship = ship
        best = _bid_for_targets(m, &v)
        filling = -best - m.s.homeward * m.fields[<int>FUTURE_HOME][ship.cell]
        if 2 * ship.cargo > w.rules.hold and filling * m.wage > m.s.patience * v.room:
            trace.returning, a.bid_count = True, a.first_bid[a.rows]
        else:
            bid(a, w.cells + a.rows, max(best, <float>-1e6) - 4 * MAX_SIDE)  # if all else is taken
            m.miners[end_row(a)] = i
    for row in range(a.rows):
        ship, cell = &w.ships[m.miners[row]], a.bids[a.won[row]].column
        _rate_moves(m, row, ship, m.traces[m.miners[row]].worth)
        pace += m.fields[<int>PACE][cell if cell < w.cells else ship.cell]
    if a.rows:
        m.wage = WAGE_MEMORY * m.wage + (1 - WAGE_MEMORY) * m.s.wage * pace / a.rows
