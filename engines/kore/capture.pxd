# Takes a rival's shipyard with fleets from one or several of ours, timed to land at once.
#
# No plan is remembered. Fleets under way lower what is needed, so the rest follow by the same sums.

from entrant.engines.kore.defence cimport able, hold, ready
from entrant.engines.kore.planner_state cimport CAPTURE, PlannerState, Route, clamp, is_ours
from entrant.engines.kore.projection cimport HORIZON, MAX_SITES, Site
from entrant.engines.kore.routes cimport find_way, launch
from entrant.engines.kore.world cimport distance


cdef extern from *:
    const float DUTY "3.0f"
    const int AFTERMATH "6"  # turns of arrivals that a new garrison should outlast
    const int LEAST_FLEET "3"


cdef struct Blow:
    int target
    int turn
    int needed


cdef struct Muster:
    int ships[<int>MAX_SITES][<int>HORIZON + 1]  # that each yard could send on each turn


cdef inline void _muster(const PlannerState* p, Muster* muster, int last) noexcept nogil:
    cdef int yard, turn, guard, ships
    for yard in range(p.plan_count):
        for turn in range(last + 1):
            ships = ready(p, yard, turn) if is_ours(p, yard) else 0
            if ships:
                guard = ships - <int>min(p.plans[yard].slack[<int>HORIZON], <float>ships)
                ships -= <int>(p.s.capture_guard * min(guard, ships))
            muster.ships[yard][turn] = ships if ships >= LEAST_FLEET else 0


cdef inline int _needed(const PlannerState* p, int target, int turn) noexcept nogil:
    """0 if it is not theirs to lose, or the fleets under way are enough."""
    cdef const Site* site = &p.proj.sites[target]
    cdef const Site* other
    cdef int i, steps, later = min(turn + AFTERMATH, p.proj.turns)
    cdef float helpers = 0, ships = -site.side[turn] * site.ships[turn]
    if site.side[turn] >= 0 and site.side[turn - 1] >= 0:
        return 0
    for i in range(p.proj.site_count):
        other = &p.proj.sites[i]
        steps = distance(p.w, site.cell, other.cell)
        if i != target and steps < turn and other.side[turn - steps] < 0:
            helpers += other.ships[turn - steps]
    helpers *= p.s.capture_help * clamp(1 - p.s.capture_bold * p.lead, 0, 1.5)
    helpers += p.s.capture_later * max(-site.side[later] * site.ships[later] - ships, <float>0)
    if site.side[turn - 1] < 0:
        helpers += p.s.capture_spawn * (
            site.spawned[turn] if site.side[turn] < 0 else site.spawned[turn - 1]
        )
    ships += helpers
    return <int>min(ships + p.s.capture_spare + 1, <float>1e9) if ships >= 0 else 0


cdef inline int _unblocked(
    const PlannerState* p, const Muster* muster, const Blow* blow
) noexcept nogil:
    cdef int yard, wait, force = 0
    for yard in range(p.plan_count):
        wait = blow.turn - distance(p.w, p.proj.sites[yard].cell, p.proj.sites[blow.target].cell)
        if wait >= 0 and muster.ships[yard][wait]:
            force += able(p, yard, blow.target, wait, muster.ships[yard][wait])
    return force


cdef inline bint _soonest_blow(
    const PlannerState* p, const Muster* muster, int last, Blow* blow
) noexcept nogil:
    """The first turn on which the ships that can be there suffice, with the first leaving soon."""
    cdef int goal = p.proj.sites[blow.target].cell, yard, wait, force, first
    for blow.turn in range(1, last + 1):
        force, first = 0, HORIZON
        for yard in range(p.plan_count):
            wait = blow.turn - distance(p.w, p.proj.sites[yard].cell, goal)
            if wait >= 0 and yard != blow.target and muster.ships[yard][wait]:
                force, first = force + muster.ships[yard][wait], min(first, wait)
        if force and first <= p.s.capture_wait:
            blow.needed = _needed(p, blow.target, blow.turn)
            if 0 < blow.needed <= force and blow.needed <= _unblocked(p, muster, blow):
                return True
            if blow.needed == 0 and p.proj.sites[blow.target].side[blow.turn - 1] < 0:
                return False
    return False


cdef inline void _strike(PlannerState* p, const Muster* muster, const Blow* blow) noexcept nogil:
    """The nearest shipyards are called on first, since they give the least warning."""
    cdef int goal = p.proj.sites[blow.target].cell, steps, yard, wait, ships
    cdef int wanted = <int>min(blow.needed * p.s.capture_force, <float>1e9), spare
    cdef Route route
    spare = wanted - blow.needed
    for steps in range(1, blow.turn + 1):
        for yard in range(p.plan_count):
            wait = blow.turn - steps
            if wanted <= spare or distance(p.w, p.proj.sites[yard].cell, goal) != steps:
                continue
            ships = able(p, yard, blow.target, wait, muster.ships[yard][wait])
            ships = able(p, yard, blow.target, wait, min(ships, max(wanted, 8))) or ships
            if ships and wait:
                hold(p, yard, wait, ships)
            elif ships and find_way(p, p.proj.sites[yard].cell, goal, 0, ships, False, &route):
                p.plans[yard].duty = launch(CAPTURE, &route, ships, DUTY, 0)
            wanted -= ships


cdef inline void capture(PlannerState* p) noexcept nogil:
    cdef Muster muster
    cdef Blow blow, best
    cdef bint struck[<int>MAX_SITES]
    cdef int last = min(p.proj.turns, <int>p.s.capture_reach), target, turn
    for target in range(p.proj.site_count):
        struck[target] = True
        for turn in range(last + 1):
            struck[target] &= p.proj.sites[target].side[turn] >= 0
    for _ in range(1 + p.our_yards / 3):
        _muster(p, &muster, last)
        best = Blow(0, HORIZON + 1, 0)
        for target in range(p.proj.site_count):
            blow.target = target
            if not struck[target] and _soonest_blow(p, &muster, min(last, best.turn), &blow):
                if blow.turn < best.turn or blow.needed < best.needed:
                    best = blow
        if best.turn > HORIZON:
            return
        struck[best.target] = True
        _strike(p, &muster, &best)
