# Routes as flight plans, and the best of the shortest ways to a cell.

from entrant.engines.kore.planner_state cimport EXPAND, Candidate, Job, PlannerState, Route
from entrant.engines.kore.projection cimport ALLY, FIRE, FOE, OUR_YARD, THEIR_YARD
from entrant.engines.kore.world cimport (
    HEADINGS, LAUNCH, PLAN_CHARS, Plan, World, letter_of, plan_limit, step_from,
)


cdef extern from *:
    const float BLOCKED "(-1e9f)"


cdef inline void add_leg(Route* route, int heading, int steps) noexcept nogil:
    """There must be room for another."""
    if steps == 0:
        return
    route.length += steps
    if route.legs and route.headings[route.legs - 1] == heading:
        route.steps[route.legs - 1] += steps
    else:
        route.headings[route.legs], route.steps[route.legs] = heading, steps
        route.legs += 1


cdef inline int leg_chars(int steps) noexcept nogil:
    return 1 + (steps > 1) + (steps > 10)


cdef inline int route_chars(const Route* route, bint converts) noexcept nogil:
    """A last leg that ends at a shipyard needs no number."""
    cdef int i, chars = 1
    for i in range(route.legs - (not converts)):
        chars += leg_chars(route.steps[i])
    return chars


cdef inline int offset(int start, int end, int size) noexcept nogil:
    """The shorter way round, with its sign."""
    cdef int ahead = end - start
    return ahead - size if 2 * ahead > size else ahead + size if 2 * ahead < -size else ahead


# The two legs of the shortest way between two cells: down or up, then across.
cdef struct Bearing:
    int headings[2]
    int steps[2]


cdef inline Bearing bearing(const World* w, int start, int goal) noexcept nogil:
    cdef Bearing way
    cdef int down = offset(w.rows[start], w.rows[goal], w.size)
    cdef int across = offset(w.columns[start], w.columns[goal], w.size)
    way.headings[0], way.steps[0] = 2 if down > 0 else 0, down if down > 0 else -down
    way.headings[1], way.steps[1] = 1 if across > 0 else 3, across if across > 0 else -across
    return way


cdef inline void _write(Plan* plan, char letter) noexcept nogil:
    if plan.end < PLAN_CHARS:
        plan.text[plan.end] = letter
        plan.end += 1


cdef inline Candidate launch(
    Job job, const Route* route, int ships, float score, float gain
) noexcept nogil:
    cdef Candidate made
    cdef Plan* plan = &made.order.plan
    cdef int i, more
    made.job, made.score, made.gain, made.length = job, score, gain, route.length
    made.order.kind, made.order.ships, plan.at, plan.end = LAUNCH, ships, 0, 0
    for i in range(route.legs):
        _write(plan, letter_of(route.headings[i]))
        more = route.steps[i] - 1 if job == EXPAND or i < route.legs - 1 else 0
        if more >= 10:
            _write(plan, c'0' + more / 10)
        if more:
            _write(plan, c'0' + more % 10)
    if job == EXPAND:
        _write(plan, c'C')
    return made


cdef inline float _passage(
    const PlannerState* p, int cell, int wait, const Route* route, int ships, bint converts
) noexcept nogil:
    """The kore on the way, less a heavy charge for ships lost on it."""
    cdef const World* w = p.w
    cdef int leg, heading, turn = wait, at, lost = 0, beside
    cdef float kore = 0
    for leg in range(route.legs):
        for _ in range(route.steps[leg]):
            cell, turn = step_from(w, cell, route.headings[leg]), turn + 1
            at = turn * w.cells + cell
            if turn == wait + route.length and not converts:
                break
            if p.proj.flags[at] & (ALLY | OUR_YARD | THEIR_YARD):
                return BLOCKED
            kore += p.proj.kore[at]
            lost += p.proj.foes[at] if p.proj.flags[at] & FOE else 0
            for heading in range(HEADINGS if p.proj.flags[at] & FIRE else 0):
                beside = turn * w.cells + step_from(w, cell, heading)
                lost += p.proj.foes[beside] if p.proj.flags[beside] & FOE else 0
    if 4 * lost > ships or (converts and ships - lost < w.convert_cost):
        return BLOCKED
    return kore - 1000.0 * lost


cdef inline bint find_way(
    const PlannerState* p, int start, int goal, int wait, int ships, bint converts, Route* route
) noexcept nogil:
    """Among the shortest ways with up to two turns for ships that leave after ``wait``."""
    cdef Bearing way = bearing(p.w, start, goal)
    cdef Route trial
    cdef int first, split, limit = plan_limit(max(ships, 1))
    cdef float best = BLOCKED, value
    if ships < 1 or not 0 < way.steps[0] + way.steps[1] <= p.proj.turns - wait:
        return False
    for first in range(2):
        for split in range(way.steps[first], 0, -1):
            trial.legs = trial.length = 0
            add_leg(&trial, way.headings[first], split)
            add_leg(&trial, way.headings[1 - first], way.steps[1 - first])
            add_leg(&trial, way.headings[first], way.steps[first] - split)
            if route_chars(&trial, converts) <= limit:
                value = _passage(p, start, wait, &trial, ships, converts)
                if value > best:
                    best, route[0] = value, trial
    return best > BLOCKED
