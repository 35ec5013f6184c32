"""A NERO battle as an environment for reinforcement learning."""

from cpython.ref cimport PyObject
from libc.stdint cimport int64_t

from entrant.engines.core.environment cimport Environment, View
from entrant.engines.nero.brains cimport Brain
from entrant.engines.nero.field cimport OUTPUTS, SENSORS, TEAM_ROOM, Body, uniform
from entrant.engines.nero.world cimport NO_TAPE, World

from entrant.base.errors import IllegalMoveError, InputError, quote
from entrant.engines.nero import rules as _rules

# The outputs for which an action's choices stand. The first of each is to do nothing.
SPEEDS, TURNS, TRIGGERS = (0.5, 1.0, 0.0), (0.5, 0.625, 0.375, 1.0, 0.0), (0.0, 1.0)

cdef enum:
    FEATURES = 1 + SENSORS
    HEADS = 3


cdef class NeroEnvironment(Environment):
    """Plays battles of two whole teams. A ``max_ticks`` of 0 is the rules' own limit."""

    cdef World world
    cdef long long max_ticks
    cdef double outputs[<int>HEADS][5]
    cdef list puppets, team  # brains; the first hold the outputs that they are given
    cdef PyObject* puppet_pointers[2][<int>TEAM_ROOM]
    cdef PyObject* team_pointers[<int>TEAM_ROOM]
    cdef bint fixed[<int>TEAM_ROOM]
    cdef int team_size

    def __cinit__(self, rules, long long max_ticks=0):
        cdef int side, i
        self.world, self.puppets = World(rules, battle=True), []
        self.max_ticks = max_ticks or _rules.RULES[rules].battle_ticks
        for side in range(2):
            for i in range(_rules.TEAM_SIZE):
                brain = Brain()
                self.puppets.append(brain)
                self.puppet_pointers[side][i] = <PyObject*>brain
                self.world.add(side, brain)
        for side, values in enumerate((SPEEDS, TURNS, TRIGGERS)):
            self.outputs[side] = (*values, 0, 0, 0)[:5]
        choices = len(SPEEDS), len(TURNS), len(TRIGGERS)
        self.describe(2, {"units": (_rules.TEAM_SIZE, FEATURES)}, _rules.TEAM_SIZE, choices)

    def use(self, brains, fixed):
        """From the next battle on, these brains drive the other side. ``fixed`` are turrets."""
        cdef Brain brain
        cdef int i
        if not 0 < len(brains) == len(fixed) <= self.rows or None in brains:
            raise InputError(f"a team has 1 to {self.rows} agents")
        self.team, self.team_size, self.over = list(brains), len(brains), True
        for i, brain in enumerate(self.team):
            self.team_pointers[i], self.fixed[i] = <PyObject*>brain, fixed[i]

    def snapshot(self):
        """Return a copy of the world, in which every unit repeats its last given outputs."""
        cdef int side, i
        world = self.world.copy()
        for side in range(2):
            for i in range(self.world.field.counts[side]):
                world.set_brain(side * TEAM_ROOM + i, self.puppets[side * self.rows + i])
        return world

    def load(self, state):
        raise InputError("a battle starts only from a seed")

    def state(self, int seat):
        return [self.world.sense(unit.id) if unit.alive else [] for unit in self.world.units(seat)]

    def spell(self, int seat):
        pairs = zip(self.puppets[seat * self.rows:], self.world.units(seat))
        return [brain.held if unit.alive else [] for brain, unit in pairs]

    def take(self, int seat, orders):
        if not hasattr(orders, "__len__") or len(orders) != self.rows:
            raise IllegalMoveError(f"expected {self.rows} arrays of outputs, found {quote(orders)}")
        brains = self.puppets[seat * self.rows:]
        for brain, row, unit in zip(brains, orders, self.world.units(seat)):
            if unit.alive:
                brain.hold(row)

    cdef int begin(self, int learner) except -1 nogil:
        """The units are placed only now, when it is known whose they are."""
        cdef int side, i
        cdef bint ours
        cdef const Body* body
        self.world.restart(self.seed)
        for side in range(2):
            ours = learner != 1 - side or not self.team_size
            for i in range(self.rows if ours else self.team_size):
                body = self.world.enlist(side, not ours and self.fixed[i], NULL)
                self.world.brain_pointers[body.id] = (
                    self.puppet_pointers[side][i] if ours else self.team_pointers[i]
                )
        self.over = False
        return Environment.begin(self, learner)

    cdef void observe(self, int seat, const View* view) noexcept nogil:
        cdef double sensors[<int>SENSORS]
        cdef const Body* body
        cdef float* row
        cdef int i, k, width = self.sizes[3] / self.rows
        self.world._find_centres()
        for i in range(self.world.field.counts[seat]):
            body, row = &self.world.field.bodies[seat][i], view.units + i * FEATURES
            if not body.alive:
                continue
            self.world.read_sensors(body, sensors)
            row[0] = 1
            for k in range(SENSORS):
                row[1 + k] = sensors[k]
            for k in range(width if view.mask else 0):
                view.mask[i * width + k] = 1

    cdef int order(self, int seat, const int64_t* action) noexcept nogil:
        cdef int i, head, illegal = 0
        for i in range(self.rows):
            for head in range(HEADS):
                (<Brain>self.puppet_pointers[seat][i]).outputs[head] = (
                    self.outputs[head][action[head]]
                )
            if not self.world.field.bodies[seat][i].alive:
                illegal += action[0] or action[1] or action[2]
            action += HEADS
        return illegal

    cdef int oppose(self, int seat) except -1 nogil:
        """A team thinks during the tick. Without one, the outputs are drawn at random."""
        cdef int i, k
        for i in range(0 if self.team_size else self.rows):
            for k in range(OUTPUTS):
                (<Brain>self.puppet_pointers[seat][i]).outputs[k] = uniform(&self.random)
        return 0

    cdef int advance(self) except -1 nogil:
        self.world._tick(NO_TAPE)
        self.over = self.world._is_over() or self.world.ticks >= self.max_ticks
        return 0

    cdef double worth(self, int seat) noexcept nogil:
        return -0.01 * self.world.damage(seat)

    cdef double compare(self, int seat, int other) noexcept nogil:
        return self.world.damage(other) - self.world.damage(seat)
