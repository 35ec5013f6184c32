"""Both bots' turn: duties first, then each shipyard picks the best of its candidate orders.

Each step is a ``.pxd`` of inline functions, so that the whole planner is one extension module.
A ``.pxd`` cannot set a variable, so its constants are C literals, named in an ``extern`` block.
"""

from libc.stdlib cimport calloc, free
from libc.string cimport memset

from entrant.engines.core.clock cimport Deadline
from entrant.engines.kore.astar cimport Frontier, close_frontier, offer_path, open_frontier
from entrant.engines.kore.capture cimport capture
from entrant.engines.kore.defence cimport defend
from entrant.engines.kore.expansion cimport expand
from entrant.engines.kore.gravity cimport Field, close_field, fill_field, lay_highways, open_field
from entrant.engines.kore.mining cimport offer_launches
from entrant.engines.kore.notation cimport order_text
from entrant.engines.kore.planner_state cimport (
    BUILD_SHIPS, JOBS, WAIT, Candidate, PlannerState, is_ours, offer,
)
from entrant.engines.kore.projection cimport HORIZON, close_projection, open_projection, project
from entrant.engines.kore.settings cimport read_settings
from entrant.engines.kore.state cimport State, Strategy
from entrant.engines.kore.survey cimport survey
from entrant.engines.kore.world cimport (
    IDLE, LAUNCH, NOBODY, SPAWN, Order, World, open_twin, spawn_limit,
)

from entrant.base.errors import InputError

FEATURES = JOBS + 13


cdef void _offer_staying(PlannerState* p, int yard) noexcept nogil:
    """Waiting, and spawning as many as the bank allows."""
    cdef const Candidate* duty = &p.plans[yard].duty
    cdef int limit = spawn_limit(p.w.yards[yard].age), ships = limit
    cdef Candidate made
    made.job, made.score, made.gain, made.length = WAIT, p.s.wait_score, 0, 0
    made.order.kind, made.order.ships = IDLE, 0
    offer(p, &made)
    while ships and ships * p.w.spawn_cost > p.bank:
        ships -= 1
    if ships and (p.wants_ships or duty.job == BUILD_SHIPS):
        made.job, made.order.kind, made.order.ships = BUILD_SHIPS, SPAWN, ships
        made.score = max(
            p.s.spawn_score
            + p.s.spawn_rich * min(p.surplus, <float>1)
            - p.s.spawn_part * (limit - ships) / limit
            + p.s.spawn_threatened * (p.plans[yard].need > 0.5),
            duty.score if duty.job == BUILD_SHIPS else p.s.wait_score + <float>0.001,
        )
        offer(p, &made)


cdef list _features(const PlannerState* p, int yard):
    """A row for each candidate. docs/reference/kore-bots.md lists the columns."""
    cdef const Candidate* c
    cdef const World* w = p.w
    cdef int cell = w.yards[yard].cell, job
    shared = [
        w.yards[yard].ships / 100.0, spawn_limit(w.yards[yard].age) / 10.0, p.plans[yard].need,
        min(p.rival_steps[cell], w.size) / <double>w.size, p.bank / 1000,
        w.step / <double>max(w.last_step, 1), p.lead, p.our_yards / 10.0, p.their_yards / 10.0,
    ]
    rows = []
    for i in range(p.candidate_count):
        c = &p.candidates[i]
        own = [c.score, c.order.ships / 100.0, c.length / 20.0, c.gain / 100]
        rows.append([<double>(job == c.job) for job in range(JOBS)] + own + shared)
    return rows


cdef bint _comes_before(const PlannerState* p, int yard, int other) noexcept nogil:
    cdef float urgency = p.plans[yard].duty.score if p.plans[yard].duty.job != WAIT else 0
    cdef float others = p.plans[other].duty.score if p.plans[other].duty.job != WAIT else 0
    return urgency > others if urgency != others else yard < other


cdef int _next_in_turn(const PlannerState* p, int last) noexcept nogil:
    """Our shipyard that decides after ``last``, or NOBODY. The most urgent duty comes first."""
    cdef int yard, found = NOBODY
    for yard in range(p.plan_count if p.proj.turns else 0):
        if is_ours(p, yard) and (last == NOBODY or _comes_before(p, last, yard)):
            if found == NOBODY or _comes_before(p, yard, found):
                found = yard
    return found


