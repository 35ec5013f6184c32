"""Scores a shipyard's launches by their gain over the ships and the turn that they use up."""

from libc.math cimport powf

from entrant.engines.kore.mind cimport MINE, RAID, Candidate, Post, clamp, offer
from entrant.engines.kore.outlook cimport HORIZON, Site
from entrant.engines.kore.routes cimport launch
from entrant.engines.kore.turn cimport begin_turn, end_turn
from entrant.engines.kore.voyages cimport MOST_CHARS, RAIDS_KEPT, Log, Voyage, Voyages, explore
from entrant.engines.kore.world cimport (
    IDLE, World, copy_world, mining_rate, plan_limit, spawn_limit,
)

cdef enum:
    RUNGS = 13  # the least fleets for each length of plan, and last all that are free

cdef int[<int>RUNGS] LADDER = [2, 3, 5, 8, 13, 21, 34, 55, 91, 149, 245, 404, 0]


cdef struct Prices:
    float action
    float share  # of the ships, for each shipyard
    float patience


cdef inline float _rate(
    const Mind* m, const Post* post, const Prices* p, float gain, int ships, int length, bint away
) noexcept nogil:
    cdef float slack = post.slack[length + 4 if away else length - 1]
    cdef float bare = clamp(1 - slack / ships, 0, 1)
    return gain / ((p.action + length * (ships / p.share)) * (1 + m.s.guard * bare * length / 10))


cdef inline float _mined(const Mind* m, const Log* log, int ships, float rate) noexcept nogil:
    cdef float kore = log.fresh + (1 - rate) * log.again
    if log.menace >= ships:
        kore -= min(m.s.cargo_risk * log.exposed, <float>0.95 * kore)
    kore *= rate
    if log.partner:
        kore -= (
            m.s.sandwich_risk * m.w.spawn_cost * log.sandwiched * min(ships / log.partner, <float>1)
        )
    return kore


cdef float _fortune(Mind* m, int turns) noexcept nogil:
    """Our lead in kore after so many turns of the present orders, with trades as we value them."""
    cdef World* b = &m.trial
    cdef double worth = 0, ours = m.w.spawn_cost
    cdef double theirs = max(ours + m.s.trade * m.lead, ours / 2)
    cdef int i
    copy_world(b, m.w)
    for i in range(turns):
        begin_turn(b, m.orders if i == 0 else NULL)
        end_turn(b)
    for i in range(b.seats):
        worth += b.banks[i] if i == m.me else -b.banks[i]
    for i in range(b.fleet_count):
        if b.fleets[i].owner == m.me:
            worth += b.fleets[i].cargo + ours * b.fleets[i].ships
        else:
            worth -= b.fleets[i].cargo + theirs * b.fleets[i].ships
    for i in range(b.yard_count):
        worth += (b.yards[i].ships + b.convert_cost) * (
            ours if b.yards[i].owner == m.me else -theirs
        )
    return worth


cdef void _offer_raids(
    Mind* m, int index, const Voyages* found, const Prices* p, float ideal
) noexcept nogil:
    """Each is flown on a copy of the board, which settles merges, shares and later meetings."""
    cdef const Voyage* raid
    cdef Candidate made
    cdef int i, turns = 0, at
    cdef float calm = 0
    for i in range(RAIDS_KEPT):
        if found.raids[i].key > 0:
            turns = max(turns, found.raids[i].route.length)
    if turns:
        calm = _fortune(m, turns)
    for i in range(RAIDS_KEPT):
        raid = &found.raids[i]
        if raid.key <= 0 or raid.ships > m.posts[index].free[<int>HORIZON]:
            continue
        made = launch(RAID, &raid.route, raid.ships, 0, 0)
        m.orders[index] = made.order
        made.gain = _fortune(m, turns) - calm
        m.orders[index].kind, at = IDLE, raid.log.turn * m.w.cells + raid.log.cell
        if m.threat[at] > raid.ships * (1 - 1 / m.s.raid_margin):
            made.gain *= 1 - m.s.raid_doubt * m.frontier[raid.log.cell]
        made.score = m.s.raid / ideal * _rate(
            m, &m.posts[index], p, made.gain, raid.ships, min(made.length, HORIZON - 4), True
        )
        if made.score > 0:  # the order of great raids is kept, and all stay below the duties
            made.score = made.score if made.score < 1 else 1.9 - 0.9 / made.score
            offer(m, &made)


cdef Prices _prices(const Mind* m, int index) noexcept nogil:
    cdef Prices p
    cdef float rich = min(m.surplus, <float>1) if m.wants_ships else 0
    cdef float bought = m.s.bank_ships * min(m.bank / max(m.w.spawn_cost, 1e-3), 10.0 * m.capacity)
    p.action = m.s.action_cost + m.s.action_rich * rich * (
        spawn_limit(m.w.yards[index].age) * m.our_yards / <float>m.capacity
    )
    p.share = (m.our_ships + bought + 1) / m.our_yards
    p.patience = m.s.patience + (m.s.patience_rich - m.s.patience) * rich
    return p


cdef void offer_launches(Mind* m, int index) noexcept nogil:
    """The best voyage for each size of fleet, and the raids."""
    cdef const Post* post = &m.posts[index]
    cdef const Site* site = &m.o.sites[index]
    cdef int soon = min(<int>m.s.look_ahead, m.o.turns), rung, away, length, chars, ships, free
    cdef int most = max(post.free[1], site.ships[soon] + <int>site.spawned[soon] * m.wants_ships)
    cdef Prices p = _prices(m, index)
    cdef Voyages found
    cdef const Voyage* voyage
    cdef Candidate best[<int>RUNGS]
    cdef float ideal = 1e-6, rate, discount, gain, score
    if post.free[1] < 2:
        return
    explore(m, index, most, &found)
    for rung in range(RUNGS):
        best[rung].score = 0
        for away in range(2):
            for length in range(2, found.longest + 1):
                free = post.free[<int>HORIZON if away else length - 1]
                ships = LADDER[rung] if LADDER[rung] else free
                if not 2 <= ships <= most:
                    continue
                rate, discount = mining_rate(ships), powf(p.patience, length)
                for chars in range(1, min(plan_limit(ships), <int>MOST_CHARS) + 1):
                    voyage = &found.mining[away][length][chars]
                    if voyage.key <= 0:
                        continue
                    gain = _mined(m, &voyage.log, ships, rate)
                    score = gain * discount * voyage.welcome
                    score = _rate(m, post, &p, score, ships, length, away)
                    if ships <= free or free == site.ships[0]:
                        ideal = max(ideal, score)
                    if ships <= free and score > best[rung].score:
                        best[rung] = launch(MINE, &voyage.route, ships, score, gain)
    _offer_raids(m, index, &found, &p, ideal)
    for rung in range(RUNGS):
        if best[rung].score > 0:
            best[rung].score /= ideal
            offer(m, &best[rung])
