"""The NERO environment: bodies that brains drive, tick by tick, in training or in battle."""

from copyreg import __newobj__

from cpython.ref cimport PyObject
from libc.stdint cimport uint64_t
from libc.string cimport memset

from entrant.engines.core.pickling cimport dump_bytes, load_bytes
from entrant.engines.core.rng cimport next_random, scramble
from entrant.engines.nero.brains cimport Brain
from entrant.engines.nero.field cimport (
    DIMENSIONS, MAX_WALLS, OUTPUTS, SENSORS, SIDE, TEAM_ROOM, Body, Field, Wall, face, uniform,
)
from entrant.engines.nero.moves cimport act, place
from entrant.engines.nero.senses cimport in_cone, sense

from entrant.base.errors import InputError, quote
from entrant.engines.nero import rules as _rules


cdef enum:
    WIPED_OUT = 1000  # the damage that a dead team counts for in 2011


cdef double _number(value, double least, double most, str what) except? -1:
    if isinstance(value, bool) or not isinstance(value, (int, float)) or not least <= value <= most:
        raise InputError(f"{what} is a number from {least:g} to {most:g}, not {quote(value)}")
    return value


cdef int _team(team) except -1:
    return <int>_number(team, 0, 1, "a team")


cdef class World:
    """Simulates NERO's field of 800 by 800, on which brains drive the units of teams 0 and 1.

    In training a unit whose life ends respawns; in a battle it stays dead. Headings are degrees,
    counter-clockwise from +x. ``copy.copy``, ``copy.deepcopy`` and ``pickle`` copy the brains too,
    so that the copy plays on exactly as the original does.
    """

    def __init__(self, rules=2015, seed=0, *, bint battle=False):
        cdef Field* f = &self.field
        if rules not in _rules.RULES:
            raise InputError(f"the rules are 2011 or 2015, not {quote(rules)}")
        memset(f, 0, sizeof(Field))
        self.rules, self.brains, self.body_count = rules, [None] * ALL, 0
        f.old_rules, f.battle, f.scoring = rules == 2011, battle, not battle
        f.random, f.hitpoints = scramble(<uint64_t>(seed % 2 ** 64)), _rules.HITPOINTS
        f.lifetime = _rules.RULES[rules].battle_lifetime if battle else _rules.RULES[rules].lifetime
        for edge in 0, SIDE:
            self.add_wall(SIDE / 2, edge, SIDE, 4)
            self.add_wall(edge, SIDE / 2, 4, SIDE)
        self.add_wall(SIDE / 2, SIDE / 2, SIDE / 4, 4)
        for team in range(2):
            self.move_spawn(team, SIDE / 2, (team + 1) * SIDE / 3.0)

    def copy(self):
        """Return a world with units of its own, which shares the brains. It is quick."""
        cdef World twin = World.__new__(World)
        cdef int i
        twin.field, twin.rules, twin.ticks = self.field, self.rules, self.ticks
        twin.brains, twin.body_count = self.brains.copy(), self.body_count
        for i in range(ALL):
            twin.brain_pointers[i], twin.last_lives[i] = self.brain_pointers[i], self.last_lives[i]
        for i in range(self.body_count):
            twin.order[i] = twin._body(self.order[i].id)
        twin._count_living()
        return twin

    def __copy__(self):
        from copy import deepcopy  # not at the top, since engines must start fast

        return deepcopy(self)

    def __reduce__(self):
        cdef int i
        return __newobj__, (type(self),), (
            (self.rules, self.ticks, self.brains, self.tape_count),
            [self.order[i].id for i in range(self.body_count)],
            dump_bytes(&self.field, sizeof(Field)),
            dump_bytes(self.last_lives, sizeof(self.last_lives)),
            dump_bytes(self.tape, sizeof(self.tape)),
        )

    def __setstate__(self, state):
        members, order, field, last_lives, tape = state
        load_bytes(&self.field, sizeof(Field), field)
        self._count_living()
        load_bytes(self.last_lives, sizeof(self.last_lives), last_lives)
        load_bytes(self.tape, sizeof(self.tape), tape)
        self.rules, self.ticks, brains, self.tape_count = members
        self.brains, self.body_count = [None] * ALL, 0
        for id in order:
            self.set_brain(id, brains[id])
            self.order[self.body_count] = self._body(id)
            self.body_count += 1

    @property
    def battle(self):
        """Whether this is a battle, and not training."""
        return self.field.battle

    def set_limits(self, *, hitpoints=None, lifetime=None):
        """Set the hits that end a life, and its length in ticks. 0 is no limit."""
        if hitpoints is not None:
            self.field.hitpoints = <int>_number(hitpoints, 0, 1e9, "the hit points")
        if lifetime is not None:
            self.field.lifetime = <int>_number(lifetime, 0, 1e9, "the lifetime")

    def set_weights(self, weights):
        """Weigh the parts of a reward, in the order of DIMENSIONS. Only their ratios count."""
        if len(weights) != DIMENSIONS:
            raise InputError(f"a reward has {DIMENSIONS} weights, not {len(weights)}")
        self.field.weights = [_number(weight, -1e9, 1e9, "a weight") for weight in weights]
        self.field.scoring = any(weights) or not self.field.battle

    def set_flag(self, point):
        """Put the flag at x and y, or take it away with None."""
        if point is not None:
            x, y = _number(point[0], 0, SIDE, "x"), _number(point[1], 0, SIDE, "y")
            self.field.flag_x, self.field.flag_y = x, y
        self.field.has_flag = point is not None

    def move_spawn(self, team, x, y):
        """Move the point round which a team's units spawn."""
        self.field.spawns[_team(team)] = [_number(x, 0, SIDE, "x"), _number(y, 0, SIDE, "y")]

    def add_wall(self, x, y, width=30, depth=5):
        """Add a wall with its centre at x and y. Its width is along x."""
        cdef double across = _number(width, 0, SIDE, "a width") / 2
        cdef double down = _number(depth, 0, SIDE, "a depth") / 2
        cdef double centre_x = _number(x, 0, SIDE, "x"), centre_y = _number(y, 0, SIDE, "y")
        if self.field.wall_count == MAX_WALLS:
            raise InputError(f"a field has at most {MAX_WALLS} walls")
        self.field.walls[self.field.wall_count] = Wall(
            centre_x - across, centre_x + across, centre_y - down, centre_y + down
        )
        self.field.wall_count += 1

    cdef Body* _body(self, id) except NULL:
        cdef int team = <int>_number(id, 0, ALL - 1, "a unit") / TEAM_ROOM
        if <int>id % TEAM_ROOM >= self.field.counts[team]:
            raise InputError(f"there is no unit {id}")
        return &self.field.bodies[team][<int>id % TEAM_ROOM]

    def add(self, team, Brain brain not None, at=None, *, bint fixed=False):
        """Add a unit and return its id. A ``fixed`` one is a turret, whose life never ends."""
        cdef int side = _team(team)
        cdef double point[2]
        if self.field.counts[side] == TEAM_ROOM:
            raise InputError(f"a team has at most {TEAM_ROOM} units")
        if at:
            point = [_number(at[0], 0, SIDE, "x"), _number(at[1], 0, SIDE, "y")]
        cdef int id = self.enlist(side, fixed, &point[0] if at else NULL).id
        self.set_brain(id, brain)
        return id

    cdef void restart(self, uint64_t seed) noexcept nogil:
        """Remove all units, and draw as a new world of this seed does."""
        self.field.random, self.ticks, self.body_count = scramble(seed), 0, 0
        self.field.counts[0] = self.field.counts[1] = 0

    cdef Body* enlist(self, int side, bint fixed, const double* point) noexcept nogil:
        """Add a body to a team that has room. The caller gives it a brain."""
        cdef Field* f = &self.field
        cdef Body* body = &f.bodies[side][f.counts[side]]
        cdef int other
        memset(body, 0, sizeof(Body))
        body.id, body.team, body.fixed = side * TEAM_ROOM + f.counts[side], side, fixed
        f.counts[side] += 1
        self._spawn(body, 2)
        if point:
            place(f, body, point[0], point[1])
            body.pose_x, body.pose_y = body.x, body.y
        self.last_lives[body.id] = body[0]
        other = next_random(&f.random) % (self.body_count + 1)  # they act in a random, fixed order
        self.order[self.body_count], self.order[other] = self.order[other], body
        self.body_count += 1
        self._count_living()
        return body

    def set_brain(self, id, Brain brain not None):
        """Give a unit another brain."""
        cdef int index = self._body(id).id
        self.brains[index], self.brain_pointers[index] = brain, <PyObject*>brain

    def clear(self, team):
        """Remove all of a team's units."""
        cdef int side = _team(team), i, kept = 0
        for i in range(self.body_count):
            if self.order[i].team != side:
                self.order[kept] = self.order[i]
                kept += 1
        self.body_count, self.field.counts[side] = kept, 0
        self._count_living()

    def retire(self, id):
        """End a unit's life on the next tick."""
        self._body(id).retired = True

    cdef void _spawn(self, Body* b, double height) noexcept nogil:
        cdef Field* f = &self.field
        cdef int spread = 20 if f.old_rules else 40
        cdef double x = f.spawns[b.team][0] + <int>(next_random(&f.random) % (2 * spread)) - spread
        cdef double y = f.spawns[b.team][1] + <int>(next_random(&f.random) % (2 * spread)) - spread
        place(f, b, x, y)
        b.pose_x, b.pose_y, b.z, b.alive, b.retired = b.x, b.y, height, True, False
        b.steps = b.damage = b.pending = 0
        b.reward = b.rewards = 0
        memset(b.parts, 0, sizeof(b.parts))
        face(b, 0)

    cdef void _count_living(self) noexcept nogil:
        cdef Field* f = &self.field
        cdef int team, i
        for team in range(2):
            f.living_counts[team] = 0
            for i in range(f.counts[team]):
                if f.bodies[team][i].alive:
                    f.living[team][f.living_counts[team]] = &f.bodies[team][i]
                    f.living_counts[team] += 1

    cdef void _find_centres(self) noexcept nogil:
        cdef Field* f = &self.field
        cdef int team, i
        cdef double x, y
        for team in range(2):
            x = y = 0
            for i in range(f.living_counts[team]):
                x, y = x + f.living[team][i].x, y + f.living[team][i].y
            f.centres[team][0] = x / max(f.living_counts[team], 1)
            f.centres[team][1] = y / max(f.living_counts[team], 1)

    cdef int _end_life(self, Body* b) except -1 nogil:
        self.last_lives[b.id], self.ended[self.ended_count] = b[0], b.id
        self.ended_count += 1
        if self.field.battle:
            b.alive = False
            self._count_living()
        else:
            self._spawn(b, 0)
        return (<Brain>self.brain_pointers[b.id]).end_episode(self.last_lives[b.id].reward)

    cdef int _step(self, Body* b, Tape tape) except -1 nogil:
        cdef Field* f = &self.field
        cdef double sensors[<int>SENSORS]
        cdef double outputs[<int>OUTPUTS]
        cdef Body* aimed = in_cone(f, b) if f.old_rules else NULL
        cdef int i
        if tape != PLAYING:
            if not (<Brain>self.brain_pointers[b.id]).skips_sensors:
                sense(f, b, sensors)
                sensors[SENSORS - 1] = aimed != NULL
            (<Brain>self.brain_pointers[b.id]).think(sensors, b.reward if b.steps else -1)
        for i in range(2 if f.old_rules else <int>OUTPUTS):
            outputs[i] = (<Brain>self.brain_pointers[b.id]).outputs[i]
            if tape != NO_TAPE:
                if tape == RECORDING:
                    self.tape[self.tape_count] = outputs[i]
                outputs[i] = self.tape[self.tape_count]
                self.tape_count += 1
            outputs[i] = min(outputs[i], 1) if outputs[i] >= 0 else 0
        if b.steps or b.fixed:
            aimed = act(f, b, outputs, aimed, uniform(&f.random))
            if aimed:
                self.shots[self.shot_count][0], self.shots[self.shot_count][1] = b.id, aimed.id
                self.shot_count += 1
        else:
            face(b, next_random(&f.random) % 360)
        b.steps += b.steps < 2_000_000_000
        return 0

    cdef int _tick(self, Tape tape) except -1 nogil:
        cdef const Field* f = &self.field
        cdef Body* b
        cdef int i
        self.ended_count = self.tape_count = self.shot_count = 0
        self.ticks += 1
        self._find_centres()
        for i in range(self.body_count):
            b = self.order[i]
            if not b.alive:
                continue
            if not b.fixed and (
                b.retired or 0 < f.hitpoints <= b.damage or 0 < f.lifetime <= b.steps
            ):
                self._end_life(b)
            else:
                self._step(b, tape)
        return 0

    def tick(self, *, bint record=False):
        """Play a tick, and list the units whose lives ended. Recording rounds to 32 bits."""
        self._tick(RECORDING if record else NO_TAPE)
        return [id for id in self.ended[:self.ended_count]]

    def recorded(self):
        """Return the outputs of the last recorded tick, in the order in which the units acted."""
        return [output for output in self.tape[:self.tape_count]]

    def hits(self):
        """List the ids of the shooter and the target, for each shot that hit on the last tick."""
        return [(self.shots[i][0], self.shots[i][1]) for i in range(self.shot_count)]

    def replay(self, outputs):
        """Play a tick with these outputs in place of the brains'; False if their count is wrong."""
        cdef int i
        for i in range(ALL * OUTPUTS):
            self.tape[i] = outputs[i] if i < len(outputs) else 0
        self._tick(PLAYING)
        return self.tape_count == len(outputs)

    cdef bint _is_over(self) noexcept nogil:
        cdef int team
        for team in range(2):
            if self.field.counts[team] and not self.field.living_counts[team]:
                return True
        return False

    @property
    def over(self):
        """Whether a team has lost all its units."""
        return self._is_over()

    def run(self, long long ticks):
        """Play so many ticks, or until it is over, and return the number of agent steps."""
        cdef long long steps = 0
        with nogil:
            while ticks > 0 and not self._is_over():
                steps += self.field.living_counts[0] + self.field.living_counts[1]
                self._tick(NO_TAPE)
                ticks -= 1
        return steps

    def sense(self, id):
        """Return a unit's 18 sensors, each from 0 to 1."""
        cdef double sensors[<int>SENSORS]
        cdef const Body* body = self._body(id)
        if self.field.old_rules:
            self._find_centres()
        self.read_sensors(body, sensors)
        return sensors

    cdef void read_sensors(self, const Body* body, double* sensors) noexcept nogil:
        sense(&self.field, body, sensors)
        sensors[SENSORS - 1] = self.field.old_rules and in_cone(&self.field, body) != NULL

    def units(self, team):
        """List a team's units, dead ones included, by rising id."""
        cdef const Body* b
        cdef int side = _team(team), i
        found = []
        for i in range(self.field.counts[side]):
            b = &self.field.bodies[side][i]
            found.append(_rules.Unit(b.id, b.x, b.y, b.heading, b.damage, b.steps, b.alive))
        return found

    def life(self, id, *, bint last=False):
        """Describe a unit's present life, or the last that ended."""
        cdef Body* b = &self.last_lives[self._body(id).id] if last else self._body(id)
        cdef double steps = max(b.steps, 1)
        return _rules.Life(b.steps, b.rewards / steps, tuple([part / steps for part in b.parts]))

    def standing(self, team):
        """Return a team's living count, its damage as the rules score it, and its centre."""
        cdef const Field* f = &self.field
        cdef int side = _team(team)
        self._find_centres()
        return f.living_counts[side], self.damage(side), (f.centres[side][0], f.centres[side][1])

    cdef long long damage(self, int side) noexcept nogil:
        cdef const Field* f = &self.field
        cdef const Body* b
        cdef int i
        cdef long long damage = 0
        for i in range(f.counts[side]):
            b = &f.bodies[side][i]
            damage += f.hitpoints if f.old_rules and not b.alive else b.damage
        if f.old_rules and f.counts[side] and not f.living_counts[side]:
            damage = max(damage, WIPED_OUT)
        return damage

    def arrange(self, id, position, pose, double heading, int damage=0, int pending=0):
        """Put a unit in a given place, with so much damage taken and pending.

        ``position`` is x, y and z; ``pose`` is x and y before the walls corrected them.
        """
        cdef Body* b = self._body(id)
        b.x, b.y, b.z = position
        b.pose_x, b.pose_y = pose
        b.damage, b.pending, b.steps = damage, pending, max(b.steps, 1)
        face(b, heading)

    def step_one(self, id, outputs, double roll):
        """Step one unit with this random draw; return its reward, whom it hit, and its pose."""
        cdef Body* b = self._body(id)
        cdef Brain brain = Brain()
        brain.hold(outputs)
        cdef const Body* hit = act(&self.field, b, brain.outputs, in_cone(&self.field, b), roll)
        return b.reward, hit.id if hit else None, (b.pose_x, b.pose_y, b.heading)
