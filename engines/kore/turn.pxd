# One turn, in two halves. Every sum of doubles is taken in the official interpreter's order.

from entrant.engines.kore.rounding cimport round_to_thousandths
from entrant.engines.kore.world cimport (
    HEADINGS, LAUNCH, NOBODY, SPAWN, Clash, Fleet, Order, Plan, World, Yard, heading_of,
    mining_rate, plan_limit, spawn_limit, step_from, tidy,
)


cdef inline void _add_yard(World* w, int owner, int cell, int ships, int age) noexcept nogil:
    w.serial += 1
    w.yards[w.yard_count] = Yard(w.step + 1, w.serial, cell, ships, age, owner)
    w.yard_at[cell], w.kore[cell] = w.yard_count, 0
    w.yard_count += 1


cdef inline void _obey(World* w, Yard* yard, const Order* order) noexcept nogil:
    cdef Fleet* fleet
    if order.kind == SPAWN and order.ships <= spawn_limit(yard.age):
        if w.banks[yard.owner] >= w.spawn_cost * order.ships:
            w.banks[yard.owner] -= w.spawn_cost * order.ships
            yard.ships += order.ships
    elif order.kind == LAUNCH and 0 < order.ships <= yard.ships:
        yard.ships -= order.ships
        w.serial += 1
        fleet = &w.fleets[w.fleet_count]
        w.fleet_count += 1
        fleet.cargo, fleet.rated, fleet.ships, fleet.plan = 0, 0, order.ships, order.plan
        fleet.born, fleet.serial = w.step + 1, w.serial
        fleet.cell, fleet.owner, fleet.heading = yard.cell, yard.owner, 0
        fleet.plan.end = min(fleet.plan.end, plan_limit(order.ships))


cdef inline void _skip(Plan* plan, char letter) noexcept nogil:
    while plan.at < plan.end and plan.text[plan.at] == letter:
        plan.at += 1


cdef inline void _count_down(Plan* plan) noexcept nogil:
    """Lower the leading number by one. It stays text, since it may have any length."""
    cdef int last
    _skip(plan, c'0')
    last = plan.at - 1
    while last + 1 < plan.end and plan.text[last + 1] <= c'9':
        last += 1
    if last >= plan.at:
        while plan.text[last] == c'0':
            plan.text[last] = c'9'
            last -= 1
        plan.text[last] -= 1
        _skip(plan, c'0')


cdef inline void _fly(World* w, Fleet* fleet) noexcept nogil:
    cdef Plan* plan = &fleet.plan
    _skip(plan, c'0')
    if plan.at < plan.end and plan.text[plan.at] == c'C':
        if fleet.ships >= w.convert_cost and w.yard_at[fleet.cell] == NOBODY:
            w.banks[fleet.owner] += fleet.cargo
            _add_yard(w, fleet.owner, fleet.cell, fleet.ships - w.convert_cost, 0)
            fleet.owner = NOBODY
            return
        _skip(plan, c'C')
    if plan.at < plan.end and plan.text[plan.at] > c'9':
        fleet.heading = heading_of(plan.text[plan.at])
        plan.at += 1
    else:
        _count_down(plan)
    fleet.cell = step_from(w, fleet.cell, fleet.heading)


cdef inline bint _outranks(const Fleet* a, const Fleet* b) noexcept nogil:
    if a.ships != b.ships:
        return a.ships > b.ships
    return a.cargo > b.cargo if a.cargo != b.cargo else a.heading < b.heading


cdef inline void _merge(World* w, int first, int owner) noexcept nogil:
    cdef Fleet* leader = NULL
    cdef Fleet* best
    cdef int i
    while True:
        best, i = NULL, first
        while i != NOBODY:
            if w.fleets[i].owner == owner and &w.fleets[i] != leader:
                if not best or _outranks(&w.fleets[i], best):
                    best = &w.fleets[i]
            i = w.fleets[i].follower
        if not best:
            return
        if leader:
            leader.cargo += best.cargo
            leader.ships += best.ships
            best.owner = NOBODY
        else:
            leader = best


cdef inline void move_fleets(World* w, const Order* orders) noexcept nogil:
    """Orders, flight and merging. ``orders`` has one for each shipyard, or is NULL."""
    cdef int seat, i, yards = w.yard_count
    cdef Fleet* fleet
    w.serial = 0
    for seat in range(w.seats):
        for i in range(yards):
            if w.yards[i].owner == seat:
                if orders:
                    _obey(w, &w.yards[i], &orders[i])
                w.yards[i].age += 1
                w.kore[w.yards[i].cell] = 0
        for i in range(w.fleet_count):
            if w.fleets[i].owner == seat:
                _fly(w, &w.fleets[i])
    for i in range(w.fleet_count - 1, -1, -1):
        fleet = &w.fleets[i]
        if fleet.owner != NOBODY:
            fleet.follower, w.fleet_at[fleet.cell] = w.fleet_at[fleet.cell], i
    for i in range(w.fleet_count):
        if w.fleets[i].owner != NOBODY and w.fleets[i].follower != NOBODY:
            _merge(w, i, w.fleets[i].owner)


