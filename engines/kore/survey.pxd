# Who is ahead, whose each cell is, and what either side could still launch.

from libc.stdint cimport int16_t
from libc.string cimport memset

from entrant.engines.core.maths cimport expf, logf
from entrant.engines.kore.planner_state cimport (
    FAR, WAIT, PlannerState, ShipyardPlan, clamp, is_ours,
)
from entrant.engines.kore.projection cimport HORIZON, MAX_SITES, Site
from entrant.engines.kore.world cimport HEADINGS, MAX_PLAYERS, NOBODY, World, distance, spawn_limit


cdef extern from *:
    const int SETTLED "8"  # a shipyard counts for whoever has it this many turns from now
    const int FEARED "24"  # attacks that would land later can still be prepared for
    const int LEAD_SHIPS "20"  # added to both sides, so that a few ships make no great lead
    const double MIN_SPAWN_COST "1e-3"
    const int THRIFT_END "20"  # steps before the end, from which no kore is left to regrow
    const double MAX_LOGIT "20.0"
    const double EVEN_NEED "0.5"  # of a shipyard that could just withstand the worst attack
    const int NEED_SHIPS "20"  # added to a shipyard's mean ships, by which its slack is divided


cdef inline void _count(PlannerState* p) noexcept nogil:
    cdef const World* w = p.w
    cdef int ships[<int>MAX_PLAYERS]
    cdef int yards[<int>MAX_PLAYERS]
    cdef int i
    cdef float cargo = 0, until
    p.capacity = p.their_ships = p.their_yards = 0
    for i in range(MAX_PLAYERS):
        ships[i] = yards[i] = 0
    for i in range(w.yard_count):
        ships[w.yards[i].owner] += w.yards[i].ships
        yards[w.yards[i].owner] += 1
        p.capacity += spawn_limit(w.yards[i].age + SETTLED) if is_ours(p, i) else 0
    for i in range(w.fleet_count):
        ships[w.fleets[i].owner] += w.fleets[i].ships
        cargo += w.fleets[i].cargo if w.fleets[i].owner == p.me else 0
    for i in range(w.seats):
        if i != p.me:
            p.their_ships = max(p.their_ships, ships[i])
            p.their_yards = max(p.their_yards, yards[i])
    p.our_ships, p.our_yards, p.bank = ships[p.me], yards[p.me], w.banks[p.me]
    p.steps_left, p.plan_count = w.last_step - w.step, min(w.yard_count, <int>MAX_SITES)
    p.lead = logf((p.our_ships + <float>LEAD_SHIPS) / (p.their_ships + LEAD_SHIPS))
    p.surplus = (p.bank + p.s.surplus_cargo * cargo) / (
        p.s.surplus_turns * max(p.capacity, 1) * max(w.spawn_cost, MIN_SPAWN_COST)
    )
    until = p.s.spawn_until_behind if p.lead < 0 else p.s.spawn_until
    p.wants_ships = p.steps_left > until and (
        p.our_ships < max(p.s.spawn_enough, p.s.spawn_lead * p.their_ships)
    )


cdef inline void _share_out(PlannerState* p) noexcept nogil:
    cdef const World* w = p.w
    cdef const Site* site
    cdef int i, cell, steps, side, turn = min(SETTLED, p.proj.turns)
    cdef float thrift = p.s.thrift * clamp((p.steps_left - THRIFT_END) / p.s.thrift_until, 0, 1)
    cdef float room
    for cell in range(w.cells):
        p.home[cell], p.home_steps[cell], p.rival_steps[cell] = NOBODY, FAR, FAR
    for i in range(p.proj.site_count):
        site = &p.proj.sites[i]
        side = site.side[turn] if site.side[turn] else site.side[p.proj.turns]
        for cell in range(w.cells):
            steps = distance(w, site.cell, cell)
            if side < 0:
                p.rival_steps[cell] = min(p.rival_steps[cell], steps)
            elif steps < p.home_steps[cell]:
                p.home[cell], p.home_steps[cell] = i, steps
    for cell in range(w.cells):
        room = (p.rival_steps[cell] - p.home_steps[cell] - p.s.frontier_shift) / p.s.frontier_width
        p.frontier[cell] = 1 / (1 + expf(clamp(room, -MAX_LOGIT, MAX_LOGIT)))
        room = clamp(1 - w.kore[cell] / max(w.most_regrown, 1), 0, 1)
        p.weight[cell] = (
            1 + p.s.poaching * p.frontier[cell] - thrift * room * (1 - p.frontier[cell])
        )


