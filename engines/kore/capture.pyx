"""Takes a rival's shipyard with fleets from one or several of ours, timed to land at once.

No plan is remembered. Fleets under way lower what is needed, so the rest follow by the same sums.
"""

from entrant.engines.kore.defence cimport able, hold, ready
from entrant.engines.kore.mind cimport CAPTURE, Route, clamp, is_ours
from entrant.engines.kore.outlook cimport HORIZON, MOST_SITES, Site
from entrant.engines.kore.routes cimport find_way, launch
from entrant.engines.kore.world cimport distance

cdef float DUTY = 3
cdef int AFTERMATH = 6  # turns of arrivals that a new garrison should outlast
cdef int LEAST_FLEET = 3


cdef struct Blow:
    int target
    int turn
    int needed


cdef struct Muster:
    int ships[<int>MOST_SITES][<int>HORIZON + 1]  # that each post could send on each turn


cdef void _muster(const Mind* m, Muster* muster, int last) noexcept nogil:
    cdef int post, turn, guard, ships
    for post in range(m.post_count):
        for turn in range(last + 1):
            ships = ready(m, post, turn) if is_ours(m, post) else 0
            if ships:
                guard = ships - <int>min(m.posts[post].slack[<int>HORIZON], <float>ships)
                ships -= <int>(m.s.capture_guard * min(guard, ships))
            muster.ships[post][turn] = ships if ships >= LEAST_FLEET else 0


cdef int _needed(const Mind* m, int target, int turn) noexcept nogil:
    """0 if it is not theirs to lose, or the fleets under way are enough."""
    cdef const Site* site = &m.o.sites[target]
    cdef const Site* other
    cdef int i, steps, later = min(turn + AFTERMATH, m.o.turns)
    cdef float helpers = 0, ships = -site.side[turn] * site.ships[turn]
    if site.side[turn] >= 0 and site.side[turn - 1] >= 0:
        return 0
    for i in range(m.o.site_count):
        other = &m.o.sites[i]
        steps = distance(m.w, site.cell, other.cell)
        if i != target and steps < turn and other.side[turn - steps] < 0:
            helpers += other.ships[turn - steps]
    helpers *= m.s.capture_help * clamp(1 - m.s.capture_bold * m.lead, 0, 1.5)
    helpers += m.s.capture_later * max(-site.side[later] * site.ships[later] - ships, <float>0)
    if site.side[turn - 1] < 0:
        helpers += m.s.capture_spawn * (
            site.spawned[turn] if site.side[turn] < 0 else site.spawned[turn - 1]
        )
    ships += helpers
    return <int>min(ships + m.s.capture_spare + 1, <float>1e9) if ships >= 0 else 0


cdef int _unblocked(const Mind* m, const Muster* muster, const Blow* blow) noexcept nogil:
    cdef int post, wait, force = 0
    for post in range(m.post_count):
        wait = blow.turn - distance(m.w, m.o.sites[post].cell, m.o.sites[blow.target].cell)
        if wait >= 0 and muster.ships[post][wait]:
            force += able(m, post, blow.target, wait, muster.ships[post][wait])
    return force


cdef bint _soonest_blow(const Mind* m, const Muster* muster, int last, Blow* blow) noexcept nogil:
    """The first turn on which the ships that can be there suffice, with the first leaving soon."""
    cdef int post, wait, force, first
    for blow.turn in range(1, last + 1):
        force, first = 0, HORIZON
        for post in range(m.post_count):
            wait = blow.turn - distance(m.w, m.o.sites[post].cell, m.o.sites[blow.target].cell)
            if wait >= 0 and post != blow.target and muster.ships[post][wait]:
                force, first = force + muster.ships[post][wait], min(first, wait)
        if force and first <= m.s.capture_wait:
            blow.needed = _needed(m, blow.target, blow.turn)
            if 0 < blow.needed <= force and blow.needed <= _unblocked(m, muster, blow):
                return True
            if blow.needed == 0 and m.o.sites[blow.target].side[blow.turn - 1] < 0:
                return False
    return False


cdef void _strike(Mind* m, const Muster* muster, const Blow* blow) noexcept nogil:
    """The nearest shipyards are called on first, since they give the least warning."""
    cdef int goal = m.o.sites[blow.target].cell, steps, post, wait, ships
    cdef int wanted = <int>min(blow.needed * m.s.capture_force, <float>1e9), spare
    cdef Route route
    spare = wanted - blow.needed
    for steps in range(1, blow.turn + 1):
        for post in range(m.post_count):
            wait = blow.turn - steps
            if wanted <= spare or distance(m.w, m.o.sites[post].cell, goal) != steps:
                continue
            ships = able(m, post, blow.target, wait, muster.ships[post][wait])
            ships = able(m, post, blow.target, wait, min(ships, max(wanted, 8))) or ships
            if ships and wait:
                hold(m, post, wait, ships)
            elif ships and find_way(m, m.o.sites[post].cell, goal, 0, ships, False, &route):
                m.posts[post].duty = launch(CAPTURE, &route, ships, DUTY, 0)
            wanted -= ships


cdef void capture(Mind* m) noexcept nogil:
    cdef Muster muster
    cdef Blow blow, best
    cdef bint struck[<int>MOST_SITES]
    cdef int last = min(m.o.turns, <int>m.s.capture_reach), target, turn
    for target in range(m.o.site_count):
        struck[target] = True
        for turn in range(last + 1):
            struck[target] &= m.o.sites[target].side[turn] >= 0
    for _ in range(1 + m.our_yards / 3):
        _muster(m, &muster, last)
        best = Blow(0, HORIZON + 1, 0)
        for target in range(m.o.site_count):
            blow.target = target
            if not struck[target] and _soonest_blow(m, &muster, min(last, best.turn), &blow):
                if blow.turn < best.turn or blow.needed < best.needed:
                    best = blow
        if best.turn > HORIZON:
            return
        struck[best.target] = True
        _strike(m, &muster, &best)
