"""A game of Halite III, for Python."""

from copyreg import __newobj__
from functools import cmp_to_key

from libc.stdlib cimport calloc, free

from entrant.engines.core.pickling cimport dump_bytes, load_bytes
from entrant.engines.halite.deal cimport Terrain, scatter_halite, terrain_of
from entrant.engines.halite.orders cimport clear_orders, read_orders
from entrant.engines.halite.turn cimport eject, finish, play_turn
from entrant.engines.halite.world cimport (
    BAD_SYNTAX, MAX_PLAYERS, MOVES, NO_FAULT, NOBODY, NOT_OWNED, NOT_STRICT, ON_STRUCTURE, ORDERED,
    ORDERED_TWICE, OVERSPENT, SILENT, SPAWNED_TWICE, Dropoff, Event, Player, Rules, Ship,
    add_dropoff, add_ship, copy_world, distance, grid_bytes, inspire, open_like, open_world,
    step_from,
)

from entrant.base.errors import IllegalMoveError, InputError, quote
from entrant.engines.halite import constants as _limits
from entrant.engines.halite import pieces

DIRECTIONS = "onswe"

cdef tuple ORDERS = (*DIRECTIONS, "c", "g")
cdef tuple EVENTS = (None, "unpaid", "self-collision", "cut-short", "built", "spawned", "wrecked")
cdef object MAX_BANK = 10 ** 15


cdef object _within(value, most, str what):
    if not isinstance(value, int) or not 0 <= value <= most:
        raise InputError(f"{what} is a whole number from 0 to {most}, not {quote(value)}")
    return value


cdef void _set_rules(Rules* rules, dict given) except *:
    rules.hold, rules.turns = given["MAX_ENERGY"], given["MAX_TURNS"]
    rules.ship_cost, rules.dropoff_cost = given["NEW_ENTITY_ENERGY_COST"], given["DROPOFF_COST"]
    rules.move_ratio[0] = given["MOVE_COST_RATIO"]
    rules.move_ratio[1] = given["INSPIRED_MOVE_COST_RATIO"]
    rules.extract_ratio[0] = given["EXTRACT_RATIO"]
    rules.extract_ratio[1] = given["INSPIRED_EXTRACT_RATIO"]
    rules.bonus = given["INSPIRED_BONUS_MULTIPLIER"]
    rules.inspiration, rules.strict = given["INSPIRATION_ENABLED"], given["STRICT_ERRORS"]
    rules.radius, rules.company = given["INSPIRATION_RADIUS"], given["INSPIRATION_SHIP_COUNT"]


cdef class Strategy:
    """The base of the bots that an environment can run without the GIL."""

    cdef const unsigned char* give_orders(self, const World* w, bint* spawn) noexcept nogil:
        spawn[0] = False
        return w.marks  # all are 0, which is to stay


