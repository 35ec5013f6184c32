"""Q-learning, with a table of rounded states or with hashed tile coding."""

from libc.math cimport M_PI, floor, sqrt
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free

from entrant.engines.core.maths cimport cos, log
from entrant.engines.core.pickling cimport dump_bytes, load_bytes
from entrant.engines.core.rng cimport next_random, scramble
from entrant.engines.nero.brains cimport Brain
from entrant.engines.nero.field cimport OUTPUTS, SENSORS, uniform

from entrant.base.errors import InputError


cdef enum:
    MAX_ENTRIES = 50_000  # so that a team's tables fit one file; later pairs stay at 0
    BUCKETS = 1 << 14
    MAX_TILINGS = 64
    MAX_WEIGHTS = 1 << 16
    TILE_LEVELS = 7

cdef double TILE_RATE = 0.1
# An action's range in the world's own units: speed, turn in radians, fire, and omitting friends.
cdef double[4] LOW = [-1, -0.2, 0, 0]
cdef double[4] SPAN = [2, 0.4, 1, 1]


cdef inline double _bounded(double sensor) noexcept nogil:
    return min(sensor, 1) if sensor > 0 else 0


cdef class _Learner(Brain):
    cdef double gamma, alpha
    cdef public double epsilon
    cdef int dimensions, levels, actions
    cdef uint64_t random
    cdef bint acted

    cdef int _set_up(self, gamma, alpha, epsilon, levels, outputs, seed) except -1:
        if not all([isinstance(v, (int, float)) and 0 <= v <= 1 for v in (gamma, alpha, epsilon)]):
            raise InputError("gamma, alpha and epsilon are numbers from 0 to 1")
        if not (isinstance(levels, int) and 2 <= levels <= 11 and outputs in (2, OUTPUTS)):
            raise InputError("an action has 2 to 11 levels")
        self.gamma, self.alpha, self.epsilon, self.skips_sensors = gamma, alpha, epsilon, False
        self.dimensions, self.levels, self.actions = outputs, levels, levels ** outputs
        self.random = scramble(<uint64_t>(seed % 2 ** 64))
        return 0

    cdef object _state(self):
        return self.epsilon, self.random, self.acted

    cdef int _restore(self, state) except -1:
        self.epsilon, self.random, self.acted = state
        return 0

    cdef void _observe(self, const double* sensors) noexcept nogil:
        """Make this the present state."""

    cdef double _best(self, int* action) noexcept nogil:
        """The present state's greatest value, with ties drawn at random."""
        return 0

    cdef void _remember(self, int action) noexcept nogil:
        """Make the present state and this action, or else ``outputs``, the pair to be updated."""

    cdef void _update(self, double target) noexcept nogil:
        pass

    cdef int think(self, double* sensors, double reward) except -1 nogil:
        cdef int action = 0, rest, i
        cdef double best
        self._observe(sensors)
        best = self._best(&action)
        if self.acted and reward >= 0:
            self._update(reward + self.gamma * best)
        if uniform(&self.random) < self.epsilon:  # epsilon-greedy exploration
            action = 0
            for i in range(self.dimensions - 1, -1, -1):
                self.outputs[i] = uniform(&self.random)
                action = action * self.levels + <int>(self.outputs[i] * (self.levels - 1) + 0.5)
        else:
            rest = action
            for i in range(self.dimensions):
                self.outputs[i], rest = rest % self.levels / (self.levels - 1.0), rest / self.levels
        self._remember(action)
        self.acted = reward >= 0  # the world ignores the first action of a life
        return 0

    cdef int end_episode(self, double reward) except -1 nogil:
        if self.acted:
            self._update(reward)
        self.acted = False
        return 0


cdef struct Entry:
    uint64_t state
    float value
    int action
    int next  # in its bucket; entries count from 1


