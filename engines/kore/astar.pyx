"""Cooperative A* through space and time. The fleets of earlier shipyards are in the projection."""

from libc.math cimport powf
from libc.stdlib cimport calloc, free

from entrant.engines.kore.gravity cimport yard_reward
from entrant.engines.kore.mind cimport CAPTURE, MINE, MOST_LEGS, RAID, Candidate, Route, offer
from entrant.engines.kore.outlook cimport ALLY, FOE, HORIZON, OUR_YARD, THEIR_YARD, Site
from entrant.engines.kore.routes cimport add_leg, launch, leg_chars
from entrant.engines.kore.world cimport (
    HEADINGS, NOBODY, distance, mining_rate, plan_limit, spawn_limit, step_from,
)

cdef int MOST_STEPS = 50000
cdef int VISIT_BITS = 16
cdef int TURNAROUND = 2  # turns that ships spend at home between two voyages
cdef int LEAST_STEPS = 100  # for each shipyard, whatever the cap


cdef struct Quest:
    Mind* m
    const Field* f
    Frontier* q
    int post
    int free
    int least
    int chars
    float rate
    float rich
    Candidate best


cdef bint open_frontier(Frontier* q) noexcept nogil:
    """False without the memory. Close it in either case."""
    q.nodes = <Node*>calloc(HEADINGS * MOST_STEPS + 1, sizeof(Node))
    q.heap = <int*>calloc(HEADINGS * MOST_STEPS + 1, sizeof(int))
    q.visits = <Visit*>calloc(1 << VISIT_BITS, sizeof(Visit))
    return q.nodes != NULL and q.heap != NULL and q.visits != NULL


cdef void close_frontier(Frontier* q) noexcept nogil:
    free(q.nodes)
    free(q.heap)
    free(q.visits)


cdef void _push(Frontier* q, const Node* node) noexcept nogil:
    cdef int at = q.heap_count
    q.nodes[q.node_count] = node[0]
    while at and q.nodes[q.heap[(at - 1) / 2]].priority < node.priority:
        q.heap[at], at = q.heap[(at - 1) / 2], (at - 1) / 2
    q.heap[at] = q.node_count
    q.node_count += 1
    q.heap_count += 1


cdef int _pop(Frontier* q) noexcept nogil:
    cdef int top = q.heap[0], at = 0, child = 1, last
    q.heap_count -= 1
    last = q.heap[q.heap_count]
    while child < q.heap_count:
        if child + 1 < q.heap_count:
            child += q.nodes[q.heap[child + 1]].priority > q.nodes[q.heap[child]].priority
        if q.nodes[q.heap[child]].priority <= q.nodes[last].priority:
            break
        q.heap[at], at, child = q.heap[child], child, 2 * child + 1
    q.heap[at] = last
    return top


cdef bint _crossed(const Frontier* q, int index, int cell) noexcept nogil:
    while index > 0 and q.nodes[index].cell != cell:
        index = q.nodes[index].parent
    return index > 0


cdef bint _advance(const Quest* s, Node* node, int heading) noexcept nogil:
    """One step on, unless that is a shipyard or is ruled out."""
    cdef const Mind* m = s.m
    cdef int layer, at, way, beside
    cdef float share
    if node.turn and heading != node.heading:
        node.chars, node.run = node.chars + leg_chars(node.run), 0
    node.cell, node.heading = step_from(m.w, node.cell, heading), heading
    node.turn, node.run = node.turn + 1, node.run + 1
    layer = node.turn * m.w.cells
    at = layer + node.cell
    if node.chars >= s.chars or m.o.flags[at] & (ALLY | OUR_YARD | THEIR_YARD):
        return False
    node.kore += m.o.kore[at] * (1 - s.rate if _crossed(s.q, node.parent, node.cell) else 1)
    for way in range(HEADINGS + 1 if m.o.flags[at] else 0):
        beside = at if way == HEADINGS else layer + step_from(m.w, node.cell, way)
        if m.o.flags[beside] & FOE and not m.o.flags[beside] & (OUR_YARD | THEIR_YARD):
            share = 0 if node.fought else 1 if way == HEADINGS else m.s.side_reward
            node.prize += share * (
                m.s.cargo_reward * m.o.loot[beside] + m.s.ship_reward * m.o.foes[beside]
            )
            node.fought += m.o.foes[beside]
    node.ships = max(node.ships, node.fought + 1 + <int>s.f.danger[at])
    return node.ships <= s.free


cdef void _trace(const Frontier* q, int index, Route* route) noexcept nogil:
    if index > 0:
        _trace(q, q.nodes[index].parent, route)
        add_leg(route, q.nodes[index].heading, 1)


cdef int _defenders(const Mind* m, int target, int turn) noexcept nogil:
    cdef const Site* site = &m.o.sites[target]
    cdef int i, steps, ships = site.ships[turn] + <int>site.spawned[turn]
    for i in range(m.o.site_count):
        steps = distance(m.w, site.cell, m.o.sites[i].cell)
        if 0 < steps < turn and m.o.sites[i].side[turn - steps] < 0:
            ships += m.o.sites[i].ships[turn - steps] / 2
    return ships


