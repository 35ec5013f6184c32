"""When to found a shipyard, where, and from which of ours."""

from libc.math cimport powf

from entrant.engines.kore.defence cimport hold, ready
from entrant.engines.kore.mind cimport EXPAND, Route, is_ours
from entrant.engines.kore.outlook cimport FIRE, FOE
from entrant.engines.kore.routes cimport find_way, launch
from entrant.engines.kore.world cimport NOBODY, World, distance

cdef enum:
    SIGHT = 8  # steps from a site within which kore counts, and within which it is founded

cdef float DUTY = 2
cdef int INFANCY = 6  # turns for which a new shipyard must fend for itself
cdef int LEAST_CREW = 13  # they can be told a route with a turn


cdef bint _is_time(const Mind* m) noexcept nogil:
    cdef int i, coming = 0, trailing
    for i in range(m.w.yard_count, m.o.site_count):
        coming += m.o.sites[i].side[m.o.turns] > 0
    trailing = m.their_yards - m.our_yards - coming
    return (
        m.steps_left > m.s.expand_until
        and m.wants_ships
        and coming < 1 + <int>(m.s.expand_at_once * m.our_yards)
        and m.surplus > m.s.expand_surplus - m.s.expand_behind * max(trailing, 0)
        and m.our_ships > m.s.expand_ships + m.s.expand_ships_each * (m.our_yards + coming)
        and (trailing > 0 or m.our_ships - m.w.convert_cost > m.s.expand_lead * m.their_ships)
    )


cdef void _rate_sites(Mind* m) noexcept nogil:
    """Into ``scratch``: about 1 for a good site, and below 0 for none."""
    cdef const World* w = m.w
    cdef float falls[<int>SIGHT + 1]
    cdef float wealth, best = 1e-6, spread, off
    cdef int cell, other, steps, post
    for steps in range(SIGHT + 1):
        falls[steps] = powf(m.s.site_reach, steps) if steps else -1  # its own kore is lost
    for cell in range(w.cells):
        m.scratch[cell], wealth = -1, 0
        if not 2 <= m.home_steps[cell] <= SIGHT or m.o.site_at[cell] != NOBODY:
            continue
        for other in range(w.cells):
            if w.kore[other] > 0:
                steps = distance(w, cell, other)
                if steps <= SIGHT:
                    off = m.s.site_new if m.home_steps[other] <= steps else 0
                    wealth += w.kore[other] * falls[steps] * (1 - off)
        m.scratch[cell], best = max(wealth, <float>0), max(best, wealth)
    for cell in range(w.cells):
        if m.scratch[cell] < 0:
            m.scratch[cell] = -1e6
            continue
        spread, off = 0, m.home_steps[cell] - m.s.site_gap
        for post in range(m.post_count):
            spread += distance(w, cell, w.yards[post].cell) if is_ours(m, post) else 0
        m.scratch[cell] = (
            m.scratch[cell] / best
            - m.s.site_gap_cost * off * off
            - m.s.site_rival * max(12 - m.rival_steps[cell], 0)
            - m.s.site_cohesion * spread / m.our_yards
        )


cdef void expand(Mind* m) noexcept nogil:
    cdef const World* w = m.w
    cdef int crew = max(w.convert_cost, LEAST_CREW), post, wait, cell, steps, ships, turn
    cdef int best_post = NOBODY, best_wait = 0, best_ships = 0
    cdef float value, best = -1e5, danger
    cdef bint rated = False
    cdef Route route, best_route
    if not _is_time(m):
        return
    for post in range(m.post_count):
        wait, ships = 0, 0
        while is_ours(m, post) and wait <= min(<int>m.s.expand_wait, m.o.turns):
            ships = ready(m, post, wait)
            ships += <int>m.o.sites[post].spawned[wait] if ships else 0
            if ships >= crew:
                break
            wait += 1
        if ships < crew:
            continue
        if not rated:
            _rate_sites(m)
            rated = True
        ships = crew + <int>(m.s.expand_crew * (ships - crew))
        for cell in range(w.cells):
            steps = distance(w, w.yards[post].cell, cell)
            if steps > SIGHT or steps + 1 > m.o.turns or m.scratch[cell] < -1e5:
                continue
            turn = min(steps + wait + INFANCY, m.o.turns)
            danger = m.threat[turn * w.cells + cell] - (ships - w.convert_cost)
            value = m.scratch[cell] - 0.03 * (steps + wait)
            value -= m.s.site_danger * m.frontier[cell] * max(danger, <float>0) / 100
            if value <= best or m.o.flags[(steps + 1) * w.cells + cell] & (FOE | FIRE):
                continue
            if find_way(m, w.yards[post].cell, cell, wait, ships, True, &route):
                best, best_post, best_wait, best_ships = value, post, wait, ships
                best_route = route
    if best_post != NOBODY and best_wait:
        hold(m, best_post, best_wait, crew)
    elif best_post != NOBODY:
        m.posts[best_post].duty = launch(EXPAND, &best_route, best_ships, DUTY, 0)
