# The environment's observations. docs/reference/environment-spaces.md lists them. Any change needs
# a new version in base/formats.py.

from libc.math cimport log1p
from libc.stdint cimport int8_t
from libc.string cimport memcpy, memset

from entrant.engines.core.environment cimport View, signed_gap
from entrant.engines.kore.actions cimport (
    CHOICES, FIRST_TRIP, FIRST_VISIT, FLEET_SIZES, REACH, SIDES, TARGETS, Targets, find_targets,
    loop_side, mask_routes,
)
from entrant.engines.kore.world cimport (
    HEADINGS, MAX_PLAYERS, NOBODY, Fleet, World, Yard, heading_of, spawn_limit, step_from,
)


# The planes of each side, after the one of kore.
cdef enum:
    SHIPYARD  # its spawn limit
    GARRISON
    SHIPS
    CARGO
    FLIGHTS  # the ships that will be here: in 1 step, in 2 to 4, in 5 to 12, and later
    FIRST_VISITOR = FLIGHTS + 4
    LANDING
    SIDE_PLANES

cdef enum:
    PLANES = 1 + 2 * SIDE_PLANES
    FORESIGHT = 40  # steps
    YARD_FACTS = 11
    FEATURES = YARD_FACTS + 3 * 2 * TARGETS + FIRST_VISIT - FIRST_TRIP
    GLOBALS = 13
    MAX_PADDED = 64 + 2 * REACH


cdef inline void _draw_flight(const World* w, const Fleet* fleet, float* side) noexcept nogil:
    """Follow its plan, a leg at a time, to a shipyard or the place where it builds one."""
    cdef const char* text = &fleet.plan.text[0]
    cdef int at = fleet.plan.at, end = fleet.plan.end, cell = fleet.cell, heading = fleet.heading
    cdef int step = 0, last = min(<int>FORESIGHT, w.last_step - w.step), steps, cells = w.cells
    cdef float ships = fleet.ships * <float>0.01
    cdef float* first = side + FIRST_VISITOR * cells
    while step < last:
        while at < end and text[at] == c'0':
            at += 1
        if at < end and text[at] == c'C':
            if fleet.ships >= w.convert_cost and w.yard_at[cell] == NOBODY:
                side[LANDING * cells + cell] += ships
                return
            while at < end and text[at] == c'C':
                at += 1
        steps = FORESIGHT if at == end else 0
        if at < end and text[at] > c'9':
            heading, steps = heading_of(text[at]), 1
            at += 1
        else:
            while at < end and text[at] <= c'9':
                steps = min(steps * 10 + text[at] - c'0', <int>FORESIGHT)
                at += 1
        for _ in range(min(max(steps, 1), last - step)):
            step += 1
            cell = step_from(w, cell, heading)
            side[(FLIGHTS + (step > 1) + (step > 4) + (step > 12)) * cells + cell] += ships
            first[cell] = max(first[cell], (FORESIGHT + 1 - step) * <float>(1.0 / FORESIGHT))
            if w.yard_at[cell] != NOBODY:
                side[LANDING * cells + cell] += ships
                return


cdef inline void _draw_board(const World* w, int seat, const View* view) noexcept nogil:
    cdef int i, cells = w.cells, half = SIDE_PLANES * cells
    cdef float* own = view.board + cells
    cdef float* side
    cdef const Yard* yard
    cdef const Fleet* fleet
    if view.rival_board:
        memcpy(view.board, view.rival_board, cells * sizeof(float))
        memcpy(own, view.rival_board + cells + half, half * sizeof(float))
        memcpy(own + half, view.rival_board + cells, half * sizeof(float))
        return
    for i in range(cells):
        view.board[i] = <float>w.kore[i] * <float>0.01
    memset(own, 0, 2 * half * sizeof(float))
    for i in range(w.yard_count):
        yard = &w.yards[i]
        side = own + half * (yard.owner != seat) + yard.cell
        side[SHIPYARD * cells] = spawn_limit(yard.age) * <float>0.1
        side[GARRISON * cells] = yard.ships * <float>0.01
    for i in range(w.fleet_count):
        fleet = &w.fleets[i]
        side = own + half * (fleet.owner != seat)
        side[SHIPS * cells + fleet.cell] += fleet.ships * <float>0.01
        side[CARGO * cells + fleet.cell] += <float>fleet.cargo * <float>0.001
        _draw_flight(w, fleet, side)


cdef inline void _sum_lines(int size, const float* kore, float* across, float* down) noexcept nogil:
    """Running sums of a board that is padded by REACH, which count each cell's own kore as half.

    The difference of two is then a leg's kore, with half of each end, so that legs add up.
    """
    cdef int padded = size + 2 * REACH, x, y, source = REACH * size - REACH
    cdef float line[<int>MAX_PADDED]
    cdef float sums[<int>MAX_PADDED]
    cdef int columns[<int>MAX_PADDED]
    cdef const float* row
    cdef float total
    for x in range(padded):
        columns[x], sums[x] = (source + x) % size, 0
    for y in range(padded):
        row = kore + columns[y] * size
        for x in range(padded):
            line[x] = row[columns[x]]
        for x in range(padded):
            down[y * padded + x] = sums[x] + line[x] * <float>0.5
            sums[x] += line[x]
        if y >= size:
            memcpy(across + y * padded, across + (y - size) * padded, padded * sizeof(float))
            continue
        total = 0
        for x in range(padded):
            across[y * padded + x] = total + line[x] * <float>0.5
            total += line[x]


