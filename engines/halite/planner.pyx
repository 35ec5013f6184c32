"""The default bot's turn, step by step, and the move resolver for other bots.

Each step is a ``.pxd`` of inline functions, so that the whole planner is one extension module.
A ``.pxd`` cannot set a variable, so its constants are C literals, named in an ``extern`` block.
"""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from entrant.engines.core.buffers cimport FLOAT32_ITEMS, items_of, view_of
from entrant.engines.halite.assignment cimport close_assignment, open_assignment
from entrant.engines.halite.economy cimport plan_dropoff, value_ships, weigh_rivals
from entrant.engines.halite.encounters cimport weigh_encounters
from entrant.engines.halite.move_features cimport MOVE_FEATURES, SHIP_FEATURES
from entrant.engines.halite.move_net cimport (
    FIRST_UNITS, SECOND_UNITS, Decision, MoveNet, correct_moves,
)
from entrant.engines.halite.orders cimport spell_orders
from entrant.engines.halite.planner_state cimport (
    FIELDS, MAX_MINERS, MAX_TARGETS, PlannerState, Trace,
)
from entrant.engines.halite.prediction cimport follow_ships, predict_moves, start_habits
from entrant.engines.halite.resolver cimport (
    MoveResolver, close_resolver, open_resolver, resolve_moves,
)
from entrant.engines.halite.routes cimport send_home
from entrant.engines.halite.settings cimport Settings, read_settings
from entrant.engines.halite.state cimport State, Strategy
from entrant.engines.halite.survey cimport survey
from entrant.engines.halite.targets cimport send_miners
from entrant.engines.halite.world cimport BUILD, MOVES, NOBODY, World, step_from

from entrant.base.errors import InputError

# The move net's tensors, in the order of their values in the array that a planner takes.
NET_SHAPES = {
    "ship": (SHIP_FEATURES, FIRST_UNITS),
    "move": (MOVE_FEATURES, FIRST_UNITS),
    "first_bias": (FIRST_UNITS,),
    "second": (FIRST_UNITS, SECOND_UNITS),
    "second_bias": (SECOND_UNITS,),
    "output": (SECOND_UNITS,),
}


cdef void _rate_orders(PlannerState* p) noexcept nogil:
    follow_ships(p)
    survey(p)
    value_ships(p)
    weigh_rivals(p)
    predict_moves(p)
    plan_dropoff(p)
    send_miners(p)
    send_home(p)
    weigh_encounters(p)


cdef void _settle_orders(PlannerState* p, MoveResolver* resolver) noexcept nogil:
    cdef const World* w = p.w
    cdef int i
    cdef float spawn_worth
    spawn_worth = 1 + p.s.spawn_right * p.turn_value if p.wants_ship and p.can_buy else 0
    resolve_moves(
        resolver, w, p.me, p.traces[0].worth, sizeof(Trace), spawn_worth, 2 * p.recall + 2
    )
    for i in range(w.ship_count):
        if w.ships[i].owner == p.me and resolver.orders[i] != BUILD:
            p.traces[i].destination = step_from(w, w.ships[i].cell, resolver.orders[i])


