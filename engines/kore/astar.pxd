# Cooperative A* through space and time. The fleets of earlier shipyards are in the projection.

from libc.stdlib cimport calloc, free

from entrant.engines.core.maths cimport powf
from entrant.engines.kore.gravity cimport Field, yard_reward
from entrant.engines.kore.planner_state cimport (
    CAPTURE, MAX_LEGS, MINE, RAID, Candidate, PlannerState, Route, offer,
)
from entrant.engines.kore.projection cimport ALLY, FOE, HORIZON, OUR_YARD, THEIR_YARD, Site
from entrant.engines.kore.routes cimport add_leg, launch, leg_chars
from entrant.engines.kore.world cimport (
    HEADINGS, NOBODY, distance, mining_rate, plan_limit, spawn_limit, step_from,
)


cdef extern from *:
    const int MAX_STEPS "50000"
    const int VISIT_BITS "16"
    const int TURNAROUND "2"  # turns that ships spend at home between two trips
    const int LEAST_STEPS "100"  # for each shipyard, whatever the cap


cdef struct Node:
    float priority
    float kore  # as it lies in the cells crossed
    float prize  # for the rivals' fleets that it beats
    int fought  # their ships
    int ships  # the fewest that are safe on this path
    int parent
    int cell
    unsigned char turn
    unsigned char heading
    unsigned char run  # steps in this heading
    unsigned char chars  # of the plan before this leg


# The most promise with which a search has reached a turn, cell, heading and length of plan.
cdef struct Visit:
    unsigned int search
    unsigned int key
    float promise


cdef struct Frontier:
    Node* nodes
    int* heap  # the open list, as a binary max-heap
    Visit* visits  # the closed set, as a hash table that may forget
    unsigned int search  # the number of this one
    int node_count
    int heap_count


cdef struct Quest:
    PlannerState* p
    const Field* f
    Frontier* q
    int yard
    int free
    int least
    int chars
    float rate
    float rich
    Candidate best


cdef inline bint open_frontier(Frontier* q) noexcept nogil:
    """False without the memory. Close it in either case."""
    q.nodes = <Node*>calloc(HEADINGS * MAX_STEPS + 1, sizeof(Node))
    q.heap = <int*>calloc(HEADINGS * MAX_STEPS + 1, sizeof(int))
    q.visits = <Visit*>calloc(1 << VISIT_BITS, sizeof(Visit))
    return q.nodes != NULL and q.heap != NULL and q.visits != NULL


cdef inline void close_frontier(Frontier* q) noexcept nogil:
    free(q.nodes)
    free(q.heap)
    free(q.visits)


cdef inline void _push(Frontier* q, const Node* node) noexcept nogil:
    cdef int at = q.heap_count
    q.nodes[q.node_count] = node[0]
    while at and q.nodes[q.heap[(at - 1) / 2]].priority < node.priority:
        q.heap[at], at = q.heap[(at - 1) / 2], (at - 1) / 2
    q.heap[at] = q.node_count
    q.node_count += 1
    q.heap_count += 1


cdef inline int _pop(Frontier* q) noexcept nogil:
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


cdef inline bint _crossed(const Frontier* q, int index, int cell) noexcept nogil:
    while index > 0 and q.nodes[index].cell != cell:
        index = q.nodes[index].parent
    return index > 0


cdef inline bint _advance(const Quest* s, Node* node, int heading) noexcept nogil:
    """One step on, unless that is a shipyard or is ruled out."""
    cdef const PlannerState* p = s.p
    cdef int layer, at, way, beside
    cdef float share
    if node.turn and heading != node.heading:
        node.chars, node.run = node.chars + leg_chars(node.run), 0
    node.cell, node.heading = step_from(p.w, node.cell, heading), heading
    node.turn, node.run = node.turn + 1, node.run + 1
    layer = node.turn * p.w.cells
    at = layer + node.cell
    if node.chars >= s.chars or p.proj.flags[at] & (ALLY | OUR_YARD | THEIR_YARD):
        return False
    node.kore += p.proj.kore[at] * (1 - s.rate if _crossed(s.q, node.parent, node.cell) else 1)
    for way in range(HEADINGS + 1 if p.proj.flags[at] else 0):
        beside = at if way == HEADINGS else layer + step_from(p.w, node.cell, way)
        if p.proj.flags[beside] & FOE and not p.proj.flags[beside] & (OUR_YARD | THEIR_YARD):
            share = 0 if node.fought else 1 if way == HEADINGS else p.s.side_reward
            node.prize += share * (
                p.s.cargo_reward * p.proj.loot[beside] + p.s.ship_reward * p.proj.foes[beside]
            )
            node.fought += p.proj.foes[beside]
    node.ships = max(node.ships, node.fought + 1 + <int>s.f.danger[at])
    return node.ships <= s.free


cdef inline void _trace(const Frontier* q, int index, Route* route) noexcept nogil:
    if index > 0:
        _trace(q, q.nodes[index].parent, route)
        add_leg(route, q.nodes[index].heading, 1)


