"""Maps of who is where, and of how well each place would pay."""

from libc.math cimport powf, sqrtf
from libc.stdlib cimport abs
from libc.string cimport memcpy, memset

from entrant.engines.halite.mind cimport (
    HALITE, HOME, LIKELY_INSPIRED, MENACE, OUR_CROWD, OUR_GRIP, OURS_IN_REACH, PACE, PROSPECT,
    THEIR_CROWD, THEIR_GRIP, THEIRS_IN_REACH, TURNED, grip_of, share_of,
)
from entrant.engines.halite.world cimport MAX_SIDE, Ship, World, distance

cdef float TINY = 1e-12  # keeps the tails of a blur clear of slow, denormal numbers


cdef void _blur_down(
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


cdef void _transpose(
    const float* source, float* target, int width, int height, float scale
) noexcept nogil:
    cdef int x, y
    for y in range(height):
        for x in range(width):
            target[x * height + y] = source[y * width + x] * scale


cdef void blur(Mind* m, float* field, float reach, bint mean) noexcept nogil:
    """In place. A cell counts ``reach`` times less with each step; ``mean`` divides by the sum."""
    cdef int width = m.w.width, height = m.w.height
    cdef float* turned = m.fields[<int>TURNED]
    cdef float scale = (1 - reach) / (1 + reach) if mean else 1
    _blur_down(field, turned, width, height, reach)
    _transpose(turned, field, width, height, scale)
    _blur_down(field, turned, height, width, reach)
    _transpose(turned, field, height, width, scale)


cdef void _add_diamond(const World* w, float* field, int cell) noexcept nogil:
    cdef int radius = min(w.rules.radius, (min(w.width, w.height) - 1) / 2), dy, x, span
    cdef float* row
    for dy in range(-radius, radius + 1):
        row, span = field + (w.ys[cell] + dy + w.height) % w.height * w.width, radius - abs(dy)
        for x in range(w.xs[cell] - span, w.xs[cell] + span + 1):
            row[x + w.width if x < 0 else x - w.width if x >= w.width else x] += 1


cdef void _add_structure(Mind* m, int owner, int cell) noexcept nogil:
    cdef float* home = m.fields[<int>HOME]
    cdef int other
    m.fields[<int>OUR_GRIP if owner == m.me else <int>THEIR_GRIP][cell] += m.s.grip_structure
    if owner == m.me:
        m.structures += 1
        for other in range(m.w.cells):
            home[other] = min(home[other], <float>distance(m.w, cell, other))


cdef void _count_pieces(Mind* m) noexcept nogil:
    cdef const World* w = m.w
    cdef const Ship* ship
    cdef int i, side, radius = w.rules.radius
    cdef float diamond = 2 * radius * (radius + 1) + 1
    for i in range(<int>OURS_IN_REACH, <int>THEIR_CROWD + 1):
        memset(m.fields[i], 0, w.cells * sizeof(float))
    for i in range(w.cells):
        m.fields[<int>HALITE][i], m.fields[<int>HOME][i] = w.halite[i], 2 * MAX_SIDE
    m.structures = m.rivals = 0
    for i in range(w.seats):
        _add_structure(m, i, w.players[i].shipyard)
        m.rivals += i != m.me and (w.players[i].ships > 0 or w.players[i].bank >= w.rules.ship_cost)
    for i in range(w.dropoff_count):
        _add_structure(m, w.dropoffs[i].owner, w.dropoffs[i].cell)
    for i in range(w.ship_count):
        ship = &w.ships[i]
        side = ship.owner != m.me
        _add_diamond(w, m.fields[<int>OURS_IN_REACH + side], ship.cell)
        m.fields[<int>OUR_GRIP + side][ship.cell] += grip_of(m, ship)
        m.fields[<int>OUR_CROWD + side][ship.cell] = diamond
    for side in range(2):
        blur(m, m.fields[<int>OUR_GRIP + side], m.s.grip_reach, False)
        blur(m, m.fields[<int>OUR_CROWD + side], m.s.crowd_reach, True)
    m.ours = w.players[m.me].ships
    m.theirs = w.ship_count - m.ours
    m.rivalry = m.s.rivalry / max(m.rivals, 1)
    m.turns_left = w.rules.turns - w.turn + 1
    m.recall = m.s.recall + m.s.recall_queue * m.ours / m.structures
    if w.rules.strict:  # ships may not pile up, so a structure takes one a turn
        m.recall += <float>m.ours / m.structures


cdef void survey(Mind* m) noexcept nogil:
    cdef const World* w = m.w
    cdef float* prospect = m.fields[<int>PROSPECT]
    cdef float* pace = m.fields[<int>PACE]
    cdef const float* ours = m.fields[<int>OUR_CROWD]
    cdef const float* theirs = m.fields[<int>THEIR_CROWD]
    cdef float bonus = w.rules.bonus if w.rules.inspiration else 0, mean = 0, likely, now, grip
    cdef int cell
    _count_pieces(m)
    for cell in range(w.cells):
        likely = theirs[cell] * theirs[cell]
        likely *= m.s.inspiration_hope / (likely + m.s.company * m.s.company)
        now = m.fields[<int>THEIRS_IN_REACH][cell] >= w.rules.company
        m.fields[<int>LIKELY_INSPIRED][cell] = likely
        likely += (now - likely) * m.s.inspiration_now
        prospect[cell] = m.fields[<int>HALITE][cell] * (1 + bonus * likely)
        mean += prospect[cell]
        grip = m.fields[<int>THEIR_GRIP][cell]
        m.fields[<int>MENACE][cell] = grip / (grip + 1) * (
            1 - share_of(m, m.fields[<int>OUR_GRIP][cell], grip)
        )
    mean /= w.cells
    memcpy(pace, prospect, w.cells * sizeof(float))
    for cell in range(w.cells):  # squared, since ships pick an area's best cells
        pace[cell] = min(pace[cell], <float>(2 * w.rules.hold))
        pace[cell] *= pace[cell]
    blur(m, pace, m.s.area_reach, True)
    for cell in range(w.cells):
        pace[cell] = 0.1 + (
            m.s.pace_cell * prospect[cell] + m.s.pace_area * sqrtf(pace[cell]) + m.s.pace_map * mean
        ) / (
            w.rules.extract_ratio[0]
            * max(1 + m.s.pace_friends * ours[cell] + m.s.pace_rivals * theirs[cell], <float>0.5)
        )