cdef inline void _value_routes(
    const float* across, const float* down, int padded, float* trips
) noexcept nogil:
    """The mean kore of the cells on each mining route. The sums are those at the shipyard."""
    cdef int[4] strides = [-padded, 1, padded, -1]
    cdef float* loops = trips + HEADINGS * REACH
    cdef const float* ahead
    cdef const float* aside
    cdef int heading, a, b, out, over, stride, turned
    cdef float sign, turned_sign, near
    cdef float beside[<int>SIDES]
    for heading in range(HEADINGS):
        stride, turned = strides[heading], strides[(heading + 1) % HEADINGS]
        ahead, aside = (across, down) if heading & 1 else (down, across)
        sign, turned_sign = 1 if stride > 0 else -1, 1 if turned > 0 else -1
        for a in range(REACH):
            trips[heading * REACH + a] = sign * (ahead[(a + 1) * stride] - ahead[0]) / (a + 1)
        for b in range(SIDES):
            over = loop_side(b) * turned
            beside[b] = turned_sign * (aside[over] - aside[0]) - sign * ahead[over]
        for a in range(SIDES):
            out = loop_side(a) * stride
            near = sign * (ahead[out] - ahead[0]) - turned_sign * aside[out]
            for b in range(SIDES):
                over = out + loop_side(b) * turned
                loops[b] = (near + beside[b] + sign * ahead[over] + turned_sign * aside[over]) * (
                    <float>0.5 / (loop_side(a) + loop_side(b))
                )
            loops += SIDES


cdef inline void _describe_yard(
    const World* w, const Yard* yard, const Targets* targets, const float* board, float* row
) noexcept nogil:
    cdef const float* own = board + w.cells + yard.cell
    cdef const float* rival = own + SIDE_PLANES * w.cells
    cdef const Yard* other
    cdef float scale = <float>1 / w.size
    cdef int i
    row[0], row[1], row[2] = 1, w.rows[yard.cell] * scale, w.columns[yard.cell] * scale
    row[3], row[4] = own[GARRISON * w.cells], min(yard.ships, 50) * <float>0.02
    row[5], row[6] = own[SHIPYARD * w.cells], yard.age * <float>0.0025
    row[7], row[8] = own[LANDING * w.cells], own[FIRST_VISITOR * w.cells]
    row[9], row[10] = rival[LANDING * w.cells], rival[FIRST_VISITOR * w.cells]
    for i in range(2 * TARGETS):
        if targets.yards[i] != NOBODY:
            other = &w.yards[targets.yards[i]]
            row[YARD_FACTS + 3 * i] = scale * signed_gap(
                w.rows[yard.cell], w.rows[other.cell], w.size
            )
            row[YARD_FACTS + 3 * i + 1] = scale * signed_gap(
                w.columns[yard.cell], w.columns[other.cell], w.size
            )
            row[YARD_FACTS + 3 * i + 2] = other.ships * <float>0.01


cdef inline int _add_up(const World* w, int seat, float* totals) noexcept nogil:
    """Fill in the globals, and count the seat's shipyards. Each rival figure is the greatest."""
    cdef double sums[<int>MAX_PLAYERS][4]
    cdef int i, kind
    cdef float* side
    memset(sums, 0, sizeof(sums))
    for i in range(w.yard_count):
        sums[w.yards[i].owner][2] += w.yards[i].ships
        sums[w.yards[i].owner][3] += 1
    for i in range(w.fleet_count):
        sums[w.fleets[i].owner][1] += w.fleets[i].cargo
        sums[w.fleets[i].owner][2] += w.fleets[i].ships
    totals[0] = w.step / <double>max(w.last_step, 1)
    totals[1] = min(w.last_step - w.step, <int>FORESIGHT) / <double>FORESIGHT
    totals[2] = w.seats * 0.25
    for i in range(w.seats):
        sums[i][0], side = w.banks[i], totals + (3 if i == seat else 8)
        for kind in range(3):
            side[kind] = max(side[kind], <float>(log1p(max(sums[i][kind], 0)) * 0.1))
        side[3] = max(side[3], <float>(sums[i][3] * 0.1))
        side[4] = max(side[4], <float>(min(w.banks[i], 500) * 0.002))
    return <int>sums[seat][3]


cdef inline void observe_world(
    const World* w, int seat, int rows, const int8_t* needs, const View* view
) noexcept nogil:
    cdef float across[<int>MAX_PADDED * <int>MAX_PADDED]
    cdef float down[<int>MAX_PADDED * <int>MAX_PADDED]
    cdef int i, at, row = 0, padded = w.size + 2 * REACH
    cdef bint room = _add_up(w, seat, view.totals) < rows
    cdef float* features
    cdef Targets targets
    _draw_board(w, seat, view)
    _sum_lines(w.size, view.board, across, down)
    for i in range(w.yard_count):
        if w.yards[i].owner != seat or row == rows:
            continue
        find_targets(w, i, &targets)
        features = view.units + row * FEATURES
        _describe_yard(w, &w.yards[i], &targets, view.board, features)
        at = (w.rows[w.yards[i].cell] + REACH) * padded + w.columns[w.yards[i].cell] + REACH
        _value_routes(across + at, down + at, padded, features + YARD_FACTS + 3 * 2 * TARGETS)
        if view.mask:
            mask_routes(w, i, &targets, needs, room, view.mask + row * (CHOICES + FLEET_SIZES))
        row += 1
