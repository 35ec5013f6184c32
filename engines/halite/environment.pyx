"""Halite III as an environment for reinforcement learning."""

from cpython.ref cimport PyObject
from libc.stdint cimport int64_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

from entrant.engines.core.environment cimport Environment, View, below
from entrant.engines.core.twister cimport Twister, next_word, seed_twister
from entrant.engines.halite.deal cimport Terrain, scatter_halite, terrain_of
from entrant.engines.halite.observations cimport (
    CHOICES, FEATURES, GLOBALS, PLANES, may_build, may_spawn, observe_world,
)
from entrant.engines.halite.orders cimport clear_orders, hand_out, read_orders, spell_orders
from entrant.engines.halite.resolver cimport (
    MoveResolver, close_resolver, open_resolver, resolve_moves,
)
from entrant.engines.halite.state cimport State, Strategy
from entrant.engines.halite.turn cimport play_turn
from entrant.engines.halite.world cimport (
    BUILD, MAX_PLAYERS, MOVES, STAY, Player, Ship, World, building_price, can_move, lay_out,
)

from entrant.base.errors import InputError


cdef enum:
    LAST_CALL = 30  # the turns at the end in which ships may pile up on their own structures
    SHIP_TURNS = 150  # over which a ship's worth runs out, at the end of a game


