# The route search tries every route of up to three free legs, depth first, and closes each by a
# shortest way to one of our shipyards.

from entrant.engines.core.maths cimport powf
from entrant.engines.kore.planner_state cimport FAR, PlannerState, Route, is_ours
from entrant.engines.kore.projection cimport ALLY, FOE, OUR_YARD, THEIR_YARD
from entrant.engines.kore.routes cimport Bearing, add_leg, bearing, route_chars
from entrant.engines.kore.world cimport (
    HEADINGS, NOBODY, World, distance, mining_rate, plan_limit, spawn_limit, step_from,
)


cdef extern from *:
    const int FEW_YARDS "4"  # with more, two free legs reach enough
    const int FIRST_LEGS "10"  # steps within which a third free leg must end
    const int SUPPLY_STEPS "12"
    const float MAX_CARGO_RISK "0.95f"  # the share of its kore that danger can take off a trip
    const double RAID_DISCOUNT "0.9"  # for each step
    const double SUPPLY_COST "0.02"  # in need, for each step


cdef enum:
    LONGEST = 31
    MAX_CHARS = 10
    RAIDS_KEPT = 3


# What a fleet has met so far. Kore is summed as it lies in the cells, by its weight.
cdef struct Log:
    int cell
    int turn
    float fresh
    float again  # on cells that it has crossed before
    float exposed  # the most kore that it carries into danger, times that cell's frontier
    float threat  # the fleet that could meet it there
    float sandwiched  # the most ships at risk beside another fleet of ours, likewise
    float partner


cdef struct Trip:
    float key  # 0 if there is none
    float welcome  # a factor for where it ends
    int ships  # for a raid
    Log log
    Route route


# The best mining trip of each kind, and the most promising raids.
cdef struct BestTrips:
    Trip mining[2][<int>LONGEST + 1][<int>MAX_CHARS + 1]  # by: ends elsewhere, steps, characters
    Trip raids[<int>RAIDS_KEPT]
    int longest


cdef struct Search:
    PlannerState* p
    BestTrips* found
    int yard
    int needy  # the nearby yard that most lacks ships, or NOBODY
    int free_legs
    int chars
    int ships  # at home now
    float rate


cdef inline void _enter(const PlannerState* p, Log* log, int at) noexcept nogil:
    cdef float kore = p.proj.kore[at] * p.weight[log.cell], threat = p.threat[at], risk, partner
    if p.visits[log.cell]:
        log.again += kore
    else:
        log.fresh += kore
    if threat > 2:
        risk = (log.fresh + log.again) * p.frontier[log.cell]
        if risk > log.exposed:
            log.exposed, log.threat = risk, threat
        if p.proj.neighbours[at]:
            partner = min(<float>p.proj.neighbours[at], threat)
            if partner * p.frontier[log.cell] > log.sandwiched:
                log.sandwiched, log.partner = partner * p.frontier[log.cell], partner


cdef inline float _welcome(const Search* s, int site, int turn) noexcept nogil:
    """0 if it is lost soon after."""
    cdef const PlannerState* p = s.p
    cdef float need = 1, younger = 1
    if p.proj.sites[site].side[min(turn + 2, p.proj.turns)] <= 0:
        return 0
    if site == s.yard:
        return p.s.stay_home
    if site < p.plan_count and is_ours(p, site):
        need = p.plans[site].need
        younger -= <float>spawn_limit(p.w.yards[site].age) / spawn_limit(p.w.yards[s.yard].age)
    return max(
        1 + p.s.supply * (need - p.plans[s.yard].need) + p.s.supply_young * younger, <float>0.1
    )


cdef extern from *:
    """
    #ifdef __GNUC__
    #define ENTRANT_INLINED_VOID __attribute__((always_inline)) void
    #else
    #define ENTRANT_INLINED_VOID void
    #endif
    """
    ctypedef void inlined_void "ENTRANT_INLINED_VOID"


# GCC would leave this as a call, which slows the planner by 8%.
cdef inline inlined_void _keep(
    Search* s, const Log* log, const Route* route, int site
) noexcept nogil:
    cdef const PlannerState* p = s.p
    cdef int chars = route_chars(route, False)
    cdef float key = log.fresh + (1 - s.rate) * log.again, welcome
    cdef Trip* kept
    if chars > s.chars or site == NOBODY:
        return
    kept = &s.found.mining[site != s.yard][log.turn][chars]
    key -= min(p.s.cargo_risk * log.exposed, MAX_CARGO_RISK * key) * (log.threat >= s.ships / 2)
    key /= 1 + p.s.sandwich_risk * log.sandwiched * 0.1
    if site == s.yard and key * p.s.stay_home <= kept.key:
        return
    welcome = _welcome(s, site, log.turn)
    if key * welcome > kept.key:
        kept.key, kept.welcome, kept.log, kept.route = key * welcome, welcome, log[0], route[0]


cdef inline bint _close(
    const Search* s, Log* log, Route* route, const Bearing* way, int first, int blocking
) noexcept nogil:
    """Fly the two legs, and say whether they end at a shipyard of ours with nothing in the way."""
    cdef const PlannerState* p = s.p
    cdef int last = log.turn + way.steps[0] + way.steps[1], leg, at, heading, steps
    for leg in range(2):
        heading, steps = way.headings[leg ^ first], way.steps[leg ^ first]
        for _ in range(steps):
            log.cell, log.turn = step_from(p.w, log.cell, heading), log.turn + 1
            at = log.turn * p.w.cells + log.cell
            if log.turn == last:
                add_leg(route, heading, steps)
                return p.proj.flags[at] & OUR_YARD
            if p.proj.flags[at] & blocking:
                return False
            _enter(p, log, at)
        add_leg(route, heading, steps)
    return False


