# When to found a shipyard, where, and from which of ours.

from entrant.engines.core.maths cimport powf
from entrant.engines.kore.defence cimport hold, ready
from entrant.engines.kore.planner_state cimport EXPAND, PlannerState, Route, is_ours
from entrant.engines.kore.projection cimport FIRE, FOE
from entrant.engines.kore.routes cimport find_way, launch
from entrant.engines.kore.world cimport NOBODY, World, distance


cdef extern from *:
    const float DUTY "2.0f"
    const int INFANCY "6"  # turns for which a new shipyard must fend for itself
    const int LEAST_CREW "13"  # they can be told a route with a turn


cdef enum:
    SIGHT = 8  # steps from a site within which kore counts, and within which it is founded


cdef inline bint _is_time(const PlannerState* p) noexcept nogil:
    cdef int i, coming = 0, trailing
    for i in range(p.w.yard_count, p.proj.site_count):
        coming += p.proj.sites[i].side[p.proj.turns] > 0
    trailing = p.their_yards - p.our_yards - coming
    return (
        p.steps_left > p.s.expand_until
        and p.wants_ships
        and coming < 1 + <int>(p.s.expand_at_once * p.our_yards)
        and p.surplus > p.s.expand_surplus - p.s.expand_behind * max(trailing, 0)
        and p.our_ships > p.s.expand_ships + p.s.expand_ships_each * (p.our_yards + coming)
        and (trailing > 0 or p.our_ships - p.w.convert_cost > p.s.expand_lead * p.their_ships)
    )


cdef inline void _rate_sites(PlannerState* p) noexcept nogil:
    """Into ``scratch``: about 1 for a good site, and below 0 for none."""
    cdef const World* w = p.w
    cdef float falls[<int>SIGHT + 1]
    cdef float wealth, best = 1e-6, spread, off
    cdef int cell, other, steps, yard
    for steps in range(SIGHT + 1):
        falls[steps] = powf(p.s.site_reach, steps) if steps else -1  # its own kore is lost
    for cell in range(w.cells):
        p.scratch[cell], wealth = -1, 0
        if not 2 <= p.home_steps[cell] <= SIGHT or p.proj.site_at[cell] != NOBODY:
            continue
        for other in range(w.cells):
            if w.kore[other] > 0:
                steps = distance(w, cell, other)
                if steps <= SIGHT:
                    off = p.s.site_new if p.home_steps[other] <= steps else 0
                    wealth += w.kore[other] * falls[steps] * (1 - off)
        p.scratch[cell], best = max(wealth, <float>0), max(best, wealth)
    for cell in range(w.cells):
        if p.scratch[cell] < 0:
            p.scratch[cell] = -1e6
            continue
        spread, off = 0, p.home_steps[cell] - p.s.site_gap
        for yard in range(p.plan_count):
            spread += distance(w, cell, w.yards[yard].cell) if is_ours(p, yard) else 0
        p.scratch[cell] = (
            p.scratch[cell] / best
            - p.s.site_gap_cost * off * off
            - p.s.site_rival * max(12 - p.rival_steps[cell], 0)
            - p.s.site_cohesion * spread / p.our_yards
        )


cdef inline void expand(PlannerState* p) noexcept nogil:
    cdef const World* w = p.w
    cdef int crew = max(w.convert_cost, LEAST_CREW), yard, wait, cell, steps, ships, turn
    cdef int best_yard = NOBODY, best_wait = 0, best_ships = 0
    cdef float value, best = -1e5, danger
    cdef bint rated = False
    cdef Route route, best_route
    if not _is_time(p):
        return
    for yard in range(p.plan_count):
        wait, ships = 0, 0
        while is_ours(p, yard) and wait <= min(<int>p.s.expand_wait, p.proj.turns):
            ships = ready(p, yard, wait)
            ships += <int>p.proj.sites[yard].spawned[wait] if ships else 0
            if ships >= crew:
                break
            wait += 1
        if ships < crew:
            continue
        if not rated:
            _rate_sites(p)
            rated = True
        ships = crew + <int>(p.s.expand_crew * (ships - crew))
        for cell in range(w.cells):
            steps = distance(w, w.yards[yard].cell, cell)
            if steps > SIGHT or steps + 1 > p.proj.turns or p.scratch[cell] < -1e5:
                continue
            turn = min(steps + wait + INFANCY, p.proj.turns)
            danger = p.threat[turn * w.cells + cell] - (ships - w.convert_cost)
            value = p.scratch[cell] - 0.03 * (steps + wait)
            value -= p.s.site_danger * p.frontier[cell] * max(danger, <float>0) / 100
            if value <= best or p.proj.flags[(steps + 1) * w.cells + cell] & (FOE | FIRE):
                continue
            if find_way(p, w.yards[yard].cell, cell, wait, ships, True, &route):
                best, best_yard, best_wait, best_ships = value, yard, wait, ships
                best_route = route
    if best_yard != NOBODY and best_wait:
        hold(p, best_yard, best_wait, crew)
    elif best_yard != NOBODY:
        p.plans[best_yard].duty = launch(EXPAND, &best_route, best_ships, DUTY, 0)
