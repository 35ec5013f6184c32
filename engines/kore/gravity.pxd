# The potential field in space and time that pulls the gravity bot's search, and the danger level
# that bars it.

from libc.stdlib cimport calloc, free
from libc.string cimport memset

from entrant.engines.kore.planner_state cimport PlannerState
from entrant.engines.kore.projection cimport FOE, Site
from entrant.engines.kore.world cimport (
    HEADINGS, NOBODY, World, distance, mining_rate, spawn_limit, step_from,
)


# The 5x5 filter. Its negative diagonals make the pull run along the rows and columns that fleets
# fly. A cell n steps away is read from the layer n turns later.
cdef extern from *:
    const float BESIDE "3.3f"
    const float TWO_AHEAD "1.25f"
    const float DIAGONAL "(-1.0f)"
    const float KNIGHT "(-0.6f)"
    const int FILTER_REACH "3"
    const int USUAL_FLEET "21"


cdef enum:
    LAYERS = 30


# Tables by turn and cell, from turn 1.
cdef struct Field:
    float* gravity
    float* danger  # the fewest ships that are safe there
    unsigned char* highways  # by cell and heading: steps to the first shipyard that way, or 0
    float mean  # kore in a cell
    int turns


cdef inline float yard_reward(const PlannerState* p, int site, int turn) noexcept nogil:
    cdef int age = p.w.yards[site].age if site < p.w.yard_count else 0
    return p.s.yard_reward * spawn_limit(age + turn)


cdef inline bint open_field(Field* f, int cells) noexcept nogil:
    """False without the memory. Close it in either case."""
    f.gravity = <float*>calloc((LAYERS + 1 + FILTER_REACH) * cells, sizeof(float))
    f.danger = <float*>calloc((LAYERS + 1) * cells, sizeof(float))
    f.highways = <unsigned char*>calloc(cells, HEADINGS)
    return f.gravity != NULL and f.danger != NULL and f.highways != NULL


cdef inline void close_field(Field* f) noexcept nogil:
    free(f.gravity)
    free(f.danger)
    free(f.highways)


cdef inline void lay_highways(Field* f, const PlannerState* p) noexcept nogil:
    cdef int i, heading, steps, cell
    memset(f.highways, 0, p.w.cells * HEADINGS)
    for i in range(p.proj.site_count):
        for heading in range(HEADINGS):
            cell = p.proj.sites[i].cell
            for steps in range(1, p.w.size):
                cell = step_from(p.w, cell, heading ^ 2)
                if p.proj.site_at[cell] != NOBODY:
                    break
                f.highways[cell * HEADINGS + heading] = steps


cdef inline void _place_sources(Field* f, const PlannerState* p, int turn) noexcept nogil:
    """Rewards are scaled as kore in a cell, of which a fleet takes only a part."""
    cdef const World* w = p.w
    cdef float* layer = f.gravity + turn * w.cells
    cdef int cell, at, heading, i
    cdef float reward, scale = 1 / mining_rate(USUAL_FLEET)
    for cell in range(w.cells):
        at = turn * w.cells + cell
        layer[cell] += p.proj.kore[at]
        if f.highways[cell * HEADINGS] or f.highways[cell * HEADINGS + 1]:
            layer[cell] += p.s.highway
        if p.proj.flags[at] & FOE and p.proj.site_at[cell] == NOBODY:
            reward = scale * (
                p.s.cargo_reward * p.proj.loot[at] + p.s.ship_reward * p.proj.foes[at]
            )
            layer[cell] += reward
            for heading in range(HEADINGS):
                layer[step_from(w, cell, heading)] += p.s.side_reward * reward
    for i in range(p.proj.site_count):
        if p.proj.sites[i].side[turn] < 0:
            layer[p.proj.sites[i].cell] += yard_reward(p, i, turn)


cdef inline void _propagate(Field* f, const PlannerState* p, int turn) noexcept nogil:
    cdef const World* w = p.w
    cdef float* layer = f.gravity + turn * w.cells
    cdef const float* one = layer + w.cells
    cdef const float* two = one + w.cells
    cdef const float* three = two + w.cells
    cdef int cell, heading, near, ahead, right
    cdef float total, filter_sum = 4 * (BESIDE + TWO_AHEAD + DIAGONAL) + 8 * KNIGHT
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
        layer[cell] += p.s.pull * total / filter_sum


cdef inline void _mark_danger(Field* f, const PlannerState* p) noexcept nogil:
    cdef const Site* site
    cdef int i, cell, steps, turn, at
    for i in range(p.proj.site_count):
        site = &p.proj.sites[i]
        for cell in range(p.w.cells):
            steps = distance(p.w, site.cell, cell)
            for turn in range(steps + 1, f.turns + 1 if steps <= p.s.danger_reach else 0):
                if site.side[turn - steps] < 0:
                    at = turn * p.w.cells + cell
                    f.danger[at] = max(f.danger[at], <float>site.ships[turn - steps])


cdef inline void fill_field(Field* f, const PlannerState* p) noexcept nogil:
    cdef int turn, cell, cells = p.w.cells
    f.turns, f.mean = min(<int>LAYERS, p.proj.turns), 0
    memset(f.gravity, 0, (LAYERS + 1 + FILTER_REACH) * cells * sizeof(float))
    memset(f.danger, 0, (LAYERS + 1) * cells * sizeof(float))
    lay_highways(f, p)
    _mark_danger(f, p)
    for turn in range(f.turns, 0, -1):
        _place_sources(f, p, turn)
        _propagate(f, p, turn)
    for cell in range(cells):
        f.mean += p.w.kore[cell] / cells
