"""Both bots' turn: duties first, then each shipyard picks the best of its candidate orders."""

from libc.stdlib cimport calloc, free
from libc.string cimport memset

from entrant.engines.core.clock cimport Deadline
from entrant.engines.kore.astar cimport Frontier, close_frontier, offer_path, open_frontier
from entrant.engines.kore.capture cimport capture
from entrant.engines.kore.defence cimport defend
from entrant.engines.kore.expansion cimport expand
from entrant.engines.kore.gravity cimport Field, close_field, fill_field, lay_highways, open_field
from entrant.engines.kore.mind cimport BUILD_SHIPS, JOBS, WAIT, Candidate, Mind, is_ours, offer
from entrant.engines.kore.mining cimport offer_launches
from entrant.engines.kore.notation cimport order_text
from entrant.engines.kore.outlook cimport HORIZON, close_outlook, look_ahead, open_outlook
from entrant.engines.kore.settings cimport Settings
from entrant.engines.kore.state cimport State
from entrant.engines.kore.survey cimport survey
from entrant.engines.kore.world cimport (
    IDLE, LAUNCH, SPAWN, Order, World, open_twin, spawn_limit,
)

from entrant.base.errors import InputError

FEATURES = JOBS + 13


cdef void _offer_staying(Mind* m, int post) noexcept nogil:
    """Waiting, and spawning as many as the bank allows."""
    cdef const Candidate* duty = &m.posts[post].duty
    cdef int limit = spawn_limit(m.w.yards[post].age), ships = limit
    cdef Candidate made
    made.job, made.score, made.gain, made.length = WAIT, m.s.wait_score, 0, 0
    made.order.kind, made.order.ships = IDLE, 0
    offer(m, &made)
    while ships and ships * m.w.spawn_cost > m.bank:
        ships -= 1
    if ships and (m.wants_ships or duty.job == BUILD_SHIPS):
        made.job, made.order.kind, made.order.ships = BUILD_SHIPS, SPAWN, ships
        made.score = max(
            m.s.spawn_score
            + m.s.spawn_rich * min(m.surplus, <float>1)
            - m.s.spawn_part * (limit - ships) / limit
            + m.s.spawn_threatened * (m.posts[post].need > 0.5),
            duty.score if duty.job == BUILD_SHIPS else m.s.wait_score + <float>0.001,
        )
        offer(m, &made)


cdef list _features(const Mind* m, int post):
    """A row for each candidate. docs/kore-bots.md lists the columns."""
    cdef const Candidate* c
    cdef const World* w = m.w
    cdef int cell = w.yards[post].cell, job
    shared = [
        w.yards[post].ships / 100.0, spawn_limit(w.yards[post].age) / 10.0, m.posts[post].need,
        min(m.rival_steps[cell], w.size) / <double>w.size, m.bank / 1000,
        w.step / <double>max(w.last_step, 1), m.lead, m.our_yards / 10.0, m.their_yards / 10.0,
    ]
    rows = []
    for i in range(m.candidate_count):
        c = &m.candidates[i]
        own = [c.score, c.order.ships / 100.0, c.length / 20.0, c.gain / 100]
        rows.append([<double>(job == c.job) for job in range(JOBS)] + own + shared)
    return rows


cdef class Planner:
    cdef Mind mind
    cdef Field field
    cdef Frontier frontier
    cdef bint by_gravity
    cdef bint stale  # a launch is not yet in the projection
    cdef bint busy

    def __cinit__(self, State state not None, Settings settings, *, bint gravity=False):
        cdef Mind* m = &self.mind
        cdef const World* w = &state.world
        cdef int cells = w.cells
        m.s, self.by_gravity = settings, gravity
        m.orders = <Order*>calloc(cells + 1, sizeof(Order))
        m.home = <int*>calloc(3 * cells + 1, sizeof(int))
        m.frontier = <float*>calloc((HORIZON + 4) * cells + 1, sizeof(float))
        m.visits = <unsigned char*>calloc(cells + 1, 1)
        if not (
            cells and m.orders and m.home and m.frontier and m.visits
            and open_outlook(&m.o, w) and open_twin(&m.trial, w)
        ):
            raise MemoryError
        if gravity and not (open_field(&self.field, cells) and open_frontier(&self.frontier)):
            raise MemoryError
        m.home_steps, m.rival_steps = m.home + cells, m.home + 2 * cells
        m.weight, m.scratch = m.frontier + cells, m.frontier + 2 * cells
        m.threat = m.frontier + 3 * cells

    def __dealloc__(self):
        free(self.mind.orders)
        free(self.mind.home)
        free(self.mind.frontier)
        free(self.mind.visits)
        free(self.mind.trial.block)
        close_outlook(&self.mind.o)
        close_field(&self.field)
        close_frontier(&self.frontier)

    cdef int _begin(self, State state) except -1:
        cdef Mind* m = &self.mind
        if state.world.size != m.trial.size or self.busy:
            raise InputError("a Planner serves one size of board, one turn at a time")
        m.w, m.me, self.busy, self.stale = &state.world, state.seat, True, False
        with nogil:
            memset(m.orders, 0, m.w.yard_count * sizeof(Order))
            look_ahead(&m.o, m.w, m.me, NULL)
            survey(m)
            if self.by_gravity:
                fill_field(&self.field, m)
            if m.our_yards and m.o.turns:
                defend(m)
                if not self.by_gravity:
                    capture(m)
                expand(m)
        return 0

    cdef void _propose(self, int post, bint searches) noexcept nogil:
        cdef Mind* m = &self.mind
        cdef const Candidate* duty = &m.posts[post].duty
        m.candidate_count = 0
        _offer_staying(m, post)
        if duty.job > BUILD_SHIPS:
            offer(m, duty)
        if not searches or m.posts[post].free[1] < 2:
            return
        if self.stale:
            look_ahead(&m.o, m.w, m.me, m.orders)
            self.stale = False
            if self.by_gravity:
                lay_highways(&self.field, m)
        if self.by_gravity:
            offer_path(m, &self.field, &self.frontier, post)
        else:
            offer_launches(m, post)

    cdef int _decide(self, int post, bint hurried, scorer) except -1:
        cdef Mind* m = &self.mind
        cdef bint searches = scorer is not None or m.posts[post].duty.job <= BUILD_SHIPS
        cdef int i, best = 0
        with nogil:
            self._propose(post, searches and not hurried)
        if scorer is not None and not hurried and m.candidate_count > 1:
            scores = scorer(_features(m, post))
            for i in range(m.candidate_count):
                m.candidates[i].score = scores[i]
        for i in range(m.candidate_count):
            if m.candidates[i].score > m.candidates[best].score:
                best = i
        m.orders[post] = m.candidates[best].order
        self.stale |= m.orders[post].kind == LAUNCH
        if m.orders[post].kind == SPAWN:
            m.bank -= m.w.spawn_cost * m.orders[post].ships
        return 0

    def plan(self, State state not None, Deadline deadline=None, scorer=None):
        cdef Mind* m = &self.mind
        cdef int post
        self._begin(state)
        try:
            queue = sorted([
                (-m.posts[post].duty.score if m.posts[post].duty.job != WAIT else 0, post)
                for post in range(m.post_count if m.o.turns else 0) if is_ours(m, post)
            ])
            for _, post in queue:
                self._decide(post, deadline is not None and deadline.seconds_left <= 0, scorer)
            actions = {}
            for _, post in queue:
                if m.orders[post].kind != IDLE:
                    id = state.id_of(m.w.yards[post].born, m.w.yards[post].serial)
                    actions[id] = order_text(&m.orders[post])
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
