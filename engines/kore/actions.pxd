# The environment's actions: a shipyard waits, spawns, or launches a fleet on one of these routes.
# docs/reference/environment-spaces.md lists them. Any change needs a new version in
# base/formats.py.

from libc.stdint cimport int8_t
from libc.stdlib cimport abs

from entrant.engines.core.environment cimport signed_gap
from entrant.engines.kore.world cimport (
    HEADINGS, IDLE, LAUNCH, NOBODY, SPAWN, Order, Plan, World, distance, letter_of, spawn_limit,
)


cdef enum:
    REACH = 8  # the longest leg of a mining route
    SIDES = 6  # the lengths that a loop's side may have
    TARGETS = 4  # the nearest shipyards of either side that a fleet can be sent to
    SITES = 6  # for a new shipyard, in each direction
    FLEET_SIZES = 5

    WAIT = 0
    BUILD_SHIPS = 1
    FIRST_TRIP = 2
    FIRST_LOOP = FIRST_TRIP + 4 * REACH
    FIRST_VISIT = FIRST_LOOP + 4 * SIDES * SIDES
    FIRST_SITE = FIRST_VISIT + 4 * TARGETS
    CHOICES = FIRST_SITE + 4 * SITES


# The nearest shipyards of the rivals, and then the player's own: indices, or NOBODY.
cdef struct Targets:
    int yards[2 * <int>TARGETS]


cdef inline int loop_side(int index) noexcept nogil:
    return 0x864321 >> 4 * index & 15


cdef inline int site_ahead(int site) noexcept nogil:
    return 0x423264 >> 4 * site & 15


cdef inline int site_right(int site) noexcept nogil:
    return 0x243200 >> 4 * site & 15


cdef inline int fewest_ships(int characters) noexcept nogil:
    """The smallest fleet that keeps a flight plan of this length, up to 8."""
    return 0x22150D0805030201ULL >> 8 * (characters - 1) & 255


cdef inline int leg_length(int steps) noexcept nogil:
    return (steps > 0) + (steps > 1) + (steps > 10)


cdef inline void _write(Plan* plan, char letter) noexcept nogil:
    plan.text[plan.end] = letter
    plan.end += 1


cdef inline void _leg(Plan* plan, int heading, int steps) noexcept nogil:
    """A last leg of one step goes on until the fleet meets a shipyard."""
    if steps:
        _write(plan, letter_of(heading % HEADINGS))
    if steps > 10:
        _write(plan, c'0' + (steps - 1) / 10)
    if steps > 1:
        _write(plan, c'0' + (steps - 1) % 10)


cdef inline void plan_loop(Plan* plan, int heading, int out, int across) noexcept nogil:
    plan.at = plan.end = 0
    _leg(plan, heading, out)
    _leg(plan, heading + 1, across)
    _leg(plan, heading + 2, out)
    _leg(plan, heading + 3, 1)


cdef inline void find_targets(const World* w, int yard, Targets* found) noexcept nogil:
    """Of shipyards that are equally far, the one that is listed first is the nearer."""
    cdef int keys[2][<int>TARGETS]
    cdef int i, rank, key, cell = w.yards[yard].cell, none = 1 << 30
    cdef int* best
    for rank in range(TARGETS):
        keys[0][rank] = keys[1][rank] = none
    for i in range(w.yard_count):
        key = distance(w, cell, w.yards[i].cell) << 16 | i if i != yard else none
        best = keys[w.yards[i].owner == w.yards[yard].owner]
        for rank in range(TARGETS):
            best[rank], key = min(best[rank], key), max(best[rank], key)
    for i in range(2 * TARGETS):
        key = keys[i / TARGETS][i % TARGETS]
        found.yards[i] = key & 0xFFFF if key != none else <int>NOBODY


cdef inline int _plan_visit(
    const World* w, int start, int end, bint across_first, Plan* plan
) noexcept nogil:
    """Return the ships that it needs; 0 for the second way to a cell in a straight line."""
    cdef int down = signed_gap(w.rows[start], w.rows[end], w.size)
    cdef int right = signed_gap(w.columns[start], w.columns[end], w.size)
    cdef int vertical = 2 if down > 0 else 0, horizontal = 1 if right > 0 else 3
    plan.at = plan.end = 0
    if not (down and right):
        _leg(plan, vertical if down else horizontal, 1)
        return not across_first
    _leg(plan, horizontal if across_first else vertical, abs(right if across_first else down))
    _leg(plan, vertical if across_first else horizontal, 1)
    return fewest_ships(plan.end)


