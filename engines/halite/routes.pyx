"""The cheapest ways home, in time, fares and risk, and the last call at the end of the game."""

from libc.math cimport INFINITY

from entrant.engines.halite.mind cimport HALITE, HOME, MENACE, PACE, ROUTE, SCRATCH, Trace, clamp
from entrant.engines.halite.world cimport MOVES, STAY, Ship, World, fare, haul, step_from


cdef float _welcome(const Mind* m, int cell) noexcept nogil:
    """A structure is better if the next trip can start in rich water."""
    cdef float pace = 0
    cdef int move
    if m.turns_left < 50:
        return 0
    for move in range(1, MOVES):
        pace += m.fields[<int>PACE][step_from(m.w, step_from(m.w, cell, move), move)]
    return m.s.route_pace * min(pace / (MOVES - 1) * m.s.wage, 2 * m.wage)


cdef void _chart(Mind* m) noexcept nogil:
    """Relax outward from every structure until nothing improves."""
    cdef const World* w = m.w
    cdef float* route = m.fields[<int>ROUTE]
    cdef float* queued = m.fields[<int>SCRATCH]
    cdef float turn = m.s.haste * m.wage, risk = m.s.route_menace * w.rules.hold, cost
    cdef float fare_share = 1.0 / w.rules.move_ratio[0]
    cdef int cell, other, move, head = 0, count = 0, tail
    for cell in range(w.cells):
        route[cell], queued[cell] = INFINITY, False
        if w.structure[cell] == m.me or (cell == m.site and m.funded):
            route[cell], queued[cell], m.queue[count] = -_welcome(m, cell), True, cell
            count += 1
    while count:
        cell = m.queue[head]
        head, count, queued[cell] = head + 1 if head + 1 < w.cells else 0, count - 1, False
        for move in range(1, MOVES):
            other = step_from(w, cell, move)
            cost = route[cell] + turn + fare_share * m.fields[<int>HALITE][other]
            cost += risk * m.fields[<int>MENACE][other]
            if cost < route[other] and w.structure[other] != m.me:
                route[other] = cost
                if not queued[other]:
                    tail = head + count
                    m.queue[tail if tail < w.cells else tail - w.cells] = other
                    count, queued[other] = count + 1, True


cdef void send_home(Mind* m) noexcept nogil:
    cdef const World* w = m.w
    cdef const float* route = m.fields[<int>ROUTE]
    cdef const Ship* ship
    cdef Trace* trace
    cdef int i, move, cell
    cdef float best, spare, pull
    _chart(m)
    for i in range(w.ship_count):
        ship, trace = &w.ships[i], &m.traces[i]
        if ship.owner != m.me:
            continue
        if trace.returning:
            best = INFINITY
            for move in range(1, MOVES):
                best = min(best, route[step_from(w, ship.cell, move)])
            for move in range(1, MOVES):
                trace.worth[move] = best - route[step_from(w, ship.cell, move)]
            pull = haul(w, ship) + <float>fare(w, ship) / w.rules.extract_ratio[0]
            pull -= m.s.haste * m.wage
            pull -= m.s.route_menace * ship.cargo * m.fields[<int>MENACE][ship.cell]
            trace.worth[<int>STAY] = m.wage if ship.cell == m.site and m.funded else pull
        for move in range(MOVES):  # the chance of missing the end grows as the slack runs out
            cell = step_from(w, ship.cell, move)
            spare = m.turns_left - 1 - m.fields[<int>HOME][cell]
            pull = 1 if spare < 0 else 0.5 * clamp(1 - spare / (m.recall + 1), 0, 1) ** 2
            if w.structure[cell] != m.me:
                trace.worth[move] -= pull * ship.cargo
