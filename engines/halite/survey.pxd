# Influence maps of who is where, and maps of how well each place would pay.

from libc.math cimport sqrtf
from libc.stdlib cimport abs
from libc.string cimport memcpy, memset

from entrant.engines.core.maths cimport powf
from entrant.engines.halite.planner_state cimport (
    COLLISION_RISK, HALITE, HOME, LIKELY_INSPIRED, OUR_CROWD, OUR_INFLUENCE, OURS_IN_REACH, PACE,
    PROSPECT, THEIR_CROWD, THEIR_INFLUENCE, THEIRS_IN_REACH, TURNED, PlannerState, influence_of,
    share_of,
)
from entrant.engines.halite.world cimport MAX_SIDE, Ship, World, distance


cdef extern from *:
    const float TINY "1e-12f"  # keeps the tails of a blur clear of slow, denormal numbers


cdef inline void _blur_down(
    const float* source, float* target, int width, int height, float reach
) noexcept nogil:
    """Each cell gets every other in its column, times ``reach`` to the power of their distance."""
    cdef float down[<int>MAX_SIDE]
    cdef float up[<int>MAX_SIDE]
    cdef float laps = 1 / (1 - powf(reach, height))
    cdef int x, y
    for x in range(width):
        down[x] = up[x] = TINY
    for y in range(height):
        for x in range(width):
            down[x] = down[x] * reach + source[y * width + x] + TINY
            up[x] = up[x] * reach + source[(height - 1 - y) * width + x] + TINY
    for x in range(width):
        down[x] *= laps
        up[x] *= laps
    for y in range(height):
        for x in range(width):
            down[x] = down[x] * reach + source[y * width + x] + TINY
            target[y * width + x] = down[x]
    for y in range(height - 1, -1, -1):
        for x in range(width):
            target[y * width + x] += up[x] * reach
            up[x] = up[x] * reach + source[y * width + x] + TINY


cdef inline void _transpose(
    const float* source, float* target, int width, int height, float scale
) noexcept nogil:
    cdef int x, y
    for y in range(height):
        for x in range(width):
            target[x * height + y] = source[y * width + x] * scale


cdef inline void blur(PlannerState* p, float* field, float reach, bint mean) noexcept nogil:
    """Apply a separable exponential filter, in place.

    A cell counts ``reach`` times less with each step; ``mean`` divides by the sum.
    """
    cdef int width = p.w.width, height = p.w.height
    cdef float* turned = p.fields[<int>TURNED]
    cdef float scale = (1 - reach) / (1 + reach) if mean else 1
    _blur_down(field, turned, width, height, reach)
    _transpose(turned, field, width, height, scale)
    _blur_down(field, turned, height, width, reach)
    _transpose(turned, field, height, width, scale)


cdef inline void _add_diamond(const World* w, float* field, int cell) noexcept nogil:
    cdef int radius = min(w.rules.radius, (min(w.width, w.height) - 1) / 2), dy, x, span
    cdef float* row
    for dy in range(-radius, radius + 1):
        row, span = field + (w.ys[cell] + dy + w.height) % w.height * w.width, radius - abs(dy)
        for x in range(w.xs[cell] - span, w.xs[cell] + span + 1):
            row[x + w.width if x < 0 else x - w.width if x >= w.width else x] += 1


cdef inline void _add_structure(PlannerState* p, int owner, int cell) noexcept nogil:
    cdef float* home = p.fields[<int>HOME]
    cdef int other
    p.fields[<int>OUR_INFLUENCE + (owner != p.me)][cell] += p.s.grip_structure
    if owner == p.me:
        p.structures += 1
        for other in range(p.w.cells):
            home[other] = min(home[other], <float>distance(p.w, cell, other))


