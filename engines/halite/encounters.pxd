# Adds to each of our moves what it risks, wins and gives away among the rivals' ships.

from entrant.engines.halite.planner_state cimport PlannerState, collision_value
from entrant.engines.halite.world cimport MOVES, NOBODY, Ship, World, can_move, distance, step_from


cdef inline float _collisions(const PlannerState* p, const Ship* ship, int cell) noexcept nogil:
    cdef const World* w = p.w
    cdef const Ship* rival
    cdef int way, index
    cdef float total = 0, clear = 1, chance, value
    for way in range(MOVES):
        index = w.occupant[step_from(w, cell, way)]
        if index == NOBODY or w.ships[index].owner == p.me:
            continue
        rival = &w.ships[index]
        chance = p.traces[index].chance[((way - 1) ^ 1) + 1 if way else 0]
        value = collision_value(p, ship, rival, cell)
        if value > 0:
            total += p.s.daring * value * chance * clear
        elif w.structure[cell] != p.me:  # or one ship could close our port for good
            if can_move(w, rival):
                chance += p.s.surprise * (1 - chance)
            total += p.s.caution * value * chance * clear
        clear *= 1 - chance
    return total


cdef inline void _weigh_gifts(const PlannerState* p, const Ship* ship, float* worth) noexcept nogil:
    """A move costs the bonus of each rival that only our coming or staying would inspire."""
    cdef const World* w = p.w
    cdef const Ship* rival
    cdef int i, move, steps, radius = w.rules.radius
    cdef float gift
    for i in range(w.ship_count):
        rival = &w.ships[i]
        steps = distance(w, ship.cell, rival.cell)
        if rival.owner == p.me or not radius <= steps <= radius + 1:
            continue
        if p.traces[i].company - (steps == radius) != w.rules.company - 1:
            continue
        gift = w.rules.bonus * w.halite[rival.cell] / w.rules.extract_ratio[1]
        gift = p.s.gift * p.rivalry * min(gift, <float>(w.rules.hold - rival.cargo))
        gift *= p.stakes[rival.owner]
        for move in range(MOVES):
            if distance(w, step_from(w, ship.cell, move), rival.cell) <= radius:
                worth[move] -= gift


cdef inline void weigh_encounters(PlannerState* p) noexcept nogil:
    cdef const World* w = p.w
    cdef const Ship* ship
    cdef float* worth
    cdef int i, move, cell, owner
    for i in range(w.ship_count):
        ship, worth = &w.ships[i], p.traces[i].encounters
        if ship.owner != p.me:
            continue
        for move in range(MOVES):
            worth[move] = 0
        if w.rules.inspiration:
            _weigh_gifts(p, ship, worth)
        for move in range(MOVES):
            cell = step_from(w, ship.cell, move)
            worth[move] += _collisions(p, ship, cell)
            owner = w.structure[cell]
            if owner != NOBODY and owner != p.me and cell == w.players[owner].shipyard:
                worth[move] -= ship.cargo + p.ship_value / 4  # a new ship may appear under it
            p.traces[i].worth[move] += worth[move]
