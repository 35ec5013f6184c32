"""Kore as an environment for reinforcement learning."""

from libc.stdint cimport int8_t, int64_t
from libc.stdlib cimport calloc, free

from entrant.engines.core.environment cimport Environment, View, below
from entrant.engines.kore.actions cimport (
    BUILD_SHIPS, CHOICES, FIRST_SITE, FIRST_TRIP, FIRST_VISIT, FLEET_SIZES, WAIT, launch,
    plan_loop, plan_route, spawn_most,
)
from entrant.engines.kore.deal cimport scatter_kore
from entrant.engines.kore.notation cimport order_text
from entrant.engines.kore.observations cimport FEATURES, GLOBALS, PLANES, observe_world
from entrant.engines.kore.state cimport State, Strategy, begin_turn, end_turn
from entrant.engines.kore.world cimport (
    HEADINGS, IDLE, LAUNCH, MAX_PLAYERS, SPAWN, Order, Plan, World, copy_world, spawn_limit,
    step_from,
)

from entrant.base.errors import InputError


cdef enum:  # the first three are as in bots/kore/sparring.py
    LOOP_SHIPS = 21
    LONGEST_SIDE = 6
    LAST_SPAWN_STEPS = 50
    SHIP_STEPS = 60  # over which a ship's worth runs out, at the end of a game


cdef class Miner(Strategy):
    """Gives the orders of the ``miner`` bot."""

    cdef void give_orders(self, const World* w, int seat, Order* orders) noexcept nogil:
        cdef double bank = w.banks[seat]
        cdef int i
        for i in range(w.yard_count):
            if w.yards[i].owner != seat:
                continue
            if w.yards[i].ships >= LOOP_SHIPS and w.last_step - w.step >= 4:
                orders[i].kind, orders[i].ships = LAUNCH, w.yards[i].ships
                _plan_richest_loop(w, w.yards[i].cell, &orders[i].plan)
            elif w.last_step - w.step > LAST_SPAWN_STEPS:
                spawn_most(w, i, &bank, &orders[i])


cdef void _plan_richest_loop(const World* w, int cell, Plan* plan) noexcept nogil:
    cdef double total, best = -1e300
    cdef int heading, out, across, turn
    for heading in range(HEADINGS):
        for out in range(1, LONGEST_SIDE + 1):
            for across in range(1, min(<int>LONGEST_SIDE, (w.last_step - w.step) / 2 - out) + 1):
                total = 0
                for turn in range(4):
                    for _ in range(across if turn & 1 else out):
                        cell = step_from(w, cell, (heading + turn) % HEADINGS)
                        total += w.kore[cell]
                if total / (out + across + 1) >= best:
                    best = total / (out + across + 1)
                    plan_loop(plan, heading, out, across)