cdef inline int _defenders(const PlannerState* p, int target, int turn) noexcept nogil:
    cdef const Site* site = &p.proj.sites[target]
    cdef int i, steps, ships = site.ships[turn] + <int>site.spawned[turn]
    for i in range(p.proj.site_count):
        steps = distance(p.w, site.cell, p.proj.sites[i].cell)
        if 0 < steps < turn and p.proj.sites[i].side[turn - steps] < 0:
            ships += p.proj.sites[i].ships[turn - steps] / 2
    return ships


cdef inline void _try_highway(Quest* s, int index, int heading) noexcept nogil:
    """Every shipyard in a straight line from a visited cell is a destination."""
    cdef const PlannerState* p = s.p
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
    target = p.proj.site_at[node.cell]
    if target >= p.w.yard_count and node.fought:
        return  # it may have fought the fleet that was to found it
    side, ships = p.proj.sites[target].side[node.turn], max(node.ships, 2)
    spare = p.plans[s.yard].free[node.turn - 1 if target == s.yard else <int>HORIZON]
    if side < 0 and p.proj.sites[target].side[p.proj.turns] < 0:
        value = _defenders(p, target, node.turn) * p.s.capture_margin
        ships = max(ships, node.fought + 1 + <int>value)
        node.prize += yard_reward(p, target, node.turn) + p.w.convert_cost * p.w.spawn_cost
    elif side <= 0 or p.proj.sites[target].side[min(node.turn + 2, p.proj.turns)] <= 0:
        return
    if ships > spare or node.chars >= plan_limit(spare):
        return
    ships = max(ships, max(min(s.least, spare), <int>(p.s.launch_share * s.rich * spare)))
    while plan_limit(ships) <= node.chars:
        ships = min(ships + 1 + ships / 16, spare)
    value = (mining_rate(ships) * node.kore + node.prize) / (node.turn + TURNAROUND)
    value *= powf(p.s.discount, node.turn)
    value -= p.s.ship_cost * ships * (1 - s.rich) if side > 0 else 0
    if value > s.best.score:
        route.legs = route.length = 0
        _trace(s.q, index, &route)
        add_leg(&route, heading, steps)
        s.best = launch(
            CAPTURE if side < 0 else RAID if node.fought else MINE, &route, ships, value,
            mining_rate(ships) * node.kore + node.prize,
        )


cdef inline void _expand(Quest* s, int index) noexcept nogil:
    cdef const PlannerState* p = s.p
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
        at, chars = node.turn * p.w.cells + node.cell, node.chars + leg_chars(node.run)
        if chars >= s.chars:
            continue  # it cannot turn again, and its highway is already tried
        promise = node.kore + node.prize / s.rate + p.s.heuristic * s.f.gravity[at]
        promise /= node.turn + p.s.heuristic + p.home_steps[node.cell] / 2.0
        early = p.s.early_bonus * max(p.s.early_steps - node.turn, <float>0)
        node.priority = promise + early
        if node.priority < p.s.exploration_cut * s.f.mean:
            continue
        key = (at * HEADINGS + heading) * 32 + chars
        visit = &s.q.visits[(key * 0x9E3779B1U) >> (32 - VISIT_BITS)]
        if visit.search != s.q.search or visit.key != key or promise > visit.promise:
            visit[0] = Visit(s.q.search, key, promise)
            _push(s.q, &node)


cdef inline void offer_path(PlannerState* p, const Field* f, Frontier* q, int yard) noexcept nogil:
    """The best path found, scored above a spawn if it is worth more than a launch costs."""
    cdef Quest s
    cdef Node start = Node(0, 0, 0, 0, 0, NOBODY, p.proj.sites[yard].cell, 0, 0, 0, 0)
    cdef int cap = max(min(<int>p.s.step_cap, MAX_STEPS) / p.our_yards, LEAST_STEPS), i, heading
    cdef bint spawns = p.wants_ships and p.bank >= p.w.spawn_cost
    cdef float cost = p.s.launch_cost if spawns else 0
    s.p, s.f, s.q, s.yard, s.free = p, f, q, yard, p.plans[yard].free[1]
    s.least = max(min(<int>p.s.launch_least, p.our_ships / 3), 2)
    if s.free < s.least:
        return
    s.chars, s.rate = min(plan_limit(s.free), MAX_LEGS - 1), mining_rate(s.free)
    s.rich, s.best.score = min(p.surplus, <float>1), 0
    q.search += 1
    q.node_count = q.heap_count = 0
    _push(q, &start)
    while q.heap_count and cap:
        i, cap = _pop(q), cap - 1
        for heading in range(HEADINGS if i else 0):
            _try_highway(&s, i, heading)
        _expand(&s, i)
    if spawns:  # a large garrison is launched more readily
        cost += p.s.launch_rich * s.rich * spawn_limit(p.w.yards[yard].age) * 21 / s.free
    if s.best.score > cost:
        s.best.score = 1
        offer(p, &s.best)