cdef class TableLearner(_Learner):
    cdef Entry* entries
    cdef int* buckets
    cdef int count, state_levels, last_action
    cdef uint64_t state, last_state

    def __cinit__(self, gamma, alpha, epsilon, action_levels, state_levels, outputs, seed):
        self._set_up(gamma, alpha, epsilon, action_levels, outputs, seed)
        if not (isinstance(state_levels, int) and 2 <= state_levels <= 11):
            raise InputError("a sensor has 2 to 11 levels")
        self.arguments = gamma, alpha, epsilon, action_levels, state_levels, outputs, seed
        self.state_levels = state_levels
        self.entries = <Entry*>calloc(MAX_ENTRIES + 1, sizeof(Entry))
        self.buckets = <int*>calloc(BUCKETS, sizeof(int))
        if not (self.entries and self.buckets):
            raise MemoryError

    def __dealloc__(self):
        free(self.entries)
        free(self.buckets)

    cdef object _state(self):
        return _Learner._state(self), self.last_state, self.last_action, self.table()

    cdef int _restore(self, state) except -1:
        learner, self.last_state, self.last_action, table = state
        self.load(table)
        return _Learner._restore(self, learner)

    cdef void _observe(self, const double* sensors) noexcept nogil:
        cdef int i
        cdef double level
        self.state = 0
        for i in range(SENSORS):
            level = _bounded(sensors[i]) * (self.state_levels - 1) + 0.5
            self.state = self.state * self.state_levels + <int>level

    cdef Entry* _find(self, uint64_t state, int action, bint add) noexcept nogil:
        cdef int* bucket = &self.buckets[scramble(state) % BUCKETS]
        cdef int at = bucket[0]
        while at and (self.entries[at].state != state or self.entries[at].action != action):
            at = self.entries[at].next
        if not at and add and self.count < MAX_ENTRIES:
            at = self.count = self.count + 1
            self.entries[at], bucket[0] = Entry(state, 0, action, bucket[0]), at
        return &self.entries[at] if at else NULL

    cdef double _best(self, int* action) noexcept nogil:
        """No value is below 0, so without a better one all actions tie."""
        cdef int at = self.buckets[scramble(self.state) % BUCKETS], ties = 0
        cdef double best = 0
        cdef const Entry* entry
        action[0] = next_random(&self.random) % self.actions
        while at:
            entry, at = &self.entries[at], self.entries[at].next
            if entry.state == self.state and entry.value >= best and entry.value > 0:
                best, ties = entry.value, ties + 1 if entry.value == best else 1
                if ties == 1 or next_random(&self.random) % ties == 0:
                    action[0] = entry.action
        return best

    cdef void _remember(self, int action) noexcept nogil:
        self.last_state, self.last_action = self.state, action

    cdef void _update(self, double target) noexcept nogil:
        cdef Entry* entry = self._find(self.last_state, self.last_action, target > 0)
        if entry:
            entry.value += self.alpha * (target - entry.value)

    def table(self):
        return [(e.state, e.action, e.value) for e in self.entries[1:self.count + 1]]

    def load(self, table):
        cdef Entry* entry
        for state, action, value in table:
            if not (0 <= state < 2 ** 64 and 0 <= action < self.actions and 0 <= value < 1e30):
                raise InputError("its table has an impossible entry")
            entry = self._find(state, action, True)
            if not entry:
                raise InputError(f"its table has more than {MAX_ENTRIES} entries")
            entry.value = value


