"""Routes as flight plans, and the best of the shortest ways to a cell."""

from entrant.engines.kore.mind cimport EXPAND
from entrant.engines.kore.outlook cimport ALLY, FIRE, FOE, OUR_YARD, THEIR_YARD
from entrant.engines.kore.world cimport (
    HEADINGS, LAUNCH, PLAN_CHARS, Plan, letter_of, plan_limit, step_from,
)

cdef float BLOCKED = -1e9


cdef inline void _write(Plan* plan, char letter) noexcept nogil:
    if plan.end < PLAN_CHARS:
        plan.text[plan.end] = letter
        plan.end += 1


cdef Candidate launch(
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


cdef float _passage(
    const Mind* m, int cell, int wait, const Route* route, int ships, bint converts
) noexcept nogil:
    """The kore on the way, less a heavy charge for ships lost on it."""
    cdef const World* w = m.w
    cdef int leg, heading, turn = wait, at, lost = 0, beside
    cdef float kore = 0
    for leg in range(route.legs):
        for _ in range(route.steps[leg]):
            cell, turn = step_from(w, cell, route.headings[leg]), turn + 1
            at = turn * w.cells + cell
            if turn == wait + route.length and not converts:
                break
            if m.o.flags[at] & (ALLY | OUR_YARD | THEIR_YARD):
                return BLOCKED
            kore += m.o.kore[at]
            lost += m.o.foes[at] if m.o.flags[at] & FOE else 0
            for heading in range(HEADINGS if m.o.flags[at] & FIRE else 0):
                beside = turn * w.cells + step_from(w, cell, heading)
                lost += m.o.foes[beside] if m.o.flags[beside] & FOE else 0
    if 4 * lost > ships or (converts and ships - lost < w.convert_cost):
        return BLOCKED
    return kore - 1000.0 * lost


cdef bint find_way(
    const Mind* m, int start, int goal, int wait, int ships, bint converts, Route* route
) noexcept nogil:
    """Among the shortest ways with up to two turns for ships that leave after ``wait``."""
    cdef Bearing way = bearing(m.w, start, goal)
    cdef Route trial
    cdef int first, split, limit = plan_limit(max(ships, 1))
    cdef float best = BLOCKED, value
    if ships < 1 or not 0 < way.steps[0] + way.steps[1] <= m.o.turns - wait:
        return False
    for first in range(2):
        for split in range(way.steps[first], 0, -1):
            trial.legs = trial.length = 0
            add_leg(&trial, way.headings[first], split)
            add_leg(&trial, way.headings[1 - first], way.steps[1 - first])
            add_leg(&trial, way.headings[first], way.steps[first] - split)
            if route_chars(&trial, converts) <= limit:
                value = _passage(m, start, wait, &trial, ships, converts)
                if value > best:
                    best, route[0] = value, trial
    return best > BLOCKED