cdef inline void _collide(World* w, int first) noexcept nogil:
    cdef int cell = w.fleets[first].cell, yard = w.yard_at[cell], i = first, winner = NOBODY
    cdef int most = 0, second = 0
    cdef double* heir
    while i != NOBODY:
        if w.fleets[i].owner != NOBODY:
            second = max(second, min(most, w.fleets[i].ships))
            if w.fleets[i].ships > most:
                winner, most = i, w.fleets[i].ships
        i = w.fleets[i].follower
    if most > second:
        w.fleets[winner].ships -= second
        heir = &w.fleets[winner].cargo
    else:
        winner = NOBODY
        heir = &w.kore[cell] if yard == NOBODY else &w.banks[w.yards[yard].owner]
    i = first
    while i != NOBODY:
        if w.fleets[i].owner != NOBODY and i != winner:
            heir[0] += w.fleets[i].cargo
            w.fleets[i].owner = NOBODY
        i = w.fleets[i].follower
    w.fleet_at[cell] = winner
    if winner != NOBODY:
        w.fleets[winner].follower = NOBODY


cdef inline void _land(World* w, bint friendly) noexcept nogil:
    cdef int i, index
    cdef Yard* yard
    cdef Fleet* fleet
    for i in range(w.yard_count):
        yard = &w.yards[i]
        index = w.fleet_at[yard.cell]
        if index == NOBODY or (w.fleets[index].owner == yard.owner) != friendly:
            continue
        fleet = &w.fleets[index]
        if not friendly and fleet.ships > yard.ships:
            w.banks[fleet.owner] += fleet.cargo
            _add_yard(w, fleet.owner, yard.cell, fleet.ships - yard.ships, 1)
            yard.owner = NOBODY
        else:
            w.banks[yard.owner] += fleet.cargo
            yard.ships += fleet.ships if friendly else -fleet.ships
        fleet.owner = w.fleet_at[yard.cell] = NOBODY


cdef inline int _aim(World* w) noexcept nogil:
    """Note who hits whom, and return how many are hit."""
    cdef int i, heading, index, victims = 0, headings = HEADINGS if w.size > 2 else 2
    cdef Clash* clash
    for i in range(w.fleet_count):
        if w.fleets[i].owner == NOBODY:
            continue
        for heading in range(headings):
            index = w.fleet_at[step_from(w, w.fleets[i].cell, heading)]
            if index == NOBODY or w.fleets[index].owner == w.fleets[i].owner:
                continue
            if victims == 0:
                _clear_clashes(w)
            clash = &w.clashes[index]
            if clash.attacker_count == 0:
                w.clashes[victims].victim = index
                victims += 1
            clash.attackers[clash.attacker_count] = i
            clash.attacker_count += 1
    return victims


cdef inline void _clear_clashes(World* w) noexcept nogil:
    cdef int i
    for i in range(w.fleet_count):
        w.clashes[i].attacker_count = w.clashes[i].share_count = 0
        w.clashes[i].strength = w.fleets[i].ships


cdef inline void _exchange_fire(World* w) noexcept nogil:
    cdef int n, k, damage, creditors = 0
    cdef double total
    cdef Fleet* fleet
    cdef Clash* clash
    cdef Clash* attacker
    for n in range(_aim(w)):
        fleet, clash, damage = &w.fleets[w.clashes[n].victim], &w.clashes[w.clashes[n].victim], 0
        for k in range(clash.attacker_count):
            damage += w.clashes[clash.attackers[k]].strength
        if damage < fleet.ships:
            fleet.ships -= damage
            continue
        w.kore[fleet.cell] += fleet.cargo / 2
        for k in range(clash.attacker_count):
            attacker = &w.clashes[clash.attackers[k]]
            if attacker.share_count == 0:
                w.clashes[creditors].creditor = clash.attackers[k]
                creditors += 1
            attacker.shares[attacker.share_count] = fleet.cargo / 2 * attacker.strength / damage
            attacker.share_cells[attacker.share_count] = fleet.cell
            attacker.share_count += 1
        fleet.owner = w.fleet_at[fleet.cell] = NOBODY
    for n in range(creditors):
        fleet, clash = &w.fleets[w.clashes[n].creditor], &w.clashes[w.clashes[n].creditor]
        total = 0
        for k in range(clash.share_count):
            total += clash.shares[k]
            if fleet.owner == NOBODY:
                w.kore[clash.share_cells[k]] += clash.shares[k]
        fleet.cargo += total


cdef inline void _mine_and_regrow(World* w) noexcept nogil:
    cdef int i
    cdef double taken, growth = w.growth, most = w.most_regrown
    cdef double* kore = w.kore
    cdef Fleet* fleet
    for i in range(w.fleet_count):
        fleet = &w.fleets[i]
        if fleet.owner != NOBODY:
            if fleet.rated != fleet.ships:
                fleet.rated, fleet.rate = fleet.ships, mining_rate(fleet.ships)
            taken = round_to_thousandths(max(kore[fleet.cell], 0) * fleet.rate)
            fleet.cargo += taken
            kore[fleet.cell] -= taken
    for i in range(w.cells):
        if (kore[i] != 0) & (kore[i] < most) & ((w.fleet_at[i] & w.yard_at[i]) == NOBODY):
            taken = kore[i] * growth  # rounding may have mined a cell a hair below 0
            kore[i] = round_to_thousandths(taken) if taken > 0 else -round_to_thousandths(-taken)


cdef inline void resolve_turn(World* w) noexcept nogil:
    """Collisions, landings, side damage, mining and regrowth."""
    cdef int i
    for i in range(w.fleet_count):
        if w.fleets[i].owner == NOBODY:
            continue
        if w.fleets[i].follower == NOBODY:
            w.fleet_at[w.fleets[i].cell] = i
        else:
            _collide(w, i)
    _land(w, False)
    _land(w, True)
    _exchange_fire(w)
    _mine_and_regrow(w)
    for i in range(w.fleet_count):
        w.fleet_at[w.fleets[i].cell] = NOBODY
    tidy(w)
    w.step += 1
