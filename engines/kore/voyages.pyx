"""Tries every route of up to three free legs, closed by a shortest way to one of our shipyards."""

from libc.math cimport powf

from entrant.engines.kore.mind cimport FAR, is_ours
from entrant.engines.kore.outlook cimport ALLY, FOE, OUR_YARD, THEIR_YARD
from entrant.engines.kore.routes cimport Bearing, add_leg, bearing, route_chars
from entrant.engines.kore.world cimport (
    HEADINGS, NOBODY, World, distance, mining_rate, plan_limit, spawn_limit, step_from,
)

cdef int FEW_YARDS = 4  # with more, two free legs reach enough
cdef int FIRST_LEGS = 10  # steps within which a third free leg must end
cdef int SUPPLY_STEPS = 12


cdef struct Search:
    Mind* m
    Voyages* found
    int post
    int needy  # the nearby post that most lacks ships, or NOBODY
    int free_legs
    int chars
    int ships  # at home now
    float rate


cdef inline void _enter(const Mind* m, Log* log, int at) noexcept nogil:
    cdef float kore = m.o.kore[at] * m.weight[log.cell], threat = m.threat[at], risk, partner
    if m.visits[log.cell]:
        log.again += kore
    else:
        log.fresh += kore
    if threat > 2:
        risk = (log.fresh + log.again) * m.frontier[log.cell]
        if risk > log.exposed:
            log.exposed, log.menace = risk, threat
        if m.o.neighbours[at]:
            partner = min(<float>m.o.neighbours[at], threat)
            if partner * m.frontier[log.cell] > log.sandwiched:
                log.sandwiched, log.partner = partner * m.frontier[log.cell], partner


cdef float _welcome(const Search* s, int site, int turn) noexcept nogil:
    """0 if it is lost soon after."""
    cdef const Mind* m = s.m
    cdef float need = 1, younger = 1
    if m.o.sites[site].side[min(turn + 2, m.o.turns)] <= 0:
        return 0
    if site == s.post:
        return m.s.stay_home
    if site < m.post_count and is_ours(m, site):
        need = m.posts[site].need
        younger -= <float>spawn_limit(m.w.yards[site].age) / spawn_limit(m.w.yards[s.post].age)
    return max(
        1 + m.s.supply * (need - m.posts[s.post].need) + m.s.supply_young * younger, <float>0.1
    )


cdef inline void _keep(Search* s, const Log* log, const Route* route, int site) noexcept nogil:
    cdef const Mind* m = s.m
    cdef int chars = route_chars(route, False)
    cdef float key = log.fresh + (1 - s.rate) * log.again, welcome
    cdef Voyage* kept
    if chars > s.chars or site == NOBODY:
        return
    kept = &s.found.mining[site != s.post][log.turn][chars]
    key -= min(m.s.cargo_risk * log.exposed, <float>0.95 * key) * (log.menace >= s.ships / 2)
    key /= 1 + m.s.sandwich_risk * log.sandwiched * 0.1
    if site == s.post and key * m.s.stay_home <= kept.key:
        return
    welcome = _welcome(s, site, log.turn)
    if key * welcome > kept.key:
        kept.key, kept.welcome, kept.log, kept.route = key * welcome, welcome, log[0], route[0]


cdef inline bint _close(
    const Search* s, Log* log, Route* route, const Bearing* way, int first, int blocking
) noexcept nogil:
    """Fly the two legs, and say whether they end at a shipyard of ours with nothing in the way."""
    cdef const Mind* m = s.m
    cdef int last = log.turn + way.steps[0] + way.steps[1], leg, at, heading, steps
    for leg in range(2):
        heading, steps = way.headings[leg ^ first], way.steps[leg ^ first]
        for _ in range(steps):
            log.cell, log.turn = step_from(m.w, log.cell, heading), log.turn + 1
            at = log.turn * m.w.cells + log.cell
            if log.turn == last:
                add_leg(route, heading, steps)
                return m.o.flags[at] & OUR_YARD
            if m.o.flags[at] & blocking:
                return False
            _enter(m, log, at)
        add_leg(route, heading, steps)
    return False


cdef void _head_for(Search* s, const Log* log, const Route* route, int site) noexcept nogil:
    cdef Bearing way = bearing(s.m.w, log.cell, s.m.o.sites[site].cell)
    cdef int first
    cdef Log end
    cdef Route whole
    if log.turn + way.steps[0] + way.steps[1] > s.found.longest:
        return
    for first in range(2):
        if way.steps[first] and way.headings[first] != route.headings[route.legs - 1]:
            end, whole = log[0], route[0]
            if _close(s, &end, &whole, &way, first, 0xFF):
                _keep(s, &end, &whole, site)