cdef inline int _site_ships(const World* w, int cell, int heading, int site) noexcept nogil:
    """The ships that a new shipyard there takes, or 0 if there is one already."""
    cdef int ahead = site_ahead(site), right = site_right(site)
    cdef int down = (right if heading & 1 else -ahead) * (1 if heading < 2 else -1)
    cdef int across = (ahead if heading & 1 else right) * (1 if heading < 2 else -1)
    cell = (
        (w.rows[cell] + down + REACH * w.size) % w.size * w.size
        + (w.columns[cell] + across + REACH * w.size) % w.size
    )
    if w.yard_at[cell] != NOBODY:
        return 0
    return max(w.convert_cost, fewest_ships(leg_length(ahead) + leg_length(right) + 1))


cdef inline int plan_route(const World* w, int yard, int choice, Plan* plan) noexcept nogil:
    """Write a route's flight plan. Return the fewest ships that can fly it, or 0 if none can."""
    cdef int cell = w.yards[yard].cell, index, heading
    cdef Targets targets
    plan.at = plan.end = 0
    if choice < FIRST_LOOP:
        index = choice - FIRST_TRIP
        _leg(plan, index / REACH, index % REACH + 1)
        _leg(plan, index / REACH + 2, 1)
    elif choice < FIRST_VISIT:
        index = choice - FIRST_LOOP
        heading = index / (SIDES * SIDES)
        plan_loop(plan, heading, loop_side(index / SIDES % SIDES), loop_side(index % SIDES))
    elif choice < FIRST_SITE:
        find_targets(w, yard, &targets)
        index = targets.yards[(choice - FIRST_VISIT) / 2]
        if index == NOBODY:
            return 0
        return _plan_visit(w, cell, w.yards[index].cell, (choice - FIRST_VISIT) % 2, plan)
    else:
        heading, index = (choice - FIRST_SITE) / SITES, (choice - FIRST_SITE) % SITES
        _leg(plan, heading, site_ahead(index))
        _leg(plan, heading + 1, site_right(index))
        _write(plan, c'C')
        return _site_ships(w, cell, heading, index)
    return fewest_ships(plan.end)


cdef inline void mask_routes(
    const World* w, int yard, const Targets* targets, const int8_t* needs, bint room, int8_t* mask
) noexcept nogil:
    """``needs`` has the fewest ships for each mining route. ``room`` is for another shipyard."""
    cdef int ships = w.yards[yard].ships, cell = w.yards[yard].cell, i, need
    cdef int8_t few = min(ships, 127)
    cdef Plan plan
    mask[<int>BUILD_SHIPS] = w.banks[w.yards[yard].owner] >= w.spawn_cost
    if not ships:
        return
    for i in range(FIRST_TRIP, FIRST_VISIT):
        mask[i] = few >= needs[i]
    for i in range(4 * TARGETS):
        if targets.yards[i / 2] != NOBODY:
            need = _plan_visit(w, cell, w.yards[targets.yards[i / 2]].cell, i % 2, &plan)
            mask[FIRST_VISIT + i] = 0 < need <= ships
    for i in range(4 * SITES if room and ships >= w.convert_cost else 0):
        mask[FIRST_SITE + i] = 0 < _site_ships(w, cell, i / SITES, i % SITES) <= ships
    for i in range(FLEET_SIZES):
        mask[CHOICES + i] = 1


cdef inline void spawn_most(const World* w, int yard, double* bank, Order* order) noexcept nogil:
    """Order as many ships as the shipyard and what is left in the bank allow."""
    order.ships = spawn_limit(w.yards[yard].age)
    while order.ships and order.ships * w.spawn_cost > bank[0]:
        order.ships -= 1
    order.kind = SPAWN if order.ships else IDLE
    bank[0] -= order.ships * w.spawn_cost


cdef inline bint launch(
    const World* w, int yard, int choice, int quarters, Order* order
) noexcept nogil:
    """Send so many quarters of the garrison, or the fewest that the route needs if that is more."""
    cdef int need = plan_route(w, yard, choice, &order.plan), ships = w.yards[yard].ships
    if not 0 < need <= ships:
        return False
    order.kind, order.ships = LAUNCH, max(need, ships * quarters / (FLEET_SIZES - 1))
    return True
