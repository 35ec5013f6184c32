# The cheapest ways home, in time, fares and risk, and the last call at the end of the game.

from libc.math cimport INFINITY

from entrant.engines.halite.planner_state cimport (
    COLLISION_RISK, HALITE, HOME, PACE, ROUTE, SCRATCH, PlannerState, Trace, clamp,
)
from entrant.engines.halite.world cimport MOVES, STAY, Ship, World, fare, haul, step_from


cdef inline float _welcome(const PlannerState* p, int cell) noexcept nogil:
    """A structure is better if the next trip can start in rich water."""
    cdef float pace = 0
    cdef int move
    if p.turns_left < 50:
        return 0
    for move in range(1, MOVES):
        pace += p.fields[<int>PACE][step_from(p.w, step_from(p.w, cell, move), move)]
    return p.s.route_pace * min(pace / (MOVES - 1) * p.s.wage, 2 * p.turn_value)


cdef inline void _chart(PlannerState* p) noexcept nogil:
    """Find the cheapest ways by Bellman-Ford with a queue, outward from every structure."""
    cdef const World* w = p.w
    cdef float* route = p.fields[<int>ROUTE]
    cdef float* queued = p.fields[<int>SCRATCH]
    cdef float turn = p.s.haste * p.turn_value, risk = p.s.route_menace * w.rules.hold, cost
    cdef float fare_share = 1.0 / w.rules.move_ratio[0]
    cdef int cell, other, move, head = 0, count = 0, tail
    for cell in range(w.cells):
        route[cell], queued[cell] = INFINITY, False
        if w.structure[cell] == p.me or (cell == p.site and p.funded):
            route[cell], queued[cell], p.queue[count] = -_welcome(p, cell), True, cell
            count += 1
    while count:
        cell = p.queue[head]
        head, count, queued[cell] = head + 1 if head + 1 < w.cells else 0, count - 1, False
        for move in range(1, MOVES):
            other = step_from(w, cell, move)
            cost = route[cell] + turn + fare_share * p.fields[<int>HALITE][other]
            cost += risk * p.fields[<int>COLLISION_RISK][other]
            if cost < route[other] and w.structure[other] != p.me:
                route[other] = cost
                if not queued[other]:
                    tail = head + count
                    p.queue[tail if tail < w.cells else tail - w.cells] = other
                    count, queued[other] = count + 1, True


cdef inline void send_home(PlannerState* p) noexcept nogil:
    cdef const World* w = p.w
    cdef const float* route = p.fields[<int>ROUTE]
    cdef const Ship* ship
    cdef Trace* trace
    cdef int i, move, cell
    cdef float best, spare, pull
    _chart(p)
    for i in range(w.ship_count):
        ship, trace = &w.ships[i], &p.traces[i]
        if ship.owner != p.me:
            continue
        if trace.returning:
            best = INFINITY
            for move in range(1, MOVES):
                best = min(best, route[step_from(w, ship.cell, move)])
            for move in range(1, MOVES):
                trace.worth[move] = best - route[step_from(w, ship.cell, move)]
            pull = haul(w, ship) + <float>fare(w, ship) / w.rules.extract_ratio[0]
            pull -= p.s.haste * p.turn_value
            pull -= p.s.route_menace * ship.cargo * p.fields[<int>COLLISION_RISK][ship.cell]
            trace.worth[<int>STAY] = p.turn_value if ship.cell == p.site and p.funded else pull
        for move in range(MOVES):  # the chance of missing the end grows as the slack runs out
            cell = step_from(w, ship.cell, move)
            spare = p.turns_left - 1 - p.fields[<int>HOME][cell]
            pull = 1 if spare < 0 else 0.5 * clamp(1 - spare / (p.recall + 1), 0, 1) ** 2
            if w.structure[cell] != p.me:
                trace.worth[move] -= pull * ship.cargo