cdef class KoreEnvironment(Environment):
    """Plays games that begin as ``start`` does, but for their kore.

    An action has orders for a seat's first ``shipyards``. Any others wait.
    """

    cdef State start, dealt, loaded
    cdef World* w  # of one of the last two
    cdef Order* given  # as ``World.yards``
    cdef Strategy strategy
    cdef double starting_kore
    cdef int fell[<int>MAX_PLAYERS]  # the step at which a player was wiped out, or 0
    cdef int8_t needs[<int>FIRST_VISIT]

    def __cinit__(self, State start not None, int shipyards):
        cdef int size = start.world.size, choice
        cdef Plan plan
        if shipyards < 1:
            raise InputError("an action has orders for at least one shipyard")
        self.start, self.dealt = start.copy(), start.copy()
        self.w, self.starting_kore = &self.dealt.world, start.configuration["startingKore"]
        self.given = <Order*>calloc(self.w.cells, sizeof(Order))
        if not self.given:
            raise MemoryError
        for choice in range(FIRST_TRIP, FIRST_VISIT):
            self.needs[choice] = plan_route(self.w, 0, choice, &plan)
        shapes = {
            "board": (PLANES, size, size), "units": (shipyards, FEATURES), "globals": (GLOBALS,)
        }
        self.describe(self.w.seats, shapes, shipyards, (CHOICES, FLEET_SIZES))

    def __dealloc__(self):
        free(self.given)

    def use(self, Strategy strategy not None):
        """Have a planner or a ``Miner`` play for the other seats, in place of random orders."""
        self.strategy = strategy

    def load(self, State state not None):
        if (state.world.size, state.world.seats) != (self.w.size, self.seats):
            raise InputError(f"expected a board of size {self.w.size} with {self.seats} players")
        self.loaded = state.copy()
        self.w = &self.loaded.world
        self._settle(True)

    def state(self, int seat):
        state = (self.dealt if self.w == &self.dealt.world else self.loaded).copy()
        state.me = seat
        return state

    def spell(self, int seat):
        cdef State state = self.dealt if self.w == &self.dealt.world else self.loaded
        cdef int i
        orders = {}
        for i in range(self.w.yard_count):
            if self.w.yards[i].owner == seat and self.given[i].kind != IDLE:
                id = state.id_of(self.w.yards[i].born, self.w.yards[i].serial)
                orders[id] = order_text(&self.given[i])
        return orders

    def take(self, int seat, orders):
        cdef State state = self.state(seat)
        state._read_actions(seat, state.check(orders), self.given)

    cdef int deal(self) except -1 nogil:
        self.w = &self.dealt.world
        copy_world(self.w, &self.start.world)
        scatter_kore(self.w, self.seed, self.starting_kore)
        self._settle(True)
        return 0

    cdef void _settle(self, bint afresh) noexcept nogil:
        """Clear the orders, and see who is still in."""
        cdef const World* w = self.w
        cdef int i, present = 0, playing = 0
        for i in range(w.yard_count):
            self.given[i].kind = IDLE
            present |= 1 << w.yards[i].owner
        for i in range(w.fleet_count):
            present |= 1 << w.fleets[i].owner
        for i in range(w.seats):
            if afresh or not self.fell[i]:
                self.fell[i] = 0 if present >> i & 1 else max(w.step, 1)
            playing += not self.fell[i]
        self.over = w.step >= w.last_step or playing < min(w.seats, 2)

    cdef void observe(self, int seat, const View* view) noexcept nogil:
        observe_world(self.w, seat, self.rows, self.needs, view)

    cdef int order(self, int seat, const int64_t* action) noexcept nogil:
        cdef const World* w = self.w
        cdef double bank = w.banks[seat]
        cdef int i, row = 0, illegal = 0, owned = 0, choice
        for i in range(w.yard_count):
            owned += w.yards[i].owner == seat
        for i in range(w.yard_count):
            if w.yards[i].owner != seat or row == self.rows:
                continue
            choice, self.given[i].kind = action[2 * row], IDLE
            if choice == BUILD_SHIPS:
                illegal += w.banks[seat] < w.spawn_cost
                spawn_most(w, i, &bank, &self.given[i])
            elif choice != WAIT:
                illegal += choice >= FIRST_SITE and owned >= self.rows or not launch(
                    w, i, choice, action[2 * row + 1], &self.given[i]
                )
            row += 1
        for i in range(row, self.rows):
            illegal += action[2 * i] != WAIT
        return illegal

    cdef int oppose(self, int seat) except -1 nogil:
        """Without a strategy, it draws as the ``random`` bot does."""
        cdef const World* w = self.w
        cdef int i, heading, out
        cdef Order* order
        if self.strategy is not None:
            self.strategy.give_orders(w, seat, self.given)
            return 0
        for i in range(w.yard_count):
            if w.yards[i].owner != seat:
                continue
            order = &self.given[i]
            if w.yards[i].ships > 1 and below(&self.random, 10) < 3:
                order.kind, order.ships = LAUNCH, 2 + below(&self.random, w.yards[i].ships - 1)
                heading = below(&self.random, HEADINGS)
                out = 1 + below(&self.random, LONGEST_SIDE)
                plan_loop(&order.plan, heading, out, 1 + below(&self.random, LONGEST_SIDE))
            else:
                order.kind = SPAWN
                order.ships = 1 + below(&self.random, spawn_limit(w.yards[i].age))
        return 0

    cdef int advance(self) except -1 nogil:
        begin_turn(self.w, self.given)
        end_turn(self.w)
        self._settle(False)
        return 0

    cdef double worth(self, int seat) noexcept nogil:
        """In thousands of kore. Ships count for twice their price, so that buying them pays."""
        cdef const World* w = self.w
        cdef double ships = 0, cargo = 0, left = min((w.last_step - w.step) / <double>SHIP_STEPS, 1)
        cdef int i
        for i in range(w.yard_count):
            if w.yards[i].owner == seat:
                ships += w.yards[i].ships + w.convert_cost
        for i in range(w.fleet_count):
            if w.fleets[i].owner == seat:
                ships, cargo = ships + w.fleets[i].ships, cargo + w.fleets[i].cargo
        return (w.banks[seat] + left * (cargo + 2 * w.spawn_cost * ships)) / 1000

    cdef double compare(self, int seat, int other) noexcept nogil:
        if self.fell[seat] or self.fell[other]:
            return (self.fell[seat] or 1 << 30) - (self.fell[other] or 1 << 30)
        return self.w.banks[seat] - self.w.banks[other]
