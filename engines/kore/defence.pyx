"""Keeps shipyards that the projection would lose: by spawning there, and by sending help."""

from entrant.engines.kore.mind cimport BUILD_SHIPS, FAR, REINFORCE, WAIT, Post, Route, is_ours
from entrant.engines.kore.outlook cimport HORIZON, Site
from entrant.engines.kore.routes cimport find_way, launch
from entrant.engines.kore.world cimport NOBODY, distance

cdef float DUTY = 4
cdef int LEAST_FLEET = 5  # it can be told a route with a turn


cdef int ready(const Mind* m, int post, int turn) noexcept nogil:
    """The ships that one of our shipyards could send away for good on that turn."""
    cdef const Site* site = &m.o.sites[post]
    cdef int later, ships = site.ships[turn]
    if m.posts[post].duty.job != WAIT:
        return 0
    for later in range(turn, m.o.turns + 1):
        if site.side[later] <= 0:
            return 0
        ships = min(ships, site.ships[later] - m.posts[post].held[later])
    return max(ships, 0)


cdef int able(const Mind* m, int post, int target, int wait, int ships) noexcept nogil:
    """The ships, if they would find a way to that site; else 0."""
    cdef Route route
    if find_way(m, m.o.sites[post].cell, m.o.sites[target].cell, wait, ships, False, &route):
        return ships
    return 0


cdef void hold(Mind* m, int post, int turn, int ships) noexcept nogil:
    """Make sure that so many more are at home on that turn."""
    cdef Post* p = &m.posts[post]
    cdef int later, spare = max(m.o.sites[post].ships[turn] - p.held[turn] - ships, 0)
    for later in range(turn, HORIZON + 1):
        p.held[later], p.free[later] = p.held[later] + ships, min(p.free[later], spare)


cdef int _next_helper(const Mind* m, int target, int turn, int after) noexcept nogil:
    """Our shipyards that are in time, by distance and then index, as ``steps * FAR + index``."""
    cdef int post, key, best = NOBODY
    for post in range(m.post_count):
        key = distance(m.w, m.o.sites[post].cell, m.o.sites[target].cell) * FAR + post
        if post != target and is_ours(m, post) and after < key < (turn + 1) * FAR:
            best = key if best == NOBODY else min(best, key)
    return best


cdef void _send_help(Mind* m, int target, int turn, int lacking) noexcept nogil:
    cdef int key = _next_helper(m, target, turn, NOBODY), post, wait, ships, total = 0
    cdef Route route
    while key != NOBODY:
        post, wait = key % FAR, turn - key / FAR
        total += able(m, post, target, wait, ready(m, post, wait))
        key = _next_helper(m, target, turn, key)
    if total < lacking:
        return  # they do better to take it back together
    lacking = <int>(lacking * m.s.defence_margin) + 1
    key = _next_helper(m, target, turn, NOBODY)
    while key != NOBODY and lacking > 0:
        post, wait = key % FAR, turn - key / FAR
        ships = able(m, post, target, wait, ready(m, post, wait))
        ships = able(m, post, target, wait, min(ships, max(lacking, LEAST_FLEET))) or ships
        if ships > 0 and ships <= ready(m, post, 0) and wait <= 2 and find_way(
            m, m.o.sites[post].cell, m.o.sites[target].cell, 0, ships, False, &route
        ):
            m.posts[post].duty = launch(REINFORCE, &route, ships, DUTY, 0)
            lacking -= ships
        elif ships > 0 and wait > 0:
            hold(m, post, wait, ships)
            lacking -= ships
        key = _next_helper(m, target, turn, key)


cdef void defend(Mind* m) noexcept nogil:
    cdef const Site* site
    cdef Post* post
    cdef int i, turn, lacking
    for i in range(m.o.site_count):
        site = &m.o.sites[i]
        for turn in range(1, min(m.o.turns, <int>m.s.defence_reach) + 1):
            if site.side[turn] >= 0 or site.side[turn - 1] <= 0:
                continue
            lacking = site.ships[turn] - <int>site.spawned[turn - 1]
            if i < m.post_count and is_ours(m, i):
                post = &m.posts[i]
                if post.duty.job == WAIT:
                    post.duty.job, post.duty.score = BUILD_SHIPS, DUTY
            if lacking > 0:
                _send_help(m, i, turn, lacking)
            break
