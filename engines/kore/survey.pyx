"""Who is ahead, whose each cell is, and what either side could still launch."""

from libc.math cimport expf, logf
from libc.stdint cimport int16_t
from libc.string cimport memset

from entrant.engines.kore.mind cimport FAR, WAIT, Post, clamp, is_ours
from entrant.engines.kore.outlook cimport HORIZON, MOST_SITES, Site
from entrant.engines.kore.world cimport (
    HEADINGS, MAX_PLAYERS, NOBODY, World, distance, spawn_limit,
)

cdef int SETTLED = 8  # a shipyard counts for whoever has it this many turns from now
cdef int FEARED = 24  # attacks that would land later can still be prepared for


cdef void _count(Mind* m) noexcept nogil:
    cdef const World* w = m.w
    cdef int ships[<int>MAX_PLAYERS]
    cdef int yards[<int>MAX_PLAYERS]
    cdef int i
    cdef float cargo = 0, until
    m.capacity = m.their_ships = m.their_yards = 0
    for i in range(MAX_PLAYERS):
        ships[i] = yards[i] = 0
    for i in range(w.yard_count):
        ships[w.yards[i].owner] += w.yards[i].ships
        yards[w.yards[i].owner] += 1
        m.capacity += spawn_limit(w.yards[i].age + SETTLED) if is_ours(m, i) else 0
    for i in range(w.fleet_count):
        ships[w.fleets[i].owner] += w.fleets[i].ships
        cargo += w.fleets[i].cargo if w.fleets[i].owner == m.me else 0
    for i in range(w.seats):
        if i != m.me:
            m.their_ships = max(m.their_ships, ships[i])
            m.their_yards = max(m.their_yards, yards[i])
    m.our_ships, m.our_yards, m.bank = ships[m.me], yards[m.me], w.banks[m.me]
    m.steps_left, m.post_count = w.last_step - w.step, min(w.yard_count, <int>MOST_SITES)
    m.lead = logf((m.our_ships + <float>20) / (m.their_ships + 20))
    m.surplus = (m.bank + m.s.surplus_cargo * cargo) / (
        m.s.surplus_turns * max(m.capacity, 1) * max(w.spawn_cost, 1e-3)
    )
    until = m.s.spawn_until_behind if m.lead < 0 else m.s.spawn_until
    m.wants_ships = m.steps_left > until and (
        m.our_ships < max(m.s.spawn_enough, m.s.spawn_lead * m.their_ships)
    )


cdef void _share_out(Mind* m) noexcept nogil:
    cdef const World* w = m.w
    cdef const Site* site
    cdef int i, cell, steps, side, turn = min(SETTLED, m.o.turns)
    cdef float thrift = m.s.thrift * clamp((m.steps_left - 20) / m.s.thrift_until, 0, 1), room
    for cell in range(w.cells):
        m.home[cell], m.home_steps[cell], m.rival_steps[cell] = NOBODY, FAR, FAR
    for i in range(m.o.site_count):
        site = &m.o.sites[i]
        side = site.side[turn] if site.side[turn] else site.side[m.o.turns]
        for cell in range(w.cells):
            steps = distance(w, site.cell, cell)
            if side < 0:
                m.rival_steps[cell] = min(m.rival_steps[cell], steps)
            elif steps < m.home_steps[cell]:
                m.home[cell], m.home_steps[cell] = i, steps
    for cell in range(w.cells):
        room = (m.rival_steps[cell] - m.home_steps[cell] - m.s.frontier_shift) / m.s.frontier_width
        m.frontier[cell] = 1 / (1 + expf(clamp(room, -20, 20)))
        room = clamp(1 - w.kore[cell] / max(w.most_regrown, 1), 0, 1)
        m.weight[cell] = (
            1 + m.s.poaching * m.frontier[cell] - thrift * room * (1 - m.frontier[cell])
        )


cdef void _spread_threat(Mind* m) noexcept nogil:
    """A rival sees our launch a turn later, and reaches one cell beyond where it flies."""
    cdef const World* w = m.w
    cdef const Site* site
    cdef const int16_t* steps
    cdef float* reach = m.scratch
    cdef float* layer
    cdef int turn, i
    memset(m.threat, 0, w.cells * sizeof(float))
    for turn in range(1, m.o.turns + 1):
        layer = m.threat + turn * w.cells
        for i in range(w.cells):
            reach[i] = layer[i - w.cells]
        for i in range(m.o.site_count):
            site = &m.o.sites[i]
            if site.side[turn] < 0:
                reach[site.cell] = max(reach[site.cell], site.ships[turn] + site.spawned[turn])
        for i in range(w.cells):
            steps = w.steps + i * HEADINGS
            layer[i] = max(
                max(reach[i], max(reach[steps[0]], reach[steps[1]])),
                max(reach[steps[2]], reach[steps[3]]),
            )


cdef void _man_post(Mind* m, int index) noexcept nogil:
    cdef Post* post = &m.posts[index]
    cdef const Site* site = &m.o.sites[index]
    cdef const Site* other
    cdef float most[<int>HORIZON + 1]
    cdef float total[<int>HORIZON + 1]
    cdef float helpers[<int>HORIZON + 1]
    cdef int turn, i, steps, last = min(FEARED, m.o.turns)
    cdef float force, least = 1e9
    for turn in range(HORIZON + 1):
        most[turn] = total[turn] = helpers[turn] = post.held[turn] = 0
    for i in range(m.o.site_count):
        other = &m.o.sites[i]
        steps = distance(m.w, site.cell, other.cell)
        for turn in range(steps if i != index else FAR, last + 1):
            if other.side[turn - steps] < 0:
                force = other.ships[turn - steps] + other.spawned[turn - steps]
                most[turn] = max(most[turn], force)
                total[turn] += force
            elif other.side[turn - steps] > 0 and steps < m.rival_steps[site.cell]:
                helpers[turn] += other.ships[turn - steps]
    post.duty.job, post.free[0], post.slack[0] = WAIT, site.ships[0], least
    for turn in range(1, HORIZON + 1):
        post.free[turn] = post.free[turn - 1]
        if turn <= m.o.turns:
            post.free[turn] = min(post.free[turn], site.ships[turn] if site.side[turn] > 0 else 0)
        if turn <= last and most[turn] > 0:
            force = most[turn] + m.s.rival_teamwork * (total[turn] - most[turn])
            force -= site.ships[turn] * site.side[turn] + site.spawned[turn]
            least = min(least, m.s.own_teamwork * helpers[turn] - force)
        post.slack[turn] = least
    post.need = clamp(0.5 - least / (m.our_ships / max(m.our_yards, 1) + 20), 0, 1)


cdef void survey(Mind* m) noexcept nogil:
    cdef int post
    _count(m)
    _share_out(m)
    _spread_threat(m)
    for post in range(m.post_count):
        if is_ours(m, post):
            _man_post(m, post)