cdef inline void _head_for(Search* s, const Log* log, const Route* route, int site) noexcept nogil:
    cdef Bearing way = bearing(s.p.w, log.cell, s.p.proj.sites[site].cell)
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


cdef inline void _keep_raid(
    Search* s, const Log* log, const Route* route, int ships, float gain
) noexcept nogil:
    cdef const PlannerState* p = s.p
    cdef Trip* worst = &s.found.raids[0]
    cdef int i, first, site = p.home[log.cell]
    cdef Bearing way
    cdef Log end
    cdef Route whole
    cdef float key
    for i in range(RAIDS_KEPT):
        if s.found.raids[i].key < worst.key:
            worst = &s.found.raids[i]
    if site == NOBODY or log.turn + p.home_steps[log.cell] > p.proj.turns:
        return
    key = gain * powf(RAID_DISCOUNT, log.turn + p.home_steps[log.cell])
    way = bearing(p.w, log.cell, p.proj.sites[site].cell)
    for first in range(2 if key > worst.key else 0):
        end, whole = log[0], route[0]
        if way.steps[first] and _close(s, &end, &whole, &way, first, ALLY | OUR_YARD | THEIR_YARD):
            i = ships
            while i <= s.ships and plan_limit(i) < route_chars(&whole, False):
                i += 1 + i / 8
            if i <= s.ships:
                worst.key, worst.ships, worst.log, worst.route = key, i, log[0], whole
                return


cdef inline void _weigh_raid(Search* s, const Log* log, const Route* route) noexcept nogil:
    """The fleet has just met rivals: on its cell, beside it, or both."""
    cdef const PlannerState* p = s.p
    cdef int layer = log.turn * p.w.cells, at = layer + log.cell, heading, ships
    cdef int rammed = 0, beside = 0, largest = 0, second = 0
    cdef float loot = 0
    if p.proj.flags[at] & FOE:
        rammed, loot = p.proj.foes[at], 2 * p.proj.loot[at]
    for heading in range(HEADINGS):
        at = layer + step_from(p.w, log.cell, heading)
        if p.proj.flags[at] & FOE and not p.proj.flags[at] & (OUR_YARD | THEIR_YARD):
            ships = p.proj.foes[at]
            second, largest = max(second, min(largest, ships)), max(largest, ships)
            beside, loot = beside + ships, loot + 1.5 * p.proj.loot[at]
    if rammed + beside < s.ships:
        ships = min(<int>((rammed + beside) * p.s.raid_margin) + 1, s.ships)
        _keep_raid(s, log, route, ships, loot + p.s.trade * p.lead * (rammed + beside))
    if second and not rammed:  # a sacrifice hits each of them with its full size
        ships = min(second, s.ships)
        _keep_raid(s, log, route, ships, ships * p.w.spawn_cost + loot / 4)


cdef inline void _branch(Search* s, const Log* start, const Route* before) noexcept nogil:
    cdef PlannerState* p = s.p
    cdef const World* w = p.w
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
            flags = p.proj.flags[at]
            if flags & OUR_YARD:
                _keep(s, &log, &route, p.proj.site_at[log.cell])
            elif flags and not flags & (ALLY | THEIR_YARD) and log.turn <= p.s.raid_reach:
                _weigh_raid(s, &log, &route)
            if flags or log.turn + p.home_steps[log.cell] > s.found.longest:
                break
            _enter(p, &log, at)
            p.visits[log.cell] += 1
            steps += 1
            if route_chars(&route, True) > s.chars:
                continue
            site = p.home[log.cell]
            _head_for(s, &log, &route, s.yard)
            if site != s.yard:
                _head_for(s, &log, &route, site)
            if s.needy != NOBODY and s.needy != site:
                _head_for(s, &log, &route, s.needy)
            if route.legs < s.free_legs:
                _branch(s, &log, &route)
        cell = start.cell
        for _ in range(steps):
            cell = step_from(w, cell, heading)
            p.visits[cell] -= 1


cdef inline int _neediest(const PlannerState* p, int yard) noexcept nogil:
    cdef int other, steps, best = NOBODY
    cdef float most = p.plans[yard].need, need
    for other in range(p.plan_count):
        steps = distance(p.w, p.proj.sites[yard].cell, p.proj.sites[other].cell)
        if other != yard and is_ours(p, other) and steps <= SUPPLY_STEPS:
            need = p.plans[other].need - SUPPLY_COST * steps
            if need > most:
                best, most = other, need
    return best


cdef inline void search_routes(
    PlannerState* p, int yard, int most_ships, BestTrips* found
) noexcept nogil:
    cdef Search s = Search(
        p, found, yard, _neediest(p, yard), 3 if p.our_yards <= FEW_YARDS else 2,
        min(plan_limit(most_ships), <int>MAX_CHARS), p.plans[yard].free[1],
        mining_rate(most_ships),
    )
    cdef Log log = Log(p.proj.sites[yard].cell, 0, 0, 0, 0, 0, 0, 0)
    cdef Route route
    cdef int away, length, chars
    found.longest = <int>max(p.s.longest - p.s.longest_yards * (p.our_yards - 1), <float>8)
    found.longest = min(found.longest, min(<int>LONGEST, p.proj.turns))
    for away in range(2):
        for length in range(found.longest + 1):
            for chars in range(MAX_CHARS + 1):
                found.mining[away][length][chars].key = 0
    for away in range(RAIDS_KEPT):
        found.raids[away].key = 0
    route.legs = route.length = 0
    _branch(&s, &log, &route)