cdef class HaliteEnvironment(Environment):
    """Plays games that begin as ``start`` does, but for their halite.

    An action has orders for a seat's shipyard and its first ``ships``. With ``avoid_collisions``,
    the fewest moves are changed that would sink one's own ships.
    """

    cdef State start, dealt, loaded
    cdef World* w  # of one of the last two
    cdef Terrain terrain
    cdef bint avoid_collisions
    cdef MoveResolver resolver
    cdef float* worths  # for the resolver
    cdef unsigned char* given  # as ``World.ships``
    cdef bint spawns[<int>MAX_PLAYERS]
    cdef list lines, strategies  # by seat, to keep alive what the next two point to
    cdef const char* line_pointers[<int>MAX_PLAYERS]
    cdef PyObject* strategy_pointers[<int>MAX_PLAYERS]
    cdef int line_lengths[<int>MAX_PLAYERS]
    cdef object strategy_for
    cdef bint was_idle[<int>MAX_PLAYERS]  # whether a player had no ships at this seat's last turn
    cdef uint32_t lot_seed

    def __cinit__(self, State start not None, int ships, bint avoid_collisions=False):
        cdef int cells = start.world.cells, room = cells + 2 * MAX_PLAYERS
        if ships < 1:
            raise InputError("an action has orders for at least one ship")
        self.start, self.dealt, self.avoid_collisions = start.copy(), start.copy(), avoid_collisions
        self.w, self.terrain = &self.dealt.world, terrain_of(start.constants)
        self.terrain.scratch = <double*>calloc(2 * cells + 1, sizeof(double))
        self.worths = <float*>calloc(room * CHOICES, sizeof(float))
        self.given = <unsigned char*>calloc(room, 1)
        if not (
            open_resolver(&self.resolver, cells + 1)
            and cells and self.terrain.scratch and self.worths and self.given
        ):
            raise MemoryError
        self.lines, self.strategies = [None] * MAX_PLAYERS, [None] * MAX_PLAYERS
        shapes = {
            "board": (PLANES, self.w.height, self.w.width),
            "units": (ships + 1, FEATURES),
            "globals": (GLOBALS,),
        }
        self.describe(self.w.seats, shapes, ships + 1, (CHOICES,))

    def __dealloc__(self):
        close_resolver(&self.resolver)
        free(self.terrain.scratch)
        free(self.worths)
        free(self.given)

    def use(self, strategy_for):
        """Have planners play for the other seats, in place of random orders.

        ``strategy_for(state, new_game)`` gives the planner of ``state.me``. It is asked as a game
        begins, and while any player has no ships.
        """
        self.strategy_for = strategy_for

    def load(self, State state not None):
        if (state.size, state.world.seats) != (self.start.size, self.seats):
            width, height = self.start.size
            raise InputError(f"expected a map of {width} by {height} with {self.seats} players")
        self.loaded, self.lot_seed = state.copy(), state.seed % 2 ** 32
        self.w = &self.loaded.world
        self._open_game()

    cdef State _present(self):
        if self.w != &self.dealt.world:
            return self.loaded
        self.dealt.seed = self.lot_seed
        return self.dealt

    def state(self, int seat):
        state = self._present().copy()
        state.me = seat
        return state

    def spell(self, int seat):
        return spell_orders(self.w, seat, self.given, self.spawns[seat])

    def take(self, int seat, orders):
        self.state(seat).check(orders)
        cdef bytes line = str(orders).encode("utf-8", "replace")
        self.lines[seat], self.line_pointers[seat], self.line_lengths[seat] = line, line, len(line)

    cdef int deal(self) except -1 nogil:
        cdef World* w = &self.dealt.world
        cdef char* block = w.block
        w[0] = self.start.world
        w.block, self.w, self.lot_seed = block, w, self.seed
        lay_out(w)
        memcpy(block, self.start.world.block, w.block_bytes)
        scatter_halite(w, self.seed, &self.terrain)
        self._open_game()
        return 0

    cdef void _open_game(self) noexcept nogil:
        memset(self.strategy_pointers, 0, sizeof(self.strategy_pointers))
        self._open_turn()

    cdef void _open_turn(self) noexcept nogil:
        memset(self.given, STAY, self.w.ship_count)
        memset(self.spawns, 0, sizeof(self.spawns))
        memset(self.line_pointers, 0, sizeof(self.line_pointers))
        self.over = self.w.over

    cdef void observe(self, int seat, const View* view) noexcept nogil:
        observe_world(self.w, seat, self.rows, view)

    cdef int order(self, int seat, const int64_t* action) noexcept nogil:
        """Older ships are paid for first, and a new one last. What the bank lacks is not done."""
        cdef const World* w = self.w
        cdef const Ship* ship
        cdef int64_t bank = w.players[seat].bank
        cdef int i, choice, row = 1, illegal = 0
        cdef bint allowed
        for i in range(w.ship_count):
            ship = &w.ships[i]
            if ship.owner != seat:
                continue
            choice = action[row] if row < self.rows else <int>STAY
            allowed = may_build(w, ship) if choice == BUILD else can_move(w, ship)
            if choice != STAY and not allowed:
                choice, illegal = STAY, illegal + 1
            if choice == BUILD and building_price(w, ship) > bank:
                choice = STAY
            elif choice == BUILD:
                bank -= building_price(w, ship)
            self.given[i], row = choice, row + 1
        for i in range(row, self.rows):
            illegal += action[i] != STAY
        self.spawns[seat] = action[0] == BUILD and may_spawn(w, seat, self.rows - 1)
        illegal += action[0] != STAY and not self.spawns[seat]
        self.spawns[seat] &= bank >= w.rules.ship_cost
        if self.avoid_collisions:
            for i in range(w.ship_count):
                for choice in range(CHOICES):
                    self.worths[i * CHOICES + choice] = (
                        4 if choice == self.given[i] else choice == STAY
                    )
            self._resolve(seat, 2 * self.spawns[seat], LAST_CALL)
        return illegal

    cdef void _resolve(self, int seat, float spawn_worth, float last_call) noexcept nogil:
        resolve_moves(
            &self.resolver, self.w, seat, self.worths, CHOICES * sizeof(float), spawn_worth,
            last_call,
        )
        self._adopt(seat, self.resolver.orders, self.resolver.spawn)

    cdef void _adopt(self, int seat, const unsigned char* orders, bint spawn) noexcept nogil:
        cdef int i
        for i in range(self.w.ship_count):
            if self.w.ships[i].owner == seat:
                self.given[i] = orders[i]
        self.spawns[seat] = spawn

    cdef int _ask_for_strategy(self, int seat) except -1:
        cdef State state = self._present()
        state.me = seat
        cdef Strategy strategy = self.strategy_for(state, not self.strategy_pointers[seat])
        if strategy is None:
            raise TypeError("expected a planner")
        self.strategies[seat], self.strategy_pointers[seat] = strategy, <PyObject*>strategy
        return 0

    cdef int oppose(self, int seat) except -1 nogil:
        """Without a strategy, it draws as the ``random`` bot does."""
        cdef const World* w = self.w
        cdef const unsigned char* orders
        cdef bint spawn = 2 * w.turn < w.rules.turns, idle = False
        cdef int i
        if self.strategy_for is None:
            for i in range(w.ship_count * CHOICES):
                self.worths[i] = below(&self.random, 1 << 20) if i % CHOICES < MOVES else -1
            self._resolve(seat, spawn * (1 + below(&self.random, 1 << 20)), 0)
            return 0
        for i in range(w.seats):
            idle |= w.players[i].ships == 0
        if idle or not self.strategy_pointers[seat] or self.was_idle[seat]:
            with gil:
                self._ask_for_strategy(seat)
        self.was_idle[seat] = idle
        orders = (<Strategy>self.strategy_pointers[seat]).give_orders(w, &spawn)
        self._adopt(seat, orders, spawn)
        return 0

    cdef int advance(self) except -1 nogil:
        cdef int seat
        clear_orders(self.w)
        for seat in range(self.seats):
            if self.w.players[seat].ejected:
                continue
            if self.line_pointers[seat]:
                read_orders(self.w, seat, self.line_pointers[seat], self.line_lengths[seat])
            else:
                hand_out(self.w, seat, self.given, self.spawns[seat])
        play_turn(self.w)
        self._open_turn()
        return 0

    cdef double worth(self, int seat) noexcept nogil:
        """In ten thousands of halite. A ship counts for more than its price, so that it pays."""
        cdef const World* w = self.w
        cdef double left = min((w.rules.turns + 1 - w.turn) / <double>SHIP_TURNS, 1), fleet = 0
        cdef int i
        for i in range(w.ship_count):
            if w.ships[i].owner == seat:
                fleet += 1.25 * w.rules.ship_cost + 0.5 * w.ships[i].cargo
        return (w.players[seat].bank + left * fleet) / 10000

    cdef double compare(self, int seat, int other) noexcept nogil:
        """As ``State.ranks`` does."""
        cdef const Player* players = self.w.players
        cdef double lots[<int>MAX_PLAYERS]
        cdef Twister t
        cdef int i
        seed_twister(&t, self.lot_seed)
        for i in range(self.seats):
            lots[i] = next_word(&t)
        if players[seat].last_alive != players[other].last_alive:
            return players[seat].last_alive - players[other].last_alive
        return players[seat].lead[other] or lots[seat] - lots[other]