cdef class State:
    """Holds a game of Halite III between turns, and plays its turns.

    The map wraps; x grows to the east and y to the south. ``halite`` is by y, then x. ``seed``
    breaks the last ties of ``ranks``. With ``old_spawns``, as in official engines before 1.1.6, a
    spawn on an occupied shipyard sinks the ship there but makes none, and so uses up no id. A copy
    or a pickle plays on exactly as the original does::

        state = new_game(1)
        state.step(["g", "g"])
        state.step([f"m {state.ships(0)[0].id} n", ""])
    """

    def __init__(self, halite, shipyards, constants=None, *, seed=0, old_spawns=False):
        cdef World* w = &self.world
        cdef int i, cell
        if w.block:
            raise TypeError("a State is set up only once")
        width, height = len(halite[0]) if len(halite) else 0, len(halite)
        if not (0 < width <= _limits.MAX_SIDE and height <= _limits.MAX_SIDE):
            raise InputError(f"a map's sides are 1 to {_limits.MAX_SIDE} cells")
        if not 1 <= len(shipyards) <= MAX_PLAYERS:
            raise InputError(f"a game has 1 to {MAX_PLAYERS} players, not {len(shipyards)}")
        self.constants, self.seed = _limits.complete(constants or {}), seed
        if not open_world(w, width, height):
            raise MemoryError
        _set_rules(&w.rules, self.constants)
        w.rules.old_spawns = old_spawns
        for y, row in enumerate(halite):
            if len(row) != width:
                raise InputError(f"row {y} of the map has {len(row)} cells, not {width}")
            self.set_halite([(x, y, amount) for x, amount in enumerate(row)])
        w.seats = len(shipyards)
        for i in range(w.seats):
            x, y = shipyards[i]
            cell = self._cell(x, y)
            if w.structure[cell] != NOBODY:
                raise InputError(f"two shipyards are at ({x}, {y})")
            self.set_halite([(x, y, 0)])
            w.structure[cell], w.players[i].shipyard = i, cell
            w.players[i].bank = self.constants["INITIAL_ENERGY"]
            w.spawn_order[i] = w.seats - 1 - i
        self._faults = [None] * w.seats
        if w.rules.turns == 0:
            finish(w)

    def __dealloc__(self):
        free(self.world.block)

    cdef int _cell(self, x, y) except -1:
        cdef int column = _within(x, self.world.width - 1, "x")
        return <int>_within(y, self.world.height - 1, "y") * self.world.width + column

    cdef int _player(self, player) except -1:
        return _within(player, self.world.seats - 1, "a player")

    def _scatter(self, seed):
        cdef Terrain terrain = terrain_of(self.constants)
        cdef unsigned int word = seed
        terrain.scratch = <double*>calloc(2 * self.world.cells, sizeof(double))
        if not terrain.scratch:
            raise MemoryError
        scatter_halite(&self.world, word, &terrain)
        free(terrain.scratch)

    def copy(self):
        """Return a game that plays on from here without changing this one."""
        cdef State twin = State.__new__(State)
        if not self.world.block or not copy_world(&twin.world, &self.world):
            raise MemoryError
        twin.seat, twin.seed = self.seat, self.seed
        twin.constants, twin._faults = self.constants.copy(), self._faults.copy()
        return twin

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, memo):
        return self.copy()

    def __reduce__(self):
        cdef const World* w = &self.world
        return __newobj__, (type(self),), (
            (self.seat, self.seed, self.constants, self._faults),
            dump_bytes(w, sizeof(World)),
            dump_bytes(w.halite, w.cells * sizeof(w.halite[0])),
            dump_bytes(w.ships, w.ship_count * sizeof(Ship)),
            dump_bytes(w.dropoffs, w.dropoff_count * sizeof(Dropoff)),
            dump_bytes(w.events, w.event_count * sizeof(Event)),
            dump_bytes(w.touched, grid_bytes(w)),
        )

    def __setstate__(self, state):
        cdef World* w = &self.world
        cdef World saved
        if w.block:
            raise TypeError("a State is set up only once")
        members, header, halite, ships, dropoffs, events, grids = state
        self.seat, self.seed, self.constants, self._faults = members
        load_bytes(&saved, sizeof(World), header)
        if not open_like(w, &saved):
            raise MemoryError
        load_bytes(w.halite, w.cells * sizeof(w.halite[0]), halite)
        load_bytes(w.ships, w.ship_count * sizeof(Ship), ships)
        load_bytes(w.dropoffs, w.dropoff_count * sizeof(Dropoff), dropoffs)
        load_bytes(w.events, w.event_count * sizeof(Event), events)
        load_bytes(w.touched, grid_bytes(w), grids)

    @property
    def me(self):
        """The player whose view this is, from 0. It may be set."""
        return self.seat

    @me.setter
    def me(self, player):
        self.seat = self._player(player)

    @property
    def size(self):
        """The map's width and height, in cells."""
        return self.world.width, self.world.height

    @property
    def turn(self):
        """The next turn to be played, from 1."""
        return self.world.turn

    @property
    def over(self):
        """Whether the game has ended."""
        return self.world.over

    @property
    def halite_left(self):
        """The halite that lies on the map, without cargoes."""
        return self.world.halite_left

    @property
    def faults(self):
        """For each player, why the last ``step`` ejected it, or None."""
        return self._faults.copy()

    def halite(self):
        """Return the halite in each cell, by y and then x."""
        cdef int x, y, width = self.world.width
        return [
            [self.world.halite[y * width + x] for x in range(width)]
            for y in range(self.world.height)
        ]

    def halite_at(self, x, y):
        """Return the halite in a cell. The coordinates wrap."""
        return self.world.halite[self._cell(x % self.world.width, y % self.world.height)]

    def neighbour(self, x, y, direction):
        """Return x and y of the cell to which ``n``, ``s``, ``e``, ``w`` or ``o`` leads."""
        if direction not in ORDERS[:MOVES]:
            raise IllegalMoveError(f"{quote(direction)} is not one of n, s, e, w and o")
        cdef int cell = self._cell(x % self.world.width, y % self.world.height)
        cell = step_from(&self.world, cell, ORDERS.index(direction))
        return self.world.xs[cell], self.world.ys[cell]

    def distance(self, a, b):
        """Count the moves between two cells, each given as x and y."""
        width, height = self.size
        cdef int start = self._cell(a[0] % width, a[1] % height)
        return distance(&self.world, start, self._cell(b[0] % width, b[1] % height))

    def players(self):
        """List each player's standing."""
        cdef const World* w = &self.world
        cdef const Player* p
        found = []
        for i in range(w.seats):
            p = &w.players[i]
            found.append(pieces.Player(
                (w.xs[p.shipyard], w.ys[p.shipyard]), p.bank, p.ships, 0 if p.out else p.bank,
                p.ejected, p.last_alive, p.deposited, p.mined, p.bonus,
            ))
        return found

    def ships(self, player=None):
        """List one player's ships, or everyone's, by rising id."""
        cdef int i, wanted = NOBODY if player is None else self._player(player)
        cdef const Ship* s
        found, make = [], pieces.Ship
        for i in range(self.world.ship_count):
            s = &self.world.ships[i]
            if wanted == NOBODY or s.owner == wanted:
                found.append(make(s.id, s.owner, s.x, s.y, s.cargo, <bint>s.inspired))
        return found

    def dropoffs(self, player=None):
        """List one player's dropoffs, or everyone's. Shipyards are in ``players``."""
        cdef const World* w = &self.world
        cdef int i, wanted = NOBODY if player is None else self._player(player)
        cdef const Dropoff* d
        found = []
        for i in range(w.dropoff_count):
            d = &w.dropoffs[i]
            if wanted == NOBODY or d.owner == wanted:
                found.append(pieces.Dropoff(d.id, d.owner, w.xs[d.cell], w.ys[d.cell], d.deposited))
        return found

    def events(self):
        """List the last ``step``'s orders, warnings, and new or wrecked pieces, as Events."""
        cdef const World* w = &self.world
        cdef const Event* e
        found, make = [], pieces.Event
        for i in range(w.event_count):
            e = &w.events[i]
            if e.kind == ORDERED and w.players[e.player].ejected:
                continue
            kind, amount = EVENTS[<int>e.kind], e.amount
            if e.kind == ORDERED:
                kind, amount = ORDERS[amount], 0
            found.append(make(kind, e.player, e.ship, w.xs[e.cell], w.ys[e.cell], amount))
        return found

    def touched(self):
        """List x, y and halite of each cell that the protocol reports after the last ``step``."""
        cdef const World* w = &self.world
        cdef int cell
        return [(w.xs[cell], w.ys[cell], w.halite[cell]) for cell in w.touched[:w.touched_count]]

    def contacts(self, player):
        """Count the player's ships that are within two cells of a rival's ship or structure."""
        cdef const World* w = &self.world
        cdef int i, way, cell, seat = self._player(player), count = 0
        for i in range(w.ship_count):
            for way in range(MOVES * MOVES if w.ships[i].owner == seat else 0):
                cell = step_from(w, step_from(w, w.ships[i].cell, way / MOVES), way % MOVES)
                if w.structure[cell] != NOBODY and w.structure[cell] != seat or (
                    w.occupant[cell] != NOBODY and w.ships[w.occupant[cell]].owner != seat
                ):
                    count += 1
                    break
        return count

    def ranks(self):
        """Return each player's rank, from 1, with no ties."""
        from entrant.engines.halite.maps import tie_breakers

        cdef const Player* players = self.world.players
        lots = tie_breakers(self.seed, self.world.seats)

        def lead(int a, int b):
            outlasts = players[a].last_alive - players[b].last_alive
            return outlasts or players[a].lead[b] or lots[a] - lots[b]

        order = sorted(range(self.world.seats), key=cmp_to_key(lead), reverse=True)
        return [order.index(player) + 1 for player in range(self.world.seats)]

    def set_halite(self, cells):
        """Change the map, given x, y and the new halite of some cells."""
        cdef int cell
        for x, y, amount in cells:
            cell = self._cell(x, y)
            _within(amount, _limits.MAX_AMOUNT, "a cell's halite")
            self.world.halite_left += amount - self.world.halite[cell]
            self.world.halite[cell] = amount

    def arrange(self, turn, banks, ships, dropoffs):
        """Return a copy of the map with these pieces in place of its own."""
        cdef State new = self.copy()
        cdef World* w = &new.world
        cdef int i, cell
        for i in range(w.ship_count):
            w.occupant[w.ships[i].cell] = NOBODY
        for i in range(w.dropoff_count):
            w.structure[w.dropoffs[i].cell] = NOBODY
        w.ship_count = w.dropoff_count = w.event_count = w.touched_count = 0
        w.turn = _within(turn, 10 * _limits.MAX_TURNS, "a turn")
        w.over = w.turn > w.rules.turns
        if len(banks) != w.seats:
            raise InputError(f"{len(banks)} banks are given for {w.seats} players")
        for i in range(w.seats):
            w.players[i].bank, w.players[i].ships = _within(banks[i], MAX_BANK, "a bank"), 0
        for id, owner, x, y, cargo, *_ in sorted(ships):
            cell = self._cell(x, y)
            _within(id, _limits.MAX_AMOUNT, "an id")
            if w.occupant[cell] != NOBODY or w.ship_count and w.ships[w.ship_count - 1].id == id:
                raise InputError(f"ship {id} shares its id or its cell with another")
            add_ship(w, id, self._player(owner), cell, _within(cargo, w.rules.hold, "a cargo"))
        for id, owner, x, y, *_ in dropoffs:
            cell = self._cell(x, y)
            if w.structure[cell] != NOBODY:
                raise InputError(f"two structures are at ({x}, {y})")
            add_dropoff(w, _within(id, _limits.MAX_AMOUNT, "an id"), self._player(owner), cell)
        inspire(w)
        return new

    cdef str _read(self, int player, str line):
        """Hand out the line's orders, and say what is wrong with it, if anything."""
        cdef bytes data = line.encode("utf-8", "replace")
        cdef const Player* p = &self.world.players[player]
        read_orders(&self.world, player, data, len(data))
        if p.fault == NO_FAULT:
            return None
        if p.fault == BAD_SYNTAX:
            rest = data[p.detail:].decode("utf-8", "replace").strip()
            return f"wrote {quote(rest)}, which is no order" if rest else "left an order unfinished"
        return {
            NOT_OWNED: f"ordered ship {p.detail}, which it does not own",
            ORDERED_TWICE: f"gave ship {p.detail} two orders",
            ON_STRUCTURE: f"ordered ship {p.detail} to build on a structure",
            SPAWNED_TWICE: "ordered two ships in one turn",
            OVERSPENT: f"spent {p.detail} with {p.bank} in the bank",
            NOT_STRICT: "drew a warning in a strict game",
        }[p.fault]

    def check(self, orders):
        """List the warnings that a line of orders would cause, if the player ``me`` sent it.

        Raises IllegalMoveError if it would eject the player.
        """
        if not isinstance(orders, str) or "\n" in orders.strip():
            raise IllegalMoveError(f"orders are one line of text, not {quote(repr(orders))}")
        cdef State trial = self.copy()
        clear_orders(&trial.world)
        fault = trial._read(self.seat, str(orders))
        if fault:
            raise IllegalMoveError(f"it {fault}")
        return [warning for event in trial.events() if (warning := event.warning)]

    def eject(self, player):
        """Put a player out of the game, with its ships and its bank."""
        eject(&self.world, self._player(player))

    def halt(self, ranks=None):
        """End the game now. A state from ``arrange`` has no history, so give it the ``ranks``."""
        cdef int a, b
        finish(&self.world)
        for a in range(self.world.seats if ranks else 0):
            self.world.players[a].last_alive = self.world.turn
            for b in range(self.world.seats):
                self.world.players[a].lead[b] = (ranks[a] < ranks[b]) - (ranks[a] > ranks[b])

    def step(self, orders, spawn_order=None):
        """Play a turn, given each player's line of orders. None or a bad line ejects a player.

        From this turn on, new ships are numbered in ``spawn_order``; by default, last player first.
        """
        cdef World* w = &self.world
        cdef int i
        if w.over or not w.block:
            raise IllegalMoveError("the game is over")
        if len(orders) != w.seats:
            raise IllegalMoveError(f"{len(orders)} lines are given for {w.seats} players")
        if spawn_order is not None:
            if sorted(spawn_order) != list(range(w.seats)):
                raise InputError("the spawn order must name each player once")
            for i in range(w.seats):
                w.spawn_order[i] = spawn_order[i]
        clear_orders(w)
        for i in range(w.seats):
            line = orders[i]
            if w.players[i].ejected:
                self._faults[i] = None
            elif line is None:
                w.players[i].fault, self._faults[i] = SILENT, "gave no orders"
            else:
                self._faults[i] = self._read(i, line)
        play_turn(w)