cdef class TileLearner(_Learner):
    cdef float* values
    cdef int tilings, size
    cdef uint64_t states[<int>MAX_TILINGS]
    cdef uint64_t parts[<int>MAX_TILINGS][<int>OUTPUTS][<int>TILE_LEVELS]
    cdef int active[<int>MAX_TILINGS]

    def __cinit__(self, gamma, alpha, epsilon, tilings, weights, outputs, seed):
        cdef int tiling, i, level
        cdef double radius
        self._set_up(gamma, alpha, epsilon, TILE_LEVELS, outputs, seed)
        if not (
            isinstance(tilings, int) and 0 < tilings <= MAX_TILINGS
            and isinstance(weights, int) and 0 < weights <= MAX_WEIGHTS
        ):
            raise InputError(f"it takes 1 to {MAX_TILINGS} tiles and 1 to {MAX_WEIGHTS} weights")
        self.arguments = gamma, alpha, epsilon, tilings, weights, outputs, seed
        self.tilings, self.size = tilings, weights
        self.values = <float*>calloc(weights, sizeof(float))
        if not self.values:
            raise MemoryError
        for i in range(self.size):  # normal weights, by the Box-Muller transform
            radius = sqrt(-2 * log(1 - uniform(&self.random)))
            self.values[i] = radius * cos(2 * M_PI * uniform(&self.random))
        for tiling in range(self.tilings):
            for i in range(self.dimensions):
                for level in range(TILE_LEVELS):
                    self.parts[tiling][i][level] = self._action_tile(tiling, i, level / 6.0)

    def __dealloc__(self):
        free(self.values)

    cdef object _state(self):
        return (
            _Learner._state(self),
            dump_bytes(self.values, self.size * sizeof(float)),
            dump_bytes(self.active, sizeof(self.active)),
        )

    cdef int _restore(self, state) except -1:
        load_bytes(self.values, self.size * sizeof(float), state[1])
        load_bytes(self.active, sizeof(self.active), state[2])
        return _Learner._restore(self, state[0])

    cdef uint64_t _tile(self, int tiling, int dimension, double value) noexcept nogil:
        """Tiles are one unit wide, and each tiling is shifted by its own part of that."""
        cdef double shift = <double>(tiling * (2 * dimension + 1) % self.tilings) / self.tilings
        cdef uint64_t tile = <int64_t>floor(value + shift)
        return scramble((tile << 16) + (dimension << 8) + tiling + 1)

    cdef uint64_t _action_tile(self, int tiling, int i, double output) noexcept nogil:
        return self._tile(tiling, SENSORS + i, LOW[i] + SPAN[i] * output)

    cdef void _observe(self, const double* sensors) noexcept nogil:
        cdef int tiling, i
        for tiling in range(self.tilings):
            self.states[tiling] = 0
            for i in range(SENSORS):
                self.states[tiling] += self._tile(tiling, i, _bounded(sensors[i]))

    cdef inline int _slot(self, uint64_t key) noexcept nogil:
        return (key >> 32) * self.size >> 32

    cdef double _best(self, int* action) noexcept nogil:
        cdef int candidate, tiling, i, ties = 0
        cdef int levels[<int>OUTPUTS]
        cdef uint64_t key
        cdef double value, best = 0
        for candidate in range(self.actions):
            value, tiling = 0, candidate
            for i in range(self.dimensions):
                levels[i], tiling = tiling % TILE_LEVELS, tiling / TILE_LEVELS
            for tiling in range(self.tilings):
                key = self.states[tiling]
                for i in range(self.dimensions):
                    key += self.parts[tiling][i][levels[i]]
                value += self.values[self._slot(key)]
            if ties == 0 or value >= best:
                best, ties = value, ties + 1 if value == best else 1
                if ties == 1 or next_random(&self.random) % ties == 0:
                    action[0] = candidate
        return best

    cdef void _remember(self, int action) noexcept nogil:
        cdef int tiling, i
        cdef uint64_t key
        for tiling in range(self.tilings):
            key = self.states[tiling]
            for i in range(self.dimensions):
                key += self._action_tile(tiling, i, self.outputs[i])
            self.active[tiling] = self._slot(key)

    cdef void _update(self, double target) noexcept nogil:
        cdef int tiling
        for tiling in range(self.tilings):
            target -= self.values[self.active[tiling]]
        for tiling in range(self.tilings):
            self.values[self.active[tiling]] += TILE_RATE / self.tilings * self.alpha * target

    def weights(self):
        return [value for value in self.values[:self.size]]

    def load(self, weights):
        if len(weights) != self.size or not all([abs(weight) < 1e30 for weight in weights]):
            raise InputError(f"it needs {self.size} finite weights")
        for i, weight in enumerate(weights):
            self.values[<int>i] = weight