cdef inline void _count_pieces(PlannerState* p) noexcept nogil:
    cdef const World* w = p.w
    cdef const Ship* ship
    cdef int i, side, radius = w.rules.radius
    cdef float diamond = 2 * radius * (radius + 1) + 1
    for i in range(<int>OURS_IN_REACH, <int>THEIR_CROWD + 1):
        memset(p.fields[i], 0, w.cells * sizeof(float))
    for i in range(w.cells):
        p.fields[<int>HALITE][i], p.fields[<int>HOME][i] = w.halite[i], 2 * MAX_SIDE
    p.structures = p.rivals = 0
    for i in range(w.seats):
        _add_structure(p, i, w.players[i].shipyard)
        p.rivals += i != p.me and (w.players[i].ships > 0 or w.players[i].bank >= w.rules.ship_cost)
    for i in range(w.dropoff_count):
        _add_structure(p, w.dropoffs[i].owner, w.dropoffs[i].cell)
    for i in range(w.ship_count):
        ship = &w.ships[i]
        side = ship.owner != p.me
        _add_diamond(w, p.fields[<int>OURS_IN_REACH + side], ship.cell)
        p.fields[<int>OUR_INFLUENCE + side][ship.cell] += influence_of(p, ship)
        p.fields[<int>OUR_CROWD + side][ship.cell] = diamond
    for side in range(2):
        blur(p, p.fields[<int>OUR_INFLUENCE + side], p.s.grip_reach, False)
        blur(p, p.fields[<int>OUR_CROWD + side], p.s.crowd_reach, True)
    p.ours = w.players[p.me].ships
    p.theirs = w.ship_count - p.ours
    p.rivalry = p.s.rivalry / max(p.rivals, 1)
    p.turns_left = w.rules.turns - w.turn + 1
    p.recall = p.s.recall + p.s.recall_queue * p.ours / p.structures
    if w.rules.strict:  # ships may not pile up, so a structure takes one a turn
        p.recall += <float>p.ours / p.structures


cdef inline void survey(PlannerState* p) noexcept nogil:
    cdef const World* w = p.w
    cdef float* prospect = p.fields[<int>PROSPECT]
    cdef float* pace = p.fields[<int>PACE]
    cdef const float* ours = p.fields[<int>OUR_CROWD]
    cdef const float* theirs = p.fields[<int>THEIR_CROWD]
    cdef float bonus = w.rules.bonus if w.rules.inspiration else 0, mean = 0, likely, now, influence
    cdef int cell
    _count_pieces(p)
    for cell in range(w.cells):
        likely = theirs[cell] * theirs[cell]
        likely *= p.s.inspiration_hope / (likely + p.s.company * p.s.company)
        now = p.fields[<int>THEIRS_IN_REACH][cell] >= w.rules.company
        p.fields[<int>LIKELY_INSPIRED][cell] = likely
        likely += (now - likely) * p.s.inspiration_now
        prospect[cell] = p.fields[<int>HALITE][cell] * (1 + bonus * likely)
        mean += prospect[cell]
        influence = p.fields[<int>THEIR_INFLUENCE][cell]
        p.fields[<int>COLLISION_RISK][cell] = influence / (influence + 1) * (
            1 - share_of(p, p.fields[<int>OUR_INFLUENCE][cell], influence)
        )
    mean /= w.cells
    memcpy(pace, prospect, w.cells * sizeof(float))
    for cell in range(w.cells):  # squared, since ships pick an area's best cells
        pace[cell] = min(pace[cell], <float>(2 * w.rules.hold))
        pace[cell] *= pace[cell]
    blur(p, pace, p.s.area_reach, True)
    for cell in range(w.cells):
        pace[cell] = 0.1 + (
            p.s.pace_cell * prospect[cell] + p.s.pace_area * sqrtf(pace[cell]) + p.s.pace_map * mean
        ) / (
            w.rules.extract_ratio[0]
            * max(1 + p.s.pace_friends * ours[cell] + p.s.pace_rivals * theirs[cell], <float>0.5)
        )
