# Keeps shipyards that the projection would lose: by spawning there, and by sending help.

from entrant.engines.kore.planner_state cimport (
    BUILD_SHIPS, FAR, REINFORCE, WAIT, PlannerState, Route, ShipyardPlan, is_ours,
)
from entrant.engines.kore.projection cimport HORIZON, Site
from entrant.engines.kore.routes cimport find_way, launch
from entrant.engines.kore.world cimport NOBODY, distance


cdef extern from *:
    const float DUTY "4.0f"
    const int LEAST_FLEET "5"  # it can be told a route with a turn


cdef inline int ready(const PlannerState* p, int yard, int turn) noexcept nogil:
    """The ships that one of our shipyards could send away for good on that turn."""
    cdef const Site* site = &p.proj.sites[yard]
    cdef int later, ships = site.ships[turn]
    if p.plans[yard].duty.job != WAIT:
        return 0
    for later in range(turn, p.proj.turns + 1):
        if site.side[later] <= 0:
            return 0
        ships = min(ships, site.ships[later] - p.plans[yard].held[later])
    return max(ships, 0)


cdef inline int able(
    const PlannerState* p, int yard, int target, int wait, int ships
) noexcept nogil:
    """The ships, if they would find a way to that site; else 0."""
    cdef Route route
    if find_way(p, p.proj.sites[yard].cell, p.proj.sites[target].cell, wait, ships, False, &route):
        return ships
    return 0


cdef inline void hold(PlannerState* p, int yard, int turn, int ships) noexcept nogil:
    """Make sure that so many more are at home on that turn."""
    cdef ShipyardPlan* plan = &p.plans[yard]
    cdef int later, spare = max(p.proj.sites[yard].ships[turn] - plan.held[turn] - ships, 0)
    for later in range(turn, HORIZON + 1):
        plan.held[later], plan.free[later] = plan.held[later] + ships, min(plan.free[later], spare)


cdef inline int _next_helper(const PlannerState* p, int target, int turn, int after) noexcept nogil:
    """Our shipyards that are in time, by distance and then index, as ``steps * FAR + index``."""
    cdef int yard, key, best = NOBODY
    for yard in range(p.plan_count):
        key = distance(p.w, p.proj.sites[yard].cell, p.proj.sites[target].cell) * FAR + yard
        if yard != target and is_ours(p, yard) and after < key < (turn + 1) * FAR:
            best = key if best == NOBODY else min(best, key)
    return best


cdef inline void _send_help(PlannerState* p, int target, int turn, int lacking) noexcept nogil:
    cdef int key = _next_helper(p, target, turn, NOBODY), yard, wait, ships, total = 0
    cdef Route route
    while key != NOBODY:
        yard, wait = key % FAR, turn - key / FAR
        total += able(p, yard, target, wait, ready(p, yard, wait))
        key = _next_helper(p, target, turn, key)
    if total < lacking:
        return  # they do better to take it back together
    lacking = <int>(lacking * p.s.defence_margin) + 1
    key = _next_helper(p, target, turn, NOBODY)
    while key != NOBODY and lacking > 0:
        yard, wait = key % FAR, turn - key / FAR
        ships = able(p, yard, target, wait, ready(p, yard, wait))
        ships = able(p, yard, target, wait, min(ships, max(lacking, LEAST_FLEET))) or ships
        if ships > 0 and ships <= ready(p, yard, 0) and wait <= 2 and find_way(
            p, p.proj.sites[yard].cell, p.proj.sites[target].cell, 0, ships, False, &route
        ):
            p.plans[yard].duty = launch(REINFORCE, &route, ships, DUTY, 0)
            lacking -= ships
        elif ships > 0 and wait > 0:
            hold(p, yard, wait, ships)
            lacking -= ships
        key = _next_helper(p, target, turn, key)


cdef inline void defend(PlannerState* p) noexcept nogil:
    cdef const Site* site
    cdef ShipyardPlan* plan
    cdef int i, turn, lacking
    for i in range(p.proj.site_count):
        site = &p.proj.sites[i]
        for turn in range(1, min(p.proj.turns, <int>p.s.defence_reach) + 1):
            if site.side[turn] >= 0 or site.side[turn - 1] <= 0:
                continue
            lacking = site.ships[turn] - <int>site.spawned[turn - 1]
            if i < p.plan_count and is_ours(p, i):
                plan = &p.plans[i]
                if plan.duty.job == WAIT:
                    plan.duty.job, plan.duty.score = BUILD_SHIPS, DUTY
            if lacking > 0:
                _send_help(p, i, turn, lacking)
            break