cdef void _try_highway(Quest* s, int index, int heading) noexcept nogil:
    """Every shipyard in a straight line from a visited cell is a destination."""
    cdef const Mind* m = s.m
    cdef Node node = s.q.nodes[index]
    cdef int steps = s.f.highways[node.cell * HEADINGS + heading], target, ships, side, spare
    cdef float value
    cdef Route route
    if steps == 0 or node.turn + steps > s.f.turns:
        return
    node.parent = index
    for _ in range(steps - 1):
        if not _advance(s, &node, heading):
            return
    _advance(s, &node, heading)
    target = m.o.site_at[node.cell]
    if target >= m.w.yard_count and node.fought:
        return  # it may have fought the fleet that was to found it
    side, ships = m.o.sites[target].side[node.turn], max(node.ships, 2)
    spare = m.posts[s.post].free[node.turn - 1 if target == s.post else <int>HORIZON]
    if side < 0 and m.o.sites[target].side[m.o.turns] < 0:
        value = _defenders(m, target, node.turn) * m.s.capture_margin
        ships = max(ships, node.fought + 1 + <int>value)
        node.prize += yard_reward(m, target, node.turn) + m.w.convert_cost * m.w.spawn_cost
    elif side <= 0 or m.o.sites[target].side[min(node.turn + 2, m.o.turns)] <= 0:
        return
    if ships > spare or node.chars >= plan_limit(spare):
        return
    ships = max(ships, max(min(s.least, spare), <int>(m.s.launch_share * s.rich * spare)))
    while plan_limit(ships) <= node.chars:
        ships = min(ships + 1 + ships / 16, spare)
    value = (mining_rate(ships) * node.kore + node.prize) / (node.turn + TURNAROUND)
    value *= powf(m.s.discount, node.turn)
    value -= m.s.ship_cost * ships * (1 - s.rich) if side > 0 else 0
    if value > s.best.score:
        route.legs = route.length = 0
        _trace(s.q, index, &route)
        add_leg(&route, heading, steps)
        s.best = launch(
            CAPTURE if side < 0 else RAID if node.fought else MINE, &route, ships, value,
            mining_rate(ships) * node.kore + node.prize,
        )


cdef void _expand(Quest* s, int index) noexcept nogil:
    cdef const Mind* m = s.m
    cdef int heading, at, chars
    cdef unsigned int key
    cdef Visit* visit
    cdef float promise, early
    cdef Node node
    for heading in range(HEADINGS):
        node = s.q.nodes[index]
        node.parent = index
        if node.turn + 1 >= s.f.turns or not _advance(s, &node, heading):
            continue
        at, chars = node.turn * m.w.cells + node.cell, node.chars + leg_chars(node.run)
        if chars >= s.chars:
            continue  # it cannot turn again, and its highway is already tried
        promise = node.kore + node.prize / s.rate + m.s.heuristic * s.f.gravity[at]
        promise /= node.turn + m.s.heuristic + m.home_steps[node.cell] / 2.0
        early = m.s.early_bonus * max(m.s.early_steps - node.turn, <float>0)
        node.priority = promise + early
        if node.priority < m.s.exploration_cut * s.f.mean:
            continue
        key = (at * HEADINGS + heading) * 32 + chars
        visit = &s.q.visits[(key * 0x9E3779B1U) >> (32 - VISIT_BITS)]
        if visit.search != s.q.search or visit.key != key or promise > visit.promise:
            visit[0] = Visit(s.q.search, key, promise)
            _push(s.q, &node)


cdef void offer_path(Mind* m, const Field* f, Frontier* q, int post) noexcept nogil:
    """The best path found, scored above a spawn if it is worth more than a launch costs."""
    cdef Quest s
    cdef Node start = Node(0, 0, 0, 0, 0, NOBODY, m.o.sites[post].cell, 0, 0, 0, 0)
    cdef int cap = max(min(<int>m.s.step_cap, MOST_STEPS) / m.our_yards, LEAST_STEPS), i, heading
    cdef bint spawns = m.wants_ships and m.bank >= m.w.spawn_cost
    cdef float cost = m.s.launch_cost if spawns else 0
    s.m, s.f, s.q, s.post, s.free = m, f, q, post, m.posts[post].free[1]
    s.least = max(min(<int>m.s.launch_least, m.our_ships / 3), 2)
    if s.free < s.least:
        return
    s.chars, s.rate = min(plan_limit(s.free), MOST_LEGS - 1), mining_rate(s.free)
    s.rich, s.best.score = min(m.surplus, <float>1), 0
    q.search += 1
    q.node_count = q.heap_count = 0
    _push(q, &start)
    while q.heap_count and cap:
        i, cap = _pop(q), cap - 1
        for heading in range(HEADINGS if i else 0):
            _try_highway(&s, i, heading)
        _expand(&s, i)
    if spawns:  # a large garrison is launched more readily
        cost += m.s.launch_rich * s.rich * spawn_limit(m.w.yards[post].age) * 21 / s.free
    if s.best.score > cost:
        s.best.score = 1
        offer(m, &s.best)
