# What ships and rivals are worth, when to buy a ship, and where and when to build a dropoff.

from entrant.engines.core.maths cimport expf
from entrant.engines.halite.planner_state cimport (
    FUTURE_HOME, HALITE, HOME, OUR_CROWD, PROSPECT, SCRATCH, THEIR_CROWD, PlannerState,
)
from entrant.engines.halite.stakes cimport find_stakes
from entrant.engines.halite.survey cimport blur
from entrant.engines.halite.world cimport (
    BUILD, MAX_PLAYERS, NOBODY, Ship, World, building_price, distance,
)


cdef extern from *:
    const float MEMORY "0.95f"  # of the running share of inspired ships
    const float URGENT "1e6f"


cdef inline float _lead(const PlannerState* p, float ours, float stock) noexcept nogil:
    """What we would mine beyond a rival, as all fleets deplete the stock at one rate per ship."""
    cdef float ships = max(ours + p.theirs, <float>1e-3)
    cdef float effort = p.s.harvest * ships * max(p.turns_left - 10, 0) / p.w.cells
    return stock * (1 - expf(-effort)) * (ours - p.rivalry * p.theirs) / ships


cdef inline void value_ships(PlannerState* p) noexcept nogil:
    cdef const World* w = p.w
    cdef int i, inspired = 0
    cdef float stock = max(w.halite_left - p.s.dregs * p.first_halite, <float>0), wanted
    for i in range(w.ship_count):
        inspired += (w.ships[i].owner == p.me) * w.ships[i].inspired
    p.inspired_share = MEMORY * p.inspired_share + (1 - MEMORY) * inspired / max(p.ours, 1)
    stock *= 1 + p.s.inspired_gain * w.rules.bonus * p.inspired_share
    p.ship_value = max(_lead(p, p.ours + 1, stock) - _lead(p, p.ours, stock), <float>0)
    wanted = p.s.spawn_at
    if p.theirs:
        wanted *= expf(p.s.spawn_behind * (p.ours - <float>p.theirs / max(p.rivals, 1)))
    p.wants_ship = p.ship_value > wanted * w.rules.ship_cost and p.turns_left > p.s.spawn_turns


cdef inline void weigh_rivals(PlannerState* p) noexcept nogil:
    cdef const World* w = p.w
    cdef float wealth[<int>MAX_PLAYERS]
    cdef int i
    for i in range(w.seats):
        wealth[i] = w.players[i].bank + w.players[i].ships * p.ship_value
    for i in range(w.ship_count):
        wealth[w.ships[i].owner] += w.ships[i].cargo
    find_stakes(w, p.me, wealth, p.stakes)


cdef inline int _best_site(PlannerState* p) noexcept nogil:
    cdef const World* w = p.w
    cdef float* wealth = p.fields[<int>SCRATCH]
    cdef const float* halite = p.fields[<int>HALITE]
    cdef float best = p.s.site_least * w.rules.dropoff_cost / 4000, score, steps, escort
    cdef int cell, site = NOBODY
    if p.turns_left < p.s.site_turns:
        return NOBODY
    if p.ours + (p.site != NOBODY) < p.s.site_first + p.s.site_next * (p.structures - 1):
        return NOBODY
    for cell in range(w.cells):
        score = p.fields[<int>PROSPECT][cell] - halite[cell]
        wealth[cell] = halite[cell] + p.s.site_inspired * score
    blur(p, wealth, p.s.site_reach, True)
    for cell in range(w.cells):
        steps, escort = p.fields[<int>HOME][cell], p.fields[<int>OUR_CROWD][cell]
        if steps < p.s.site_gap or w.structure[cell] != NOBODY:
            continue
        score = wealth[cell] + p.s.site_cell * halite[cell]
        score *= min(steps / p.s.site_ideal, 1 - p.s.site_far * (steps - p.s.site_ideal))
        score *= escort / (escort + p.s.site_escort + <float>1e-6)
        score /= max(1 + p.s.site_rivals * p.fields[<int>THEIR_CROWD][cell], <float>0.5)
        if cell == p.site:
            score *= p.s.site_loyalty
        if score > best:
            best, site = score, cell
    return site


cdef inline void plan_dropoff(PlannerState* p) noexcept nogil:
    """Pick the site, order what can be built now, and keep its price back from new ships."""
    cdef const World* w = p.w
    cdef const Ship* ship
    cdef const float* home = p.fields[<int>HOME]
    cdef float bank = w.players[p.me].bank, coming = 0, price, gain
    cdef int i
    p.site = _best_site(p)
    for i in range(w.cells):
        p.fields[<int>FUTURE_HOME][i] = (
            home[i] if p.site == NOBODY else min(home[i], <float>distance(w, i, p.site))
        )
    for i in range(w.ship_count):
        ship = &w.ships[i]
        if ship.owner != p.me:
            continue
        # A great spill is banked at once by building on it.
        gain = w.halite[ship.cell] + ship.cargo - w.rules.dropoff_cost - p.ship_value
        p.traces[i].worth[<int>BUILD] = -URGENT
        if w.structure[ship.cell] == NOBODY and building_price(w, ship) <= bank and (
            ship.cell == p.site or gain > w.rules.hold
        ):
            p.traces[i].worth[<int>BUILD] = URGENT
            bank -= building_price(w, ship)
        elif p.traces[i].returning and p.fields[<int>FUTURE_HOME][ship.cell] == home[ship.cell]:
            coming += ship.cargo
    p.funded = False
    if p.site != NOBODY:
        price = w.rules.dropoff_cost - w.halite[p.site] - 0.9 * w.rules.hold
        p.funded = bank + p.s.site_credit * coming >= price
        bank -= p.s.site_reserve * max(price, <float>0)
    p.can_buy = bank >= w.rules.ship_cost
