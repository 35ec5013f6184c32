# Scores a shipyard's launches by their gain over the ships and the turn that they use up.

from entrant.engines.core.maths cimport powf
from entrant.engines.kore.planner_state cimport (
    MINE, RAID, Candidate, PlannerState, ShipyardPlan, clamp, offer,
)
from entrant.engines.kore.projection cimport HORIZON, Site
from entrant.engines.kore.route_search cimport (
    MAX_CARGO_RISK, MAX_CHARS, RAIDS_KEPT, BestTrips, Log, Trip, search_routes,
)
from entrant.engines.kore.routes cimport launch
from entrant.engines.kore.state cimport begin_turn, end_turn
from entrant.engines.kore.world cimport (
    IDLE, World, copy_world, mining_rate, plan_limit, spawn_limit,
)


cdef enum:
    RUNGS = 13  # the least fleets for each length of plan, and last all that are free


cdef struct Prices:
    float action
    float share  # of the ships, for each shipyard
    float patience


cdef inline float _rate(
    const PlannerState* p, const ShipyardPlan* plan, const Prices* prices, float gain, int ships,
    int length, bint away
) noexcept nogil:
    cdef float slack = plan.slack[length + 4 if away else length - 1]
    cdef float bare = clamp(1 - slack / ships, 0, 1)
    return gain / (
        (prices.action + length * (ships / prices.share)) * (1 + p.s.guard * bare * length / 10)
    )


cdef inline float _mined(
    const PlannerState* p, const Log* log, int ships, float rate
) noexcept nogil:
    cdef float kore = log.fresh + (1 - rate) * log.again
    if log.threat >= ships:
        kore -= min(p.s.cargo_risk * log.exposed, MAX_CARGO_RISK * kore)
    kore *= rate
    if log.partner:
        kore -= (
            p.s.sandwich_risk * p.w.spawn_cost * log.sandwiched * min(ships / log.partner, <float>1)
        )
    return kore


cdef inline float _fortune(PlannerState* p, int turns) noexcept nogil:
    """Our lead in kore after so many turns of the present orders, with trades as we value them."""
    cdef World* b = &p.trial
    cdef double worth = 0, ours = p.w.spawn_cost
    cdef double theirs = max(ours + p.s.trade * p.lead, ours / 2)
    cdef int i
    copy_world(b, p.w)
    for i in range(turns):
        begin_turn(b, p.orders if i == 0 else NULL)
        end_turn(b)
    for i in range(b.seats):
        worth += b.banks[i] if i == p.me else -b.banks[i]
    for i in range(b.fleet_count):
        if b.fleets[i].owner == p.me:
            worth += b.fleets[i].cargo + ours * b.fleets[i].ships
        else:
            worth -= b.fleets[i].cargo + theirs * b.fleets[i].ships
    for i in range(b.yard_count):
        worth += (b.yards[i].ships + b.convert_cost) * (
            ours if b.yards[i].owner == p.me else -theirs
        )
    return worth


cdef inline void _offer_raids(
    PlannerState* p, int index, const BestTrips* found, const Prices* prices, float ideal
) noexcept nogil:
    """Each is flown on a copy of the board, which settles merges, shares and later meetings."""
    cdef const Trip* raid
    cdef Candidate made
    cdef int i, turns = 0, at
    cdef float calm = 0
    for i in range(RAIDS_KEPT):
        if found.raids[i].key > 0:
            turns = max(turns, found.raids[i].route.length)
    if turns:
        calm = _fortune(p, turns)
    for i in range(RAIDS_KEPT):
        raid = &found.raids[i]
        if raid.key <= 0 or raid.ships > p.plans[index].free[<int>HORIZON]:
            continue
        made = launch(RAID, &raid.route, raid.ships, 0, 0)
        p.orders[index] = made.order
        made.gain = _fortune(p, turns) - calm
        p.orders[index].kind, at = IDLE, raid.log.turn * p.w.cells + raid.log.cell
        if p.threat[at] > raid.ships * (1 - 1 / p.s.raid_margin):
            made.gain *= 1 - p.s.raid_doubt * p.frontier[raid.log.cell]
        made.score = p.s.raid / ideal * _rate(
            p, &p.plans[index], prices, made.gain, raid.ships, min(made.length, HORIZON - 4), True
        )
        if made.score > 0:  # the order of great raids is kept, and all stay below the duties
            made.score = made.score if made.score < 1 else 1.9 - 0.9 / made.score
            offer(p, &made)


cdef inline Prices _prices(const PlannerState* p, int index) noexcept nogil:
    cdef Prices prices
    cdef float rich = min(p.surplus, <float>1) if p.wants_ships else 0
    cdef float bought = p.s.bank_ships * min(p.bank / max(p.w.spawn_cost, 1e-3), 10.0 * p.capacity)
    prices.action = p.s.action_cost + p.s.action_rich * rich * (
        spawn_limit(p.w.yards[index].age) * p.our_yards / <float>p.capacity
    )
    prices.share = (p.our_ships + bought + 1) / p.our_yards
    prices.patience = p.s.patience + (p.s.patience_rich - p.s.patience) * rich
    return prices


cdef inline void offer_launches(PlannerState* p, int index) noexcept nogil:
    """The best trip for each size of fleet, and the raids."""
    cdef const ShipyardPlan* plan = &p.plans[index]
    cdef const Site* site = &p.proj.sites[index]
    cdef int soon = min(<int>p.s.look_ahead, p.proj.turns), rung, away, length, chars, ships, free
    cdef int most = max(plan.free[1], site.ships[soon] + <int>site.spawned[soon] * p.wants_ships)
    cdef Prices prices = _prices(p, index)
    cdef int[<int>RUNGS] ladder = [2, 3, 5, 8, 13, 21, 34, 55, 91, 149, 245, 404, 0]
    cdef BestTrips found
    cdef const Trip* trip
    cdef Candidate best[<int>RUNGS]
    cdef float ideal = 1e-6, rate, discount, gain, score
    if plan.free[1] < 2:
        return
    search_routes(p, index, most, &found)
    for rung in range(RUNGS):
        best[rung].score = 0
        for away in range(2):
            for length in range(2, found.longest + 1):
                free = plan.free[<int>HORIZON if away else length - 1]
                ships = ladder[rung] if ladder[rung] else free
                if not 2 <= ships <= most:
                    continue
                rate, discount = mining_rate(ships), powf(prices.patience, length)
                for chars in range(1, min(plan_limit(ships), <int>MAX_CHARS) + 1):
                    trip = &found.mining[away][length][chars]
                    if trip.key <= 0:
                        continue
                    gain = _mined(p, &trip.log, ships, rate)
                    score = gain * discount * trip.welcome
                    score = _rate(p, plan, &prices, score, ships, length, away)
                    if ships <= free or free == site.ships[0]:
                        ideal = max(ideal, score)
                    if ships <= free and score > best[rung].score:
                        best[rung] = launch(MINE, &trip.route, ships, score, gain)
    _offer_raids(p, index, &found, &prices, ideal)
    for rung in range(RUNGS):
        if best[rung].score > 0:
            best[rung].score /= ideal
            offer(p, &best[rung])
