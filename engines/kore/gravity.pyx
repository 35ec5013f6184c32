"""The space-time field that pulls the gravity bot's search, and the danger level that bars it."""

from libc.stdlib cimport calloc, free
from libc.string cimport memset

from entrant.engines.kore.outlook cimport FOE, Site
from entrant.engines.kore.world cimport (
    HEADINGS, NOBODY, World, distance, mining_rate, step_from,
)

# The 5x5 filter. Its negative diagonals make the pull run along the rows and columns that fleets
# fly. A cell n steps away is read from the layer n turns later.
cdef float BESIDE = 3.3, TWO_AHEAD = 1.25, DIAGONAL = -1.0, KNIGHT = -0.6
cdef float FILTER_SUM = 4 * (BESIDE + TWO_AHEAD + DIAGONAL) + 8 * KNIGHT
cdef int FILTER_REACH = 3
cdef int USUAL_FLEET = 21


cdef bint open_field(Field* f, int cells) noexcept nogil:
    """False without the memory. Close it in either case."""
    f.gravity = <float*>calloc((LAYERS + 1 + FILTER_REACH) * cells, sizeof(float))
    f.danger = <float*>calloc((LAYERS + 1) * cells, sizeof(float))
    f.highways = <unsigned char*>calloc(cells, HEADINGS)
    return f.gravity != NULL and f.danger != NULL and f.highways != NULL


cdef void close_field(Field* f) noexcept nogil:
    free(f.gravity)
    free(f.danger)
    free(f.highways)


cdef void lay_highways(Field* f, const Mind* m) noexcept nogil:
    cdef int i, heading, steps, cell
    memset(f.highways, 0, m.w.cells * HEADINGS)
    for i in range(m.o.site_count):
        for heading in range(HEADINGS):
            cell = m.o.sites[i].cell
            for steps in range(1, m.w.size):
                cell = step_from(m.w, cell, heading ^ 2)
                if m.o.site_at[cell] != NOBODY:
                    break
                f.highways[cell * HEADINGS + heading] = steps


cdef void _place_sources(Field* f, const Mind* m, int turn) noexcept nogil:
    """Rewards are scaled as kore in a cell, of which a fleet takes only a part."""
    cdef const World* w = m.w
    cdef float* layer = f.gravity + turn * w.cells
    cdef int cell, at, heading, i
    cdef float reward, scale = 1 / mining_rate(USUAL_FLEET)
    for cell in range(w.cells):
        at = turn * w.cells + cell
        layer[cell] += m.o.kore[at]
        if f.highways[cell * HEADINGS] or f.highways[cell * HEADINGS + 1]:
            layer[cell] += m.s.highway
        if m.o.flags[at] & FOE and m.o.site_at[cell] == NOBODY:
            reward = scale * (m.s.cargo_reward * m.o.loot[at] + m.s.ship_reward * m.o.foes[at])
            layer[cell] += reward
            for heading in range(HEADINGS):
                layer[step_from(w, cell, heading)] += m.s.side_reward * reward
    for i in range(m.o.site_count):
        if m.o.sites[i].side[turn] < 0:
            layer[m.o.sites[i].cell] += yard_reward(m, i, turn)


cdef void _propagate(Field* f, const Mind* m, int turn) noexcept nogil:
    cdef const World* w = m.w
    cdef float* layer = f.gravity + turn * w.cells
    cdef const float* one = layer + w.cells
    cdef const float* two = one + w.cells
    cdef const float* three = two + w.cells
    cdef int cell, heading, near, ahead, right
    cdef float total
    for cell in range(w.cells):
        total = 0
        for heading in range(HEADINGS):
            near, right = step_from(w, cell, heading), (heading + 1) & 3
            ahead = step_from(w, near, heading)
            total += BESIDE * one[near] + TWO_AHEAD * two[ahead]
            total += DIAGONAL * two[step_from(w, near, right)]
            total += KNIGHT * (
                three[step_from(w, ahead, right)] + three[step_from(w, ahead, right ^ 2)]
            )
        layer[cell] += m.s.pull * total / FILTER_SUM


cdef void _mark_danger(Field* f, const Mind* m) noexcept nogil:
    cdef const Site* site
    cdef int i, cell, steps, turn, at
    for i in range(m.o.site_count):
        site = &m.o.sites[i]
        for cell in range(m.w.cells):
            steps = distance(m.w, site.cell, cell)
            for turn in range(steps + 1, f.turns + 1 if steps <= m.s.danger_reach else 0):
                if site.side[turn - steps] < 0:
                    at = turn * m.w.cells + cell
                    f.danger[at] = max(f.danger[at], <float>site.ships[turn - steps])


cdef void fill_field(Field* f, const Mind* m) noexcept nogil:
    cdef int turn, cell, cells = m.w.cells
    f.turns, f.mean = min(<int>LAYERS, m.o.turns), 0
    memset(f.gravity, 0, (LAYERS + 1 + FILTER_REACH) * cells * sizeof(float))
    memset(f.danger, 0, (LAYERS + 1) * cells * sizeof(float))
    lay_highways(f, m)
    _mark_danger(f, m)
    for turn in range(f.turns, 0, -1):
        _place_sources(f, m, turn)
        _propagate(f, m, turn)
    for cell in range(cells):
        f.mean += m.w.kore[cell] / cells