cdef class Planner(Strategy):
    cdef PlannerState planning
    cdef Field field
    cdef Frontier frontier
    cdef bint by_gravity
    cdef bint stale  # a launch is not yet in the projection
    cdef bint busy

    def __cinit__(self, State state not None, settings, *, bint gravity=False):
        cdef PlannerState* p = &self.planning
        cdef const World* w = &state.world
        cdef int cells = w.cells
        read_settings(&p.s, settings)
        self.by_gravity = gravity
        p.orders = <Order*>calloc(cells + 1, sizeof(Order))
        p.home = <int*>calloc(3 * cells + 1, sizeof(int))
        p.frontier = <float*>calloc((HORIZON + 4) * cells + 1, sizeof(float))
        p.visits = <unsigned char*>calloc(cells + 1, 1)
        if not (
            cells and p.orders and p.home and p.frontier and p.visits
            and open_projection(&p.proj, w) and open_twin(&p.trial, w)
        ):
            raise MemoryError
        if gravity and not (open_field(&self.field, cells) and open_frontier(&self.frontier)):
            raise MemoryError
        p.home_steps, p.rival_steps = p.home + cells, p.home + 2 * cells
        p.weight, p.scratch = p.frontier + cells, p.frontier + 2 * cells
        p.threat = p.frontier + 3 * cells

    def __dealloc__(self):
        free(self.planning.orders)
        free(self.planning.home)
        free(self.planning.frontier)
        free(self.planning.visits)
        free(self.planning.trial.block)
        close_projection(&self.planning.proj)
        close_field(&self.field)
        close_frontier(&self.frontier)

    cdef int _begin(self, State state) except -1:
        if state.world.size != self.planning.trial.size or self.busy:
            raise InputError("a Planner serves one size of board, one turn at a time")
        self.busy = True
        with nogil:
            self._assign_duties(&state.world, state.seat)
        return 0

    cdef void _assign_duties(self, const World* w, int seat) noexcept nogil:
        cdef PlannerState* p = &self.planning
        p.w, p.me, self.stale = w, seat, False
        memset(p.orders, 0, p.w.yard_count * sizeof(Order))
        project(&p.proj, p.w, p.me, NULL)
        survey(p)
        if self.by_gravity:
            fill_field(&self.field, p)
        if p.our_yards and p.proj.turns:
            defend(p)
            if not self.by_gravity:
                capture(p)
            expand(p)

    cdef void _propose(self, int yard, bint searches) noexcept nogil:
        cdef PlannerState* p = &self.planning
        cdef const Candidate* duty = &p.plans[yard].duty
        p.candidate_count = 0
        _offer_staying(p, yard)
        if duty.job > BUILD_SHIPS:
            offer(p, duty)
        if not searches or p.plans[yard].free[1] < 2:
            return
        if self.stale:
            project(&p.proj, p.w, p.me, p.orders)
            self.stale = False
            if self.by_gravity:
                lay_highways(&self.field, p)
        if self.by_gravity:
            offer_path(p, &self.field, &self.frontier, yard)
        else:
            offer_launches(p, yard)

    cdef int _decide(self, int yard, bint hurried, scorer) except -1:
        cdef PlannerState* p = &self.planning
        cdef bint searches = scorer is not None or p.plans[yard].duty.job <= BUILD_SHIPS
        cdef int i
        with nogil:
            self._propose(yard, searches and not hurried)
        if scorer is not None and not hurried and p.candidate_count > 1:
            scores = scorer(_features(p, yard))
            for i in range(p.candidate_count):
                p.candidates[i].score = scores[i]
        self._pick(yard)
        return 0

    cdef void _pick(self, int yard) noexcept nogil:
        cdef PlannerState* p = &self.planning
        cdef int i, best = 0
        for i in range(p.candidate_count):
            if p.candidates[i].score > p.candidates[best].score:
                best = i
        p.orders[yard] = p.candidates[best].order
        self.stale |= p.orders[yard].kind == LAUNCH
        if p.orders[yard].kind == SPAWN:
            p.bank -= p.w.spawn_cost * p.orders[yard].ships

    cdef void give_orders(self, const World* w, int seat, Order* orders) noexcept nogil:
        cdef PlannerState* p = &self.planning
        cdef int yard
        self._assign_duties(w, seat)
        yard = _next_in_turn(p, NOBODY)
        while yard != NOBODY:
            self._propose(yard, p.plans[yard].duty.job <= BUILD_SHIPS)
            self._pick(yard)
            orders[yard] = p.orders[yard]
            yard = _next_in_turn(p, yard)

    def plan(self, State state not None, Deadline deadline=None, scorer=None):
        cdef PlannerState* p = &self.planning
        cdef int yard
        self._begin(state)
        try:
            actions, yard = {}, _next_in_turn(p, NOBODY)
            while yard != NOBODY:
                self._decide(yard, deadline is not None and deadline.seconds_left <= 0, scorer)
                if p.orders[yard].kind != IDLE:
                    id = state.id_of(p.w.yards[yard].born, p.w.yards[yard].serial)
                    actions[id] = order_text(&p.orders[yard])
                yard = _next_in_turn(p, yard)
            return actions
        finally:
            self.busy = False

    def layers(self, State state not None):
        cdef int cells = state.world.cells, turn, cell
        cdef const Field* f = &self.field
        if not self.by_gravity:
            raise InputError("only the gravity bot has layers")
        self._begin(state)
        self.busy = False
        return [
            (
                [f.gravity[turn * cells + cell] for cell in range(cells)],
                [f.danger[turn * cells + cell] for cell in range(cells)],
            )
            for turn in range(1, f.turns + 1)
        ]
