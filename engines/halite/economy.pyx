"""When to buy a ship, and where and when to build a dropoff."""

from libc.math cimport expf

from entrant.engines.halite.mind cimport (
    FUTURE_HOME, HALITE, HOME, OUR_CROWD, PROSPECT, SCRATCH, THEIR_CROWD,
)
from entrant.engines.halite.survey cimport blur
from entrant.engines.halite.world cimport BUILD, NOBODY, Ship, World, building_price, distance

cdef float MEMORY = 0.95  # of the running share of inspired ships
cdef float URGENT = 1e6


cdef float _lead(const Mind* m, float ours, float stock) noexcept nogil:
    """What we would mine beyond a rival, as all fleets deplete the stock at one rate per ship."""
    cdef float ships = max(ours + m.theirs, <float>1e-3)
    cdef float effort = m.s.harvest * ships * max(m.turns_left - 10, 0) / m.w.cells
    return stock * (1 - expf(-effort)) * (ours - m.rivalry * m.theirs) / ships


cdef void value_ships(Mind* m) noexcept nogil:
    cdef const World* w = m.w
    cdef int i, inspired = 0
    cdef float stock = max(w.halite_left - m.s.dregs * m.first_halite, <float>0), wanted
    for i in range(w.ship_count):
        inspired += (w.ships[i].owner == m.me) * w.ships[i].inspired
    m.inspired_share = MEMORY * m.inspired_share + (1 - MEMORY) * inspired / max(m.ours, 1)
    stock *= 1 + m.s.inspired_gain * w.rules.bonus * m.inspired_share
    m.ship_value = max(_lead(m, m.ours + 1, stock) - _lead(m, m.ours, stock), <float>0)
    wanted = m.s.spawn_at
    if m.theirs:
        wanted *= expf(m.s.spawn_behind * (m.ours - <float>m.theirs / max(m.rivals, 1)))
    m.wants_ship = m.ship_value > wanted * w.rules.ship_cost and m.turns_left > m.s.spawn_turns


cdef int _best_site(Mind* m) noexcept nogil:
    cdef const World* w = m.w
    cdef float* wealth = m.fields[<int>SCRATCH]
    cdef const float* halite = m.fields[<int>HALITE]
    cdef float best = m.s.site_least * w.rules.dropoff_cost / 4000, score, steps, escort
    cdef int cell, site = NOBODY
    if m.turns_left < m.s.site_turns:
        return NOBODY
    if m.ours + (m.site != NOBODY) < m.s.site_first + m.s.site_next * (m.structures - 1):
        return NOBODY
    for cell in range(w.cells):
        score = m.fields[<int>PROSPECT][cell] - halite[cell]
        wealth[cell] = halite[cell] + m.s.site_inspired * score
    blur(m, wealth, m.s.site_reach, True)
    for cell in range(w.cells):
        steps, escort = m.fields[<int>HOME][cell], m.fields[<int>OUR_CROWD][cell]
        if steps < m.s.site_gap or w.structure[cell] != NOBODY:
            continue
        score = wealth[cell] + m.s.site_cell * halite[cell]
        score *= min(steps / m.s.site_ideal, 1 - m.s.site_far * (steps - m.s.site_ideal))
        score *= escort / (escort + m.s.site_escort + <float>1e-6)
        score /= max(1 + m.s.site_rivals * m.fields[<int>THEIR_CROWD][cell], <float>0.5)
        if cell == m.site:
            score *= m.s.site_loyalty
        if score > best:
            best, site = score, cell
    return site


cdef void plan_dropoff(Mind* m) noexcept nogil:
    """Pick the site, order what can be built now, and keep its price back from new ships."""
    cdef const World* w = m.w
    cdef const Ship* ship
    cdef const float* home = m.fields[<int>HOME]
    cdef float bank = w.players[m.me].bank, coming = 0, price, gain
    cdef int i
    m.site = _best_site(m)
    for i in range(w.cells):
        m.fields[<int>FUTURE_HOME][i] = (
            home[i] if m.site == NOBODY else min(home[i], <float>distance(w, i, m.site))
        )
    for i in range(w.ship_count):
        ship = &w.ships[i]
        if ship.owner != m.me:
            continue
        # A great spill is banked at once by building on it.
        gain = w.halite[ship.cell] + ship.cargo - w.rules.dropoff_cost - m.ship_value
        m.traces[i].worth[<int>BUILD] = -URGENT
        if w.structure[ship.cell] == NOBODY and building_price(w, ship) <= bank and (
            ship.cell == m.site or gain > w.rules.hold
        ):
            m.traces[i].worth[<int>BUILD] = URGENT
            bank -= building_price(w, ship)
        elif m.traces[i].returning and m.fields[<int>FUTURE_HOME][ship.cell] == home[ship.cell]:
            coming += ship.cargo
    m.funded = False
    if m.site != NOBODY:
        price = w.rules.dropoff_cost - w.halite[m.site] - 0.9 * w.rules.hold
        m.funded = bank + m.s.site_credit * coming >= price
        bank -= m.s.site_reserve * max(price, <float>0)
    m.can_buy = bank >= w.rules.ship_cost