cdef void _keep_raid(
    Search* s, const Log* log, const Route* route, int ships, float gain
) noexcept nogil:
    cdef const Mind* m = s.m
    cdef Voyage* worst = &s.found.raids[0]
    cdef int i, first, site = m.home[log.cell]
    cdef Bearing way
    cdef Log end
    cdef Route whole
    cdef float key
    for i in range(RAIDS_KEPT):
        if s.found.raids[i].key < worst.key:
            worst = &s.found.raids[i]
    if site == NOBODY or log.turn + m.home_steps[log.cell] > m.o.turns:
        return
    key = gain * powf(0.9, log.turn + m.home_steps[log.cell])
    way = bearing(m.w, log.cell, m.o.sites[site].cell)
    for first in range(2 if key > worst.key else 0):
        end, whole = log[0], route[0]
        if way.steps[first] and _close(s, &end, &whole, &way, first, ALLY | OUR_YARD | THEIR_YARD):
            i = ships
            while i <= s.ships and plan_limit(i) < route_chars(&whole, False):
                i += 1 + i / 8
            if i <= s.ships:
                worst.key, worst.ships, worst.log, worst.route = key, i, log[0], whole
                return


cdef void _weigh_raid(Search* s, const Log* log, const Route* route) noexcept nogil:
    """The fleet has just met rivals: on its cell, beside it, or both."""
    cdef const Mind* m = s.m
    cdef int layer = log.turn * m.w.cells, at = layer + log.cell, heading, ships
    cdef int rammed = 0, beside = 0, largest = 0, second = 0
    cdef float loot = 0
    if m.o.flags[at] & FOE:
        rammed, loot = m.o.foes[at], 2 * m.o.loot[at]
    for heading in range(HEADINGS):
        at = layer + step_from(m.w, log.cell, heading)
        if m.o.flags[at] & FOE and not m.o.flags[at] & (OUR_YARD | THEIR_YARD):
            ships = m.o.foes[at]
            second, largest = max(second, min(largest, ships)), max(largest, ships)
            beside, loot = beside + ships, loot + 1.5 * m.o.loot[at]
    if rammed + beside < s.ships:
        ships = min(<int>((rammed + beside) * m.s.raid_margin) + 1, s.ships)
        _keep_raid(s, log, route, ships, loot + m.s.trade * m.lead * (rammed + beside))
    if second and not rammed:  # a sacrifice hits each of them with its full size
        ships = min(second, s.ships)
        _keep_raid(s, log, route, ships, ships * m.w.spawn_cost + loot / 4)


cdef void _branch(Search* s, const Log* start, const Route* before) noexcept nogil:
    cdef Mind* m = s.m
    cdef const World* w = m.w
    cdef int heading, at, flags, steps, site, cell
    cdef int turning = FAR if before.legs < 2 else FIRST_LEGS
    cdef Log log
    cdef Route route
    for heading in range(HEADINGS):
        if before.legs and (heading ^ before.headings[before.legs - 1]) & 1 == 0:
            continue
        log, route, steps = start[0], before[0], 0
        while log.turn < min(s.found.longest, turning) and steps < w.size:
            log.cell, log.turn = step_from(w, log.cell, heading), log.turn + 1
            add_leg(&route, heading, 1)
            at = log.turn * w.cells + log.cell
            flags = m.o.flags[at]
            if flags & OUR_YARD:
                _keep(s, &log, &route, m.o.site_at[log.cell])
            elif flags and not flags & (ALLY | THEIR_YARD) and log.turn <= m.s.raid_reach:
                _weigh_raid(s, &log, &route)
            if flags or log.turn + m.home_steps[log.cell] > s.found.longest:
                break
            _enter(m, &log, at)
            m.visits[log.cell] += 1
            steps += 1
            if route_chars(&route, True) > s.chars:
                continue
            site = m.home[log.cell]
            _head_for(s, &log, &route, s.post)
            if site != s.post:
                _head_for(s, &log, &route, site)
            if s.needy != NOBODY and s.needy != site:
                _head_for(s, &log, &route, s.needy)
            if route.legs < s.free_legs:
                _branch(s, &log, &route)
        cell = start.cell
        for _ in range(steps):
            cell = step_from(w, cell, heading)
            m.visits[cell] -= 1


cdef int _neediest(const Mind* m, int post) noexcept nogil:
    cdef int other, steps, best = NOBODY
    cdef float most = m.posts[post].need, need
    for other in range(m.post_count):
        steps = distance(m.w, m.o.sites[post].cell, m.o.sites[other].cell)
        if other != post and is_ours(m, other) and steps <= SUPPLY_STEPS:
            need = m.posts[other].need - 0.02 * steps
            if need > most:
                best, most = other, need
    return best


cdef void explore(Mind* m, int post, int most_ships, Voyages* found) noexcept nogil:
    cdef Search s = Search(
        m, found, post, _neediest(m, post), 3 if m.our_yards <= FEW_YARDS else 2,
        min(plan_limit(most_ships), <int>MOST_CHARS), m.posts[post].free[1],
        mining_rate(most_ships),
    )
    cdef Log log = Log(m.o.sites[post].cell, 0, 0, 0, 0, 0, 0, 0)
    cdef Route route
    cdef int away, length, chars
    found.longest = <int>max(m.s.longest - m.s.longest_yards * (m.our_yards - 1), <float>8)
    found.longest = min(found.longest, min(<int>LONGEST, m.o.turns))
    for away in range(2):
        for length in range(found.longest + 1):
            for chars in range(MOST_CHARS + 1):
                found.mining[away][length][chars].key = 0
    for away in range(RAIDS_KEPT):
        found.raids[away].key = 0
    route.legs = route.length = 0
    _branch(&s, &log, &route)