cdef class Planner(Strategy):
    cdef PlannerState planning
    cdef MoveResolver resolver
    cdef MoveNet net
    cdef bint has_net
    cdef Decision* decisions  # only during ``explore``
    cdef uint64_t random
    cdef tuple game
    cdef bint busy

    def __cinit__(self, State state not None, settings, net=None):
        cdef PlannerState* p = &self.planning
        cdef int cells = state.world.cells, miners = min(cells, <int>MAX_MINERS), i
        self.game = state.size, state.world.seats
        read_settings(&p.s, settings)
        self.adopt_net(net)
        p.me, p.site = state.seat, NOBODY
        p.first_halite = state.world.halite_left
        p.turn_value = 1 + p.first_halite / max(cells, 1) / 8
        p.fields[0] = <float*>calloc(cells * FIELDS + 1, sizeof(float))
        p.queue = <int*>calloc(cells + 1, sizeof(int))
        p.miners = <int*>calloc(miners + 1, sizeof(int))
        p.traces = <Trace*>calloc(cells + 1, sizeof(Trace))
        p.old_traces = <Trace*>calloc(cells + 1, sizeof(Trace))
        if not (
            cells and p.fields[0] and p.queue and p.miners and p.traces and p.old_traces
            and open_assignment(&p.targets, miners, cells + miners, miners * MAX_TARGETS)
            and open_resolver(&self.resolver, cells)
        ):
            raise MemoryError
        for i in range(FIELDS):
            p.fields[i] = p.fields[0] + i * cells
        start_habits(p)

    def __dealloc__(self):
        free(self.planning.fields[0])
        free(self.planning.queue)
        free(self.planning.miners)
        free(self.planning.traces)
        free(self.planning.old_traces)
        close_assignment(&self.planning.targets)
        close_resolver(&self.resolver)

    cdef const unsigned char* give_orders(self, const World* w, bint* spawn) noexcept nogil:
        self.planning.w = w
        self._plan()
        spawn[0] = self.resolver.spawn
        return self.resolver.orders

    cdef void _plan(self) noexcept nogil:
        _rate_orders(&self.planning)
        if self.has_net:
            correct_moves(&self.planning, &self.net, self.decisions, &self.random)
        _settle_orders(&self.planning, &self.resolver)

    def plan(self, State state not None):
        if (state.size, state.world.seats) != self.game or self.busy:
            raise InputError("a Planner serves one game, one turn at a time")
        self.busy, self.planning.w = True, &state.world
        with nogil:
            self._plan()
        self.busy = False
        return spell_orders(
            &state.world, self.planning.me, self.resolver.orders, self.resolver.spawn
        )

    def adopt(self, settings):
        cdef Settings adopted = self.planning.s
        read_settings(&adopted, settings)
        self.planning.s = adopted

    def adopt_net(self, net):
        """Take the move net's float32 values, as ``NET_SHAPES`` lists them, or None for no net."""
        if net is not None:
            view = view_of(net, FLOAT32_ITEMS, 1)
            if view.nbytes != sizeof(MoveNet):
                raise InputError(f"a move net has {sizeof(MoveNet) // sizeof(float)} values")
            memcpy(&self.net, items_of(view), sizeof(MoveNet))
        self.has_net = net is not None

    def explore(self, State state not None, uint64_t seed):
        """Plan with moves that are drawn at random. Return the orders, and each ship's decision.

        A decision is a row of float32 values, laid out as ``Decision`` in move_net.pxd.
        """
        if not self.has_net or self.busy:
            raise InputError("exploring needs a move net, and one turn at a time")
        cdef int ships = state.world.players[self.planning.me].ships
        self.decisions, self.random = <Decision*>calloc(ships + 1, sizeof(Decision)), seed
        try:
            if not self.decisions:
                raise MemoryError
            orders = self.plan(state)
            return orders, (<char*>self.decisions)[:ships * sizeof(Decision)]
        finally:
            free(self.decisions)
            self.decisions = NULL

    def habits(self, int player):
        return self.planning.habits[player % self.game[1]].weights


def safe_orders(State state not None, worths, float spawn_worth=0, float last_call=0):
    """Return the affordable line, free of self-collisions, with the greatest sum of worths.

    ``worths`` has a row for each of ``state.ships(state.me)``: stay, north, south, west, east and
    build. A ship builds if that is its best; older ships are paid for first, and a new ship last.
    A new ship is wanted if ``spawn_worth`` is above 0. In the last ``last_call`` turns, ships may
    pile up on their own structures. This sends north every ship that can go, and buys another::

        safe_orders(state, [(0, 1, 0, 0, 0, -1) for _ in state.ships(state.me)], spawn_worth=1)
    """
    cdef const World* w = &state.world
    cdef MoveResolver resolver
    cdef int i, k, stride = MOVES + 1
    cdef float* table = <float*>calloc(w.ship_count * stride + 1, sizeof(float))
    try:
        if not open_resolver(&resolver, w.cells + 1) or not table:
            raise MemoryError
        rows = list(worths)
        if len(rows) != w.players[state.seat].ships or any(len(row) != stride for row in rows):
            raise InputError(f"expected {stride} worths for each of the player's ships")
        rows.reverse()
        for i in range(w.ship_count):
            if w.ships[i].owner == state.seat:
                for k, worth in enumerate(rows.pop()):
                    table[i * stride + k] = worth
        resolve_moves(
            &resolver, w, state.seat, table, stride * sizeof(float), spawn_worth, last_call
        )
        return spell_orders(w, state.seat, resolver.orders, resolver.spawn)
    finally:
        close_resolver(&resolver)
        free(table)