cdef inline void _spread_threat(PlannerState* p) noexcept nogil:
    """A rival sees our launch a turn later, and reaches one cell beyond where it flies."""
    cdef const World* w = p.w
    cdef const Site* site
    cdef const int16_t* steps
    cdef float* reach = p.scratch
    cdef float* layer
    cdef int turn, i
    memset(p.threat, 0, w.cells * sizeof(float))
    for turn in range(1, p.proj.turns + 1):
        layer = p.threat + turn * w.cells
        for i in range(w.cells):
            reach[i] = layer[i - w.cells]
        for i in range(p.proj.site_count):
            site = &p.proj.sites[i]
            if site.side[turn] < 0:
                reach[site.cell] = max(reach[site.cell], site.ships[turn] + site.spawned[turn])
        for i in range(w.cells):
            steps = w.steps + i * HEADINGS
            layer[i] = max(
                max(reach[i], max(reach[steps[0]], reach[steps[1]])),
                max(reach[steps[2]], reach[steps[3]]),
            )


cdef inline void _plan_garrison(PlannerState* p, int index) noexcept nogil:
    cdef ShipyardPlan* plan = &p.plans[index]
    cdef const Site* site = &p.proj.sites[index]
    cdef const Site* other
    cdef float most[<int>HORIZON + 1]
    cdef float total[<int>HORIZON + 1]
    cdef float helpers[<int>HORIZON + 1]
    cdef int turn, i, steps, last = min(FEARED, p.proj.turns)
    cdef float force, least = 1e9
    for turn in range(HORIZON + 1):
        most[turn] = total[turn] = helpers[turn] = plan.held[turn] = 0
    for i in range(p.proj.site_count):
        other = &p.proj.sites[i]
        steps = distance(p.w, site.cell, other.cell)
        for turn in range(steps if i != index else FAR, last + 1):
            if other.side[turn - steps] < 0:
                force = other.ships[turn - steps] + other.spawned[turn - steps]
                most[turn] = max(most[turn], force)
                total[turn] += force
            elif other.side[turn - steps] > 0 and steps < p.rival_steps[site.cell]:
                helpers[turn] += other.ships[turn - steps]
    plan.duty.job, plan.free[0], plan.slack[0] = WAIT, site.ships[0], least
    for turn in range(1, HORIZON + 1):
        plan.free[turn] = plan.free[turn - 1]
        if turn <= p.proj.turns:
            plan.free[turn] = min(plan.free[turn], site.ships[turn] if site.side[turn] > 0 else 0)
        if turn <= last and most[turn] > 0:
            force = most[turn] + p.s.rival_teamwork * (total[turn] - most[turn])
            force -= site.ships[turn] * site.side[turn] + site.spawned[turn]
            least = min(least, p.s.own_teamwork * helpers[turn] - force)
        plan.slack[turn] = least
    plan.need = clamp(EVEN_NEED - least / (p.our_ships / max(p.our_yards, 1) + NEED_SHIPS), 0, 1)


cdef inline void survey(PlannerState* p) noexcept nogil:
    cdef int yard
    _count(p)
    _share_out(p)
    _spread_threat(p)
    for yard in range(p.plan_count):
        if is_ours(p, yard):
            _plan_garrison(p, yard)
