"""A board of Kore, for Python."""

from collections.abc import Mapping
from copyreg import __newobj__

from libc.stdlib cimport calloc, free

from entrant.engines.core.pickling cimport dump_bytes, load_bytes
from entrant.engines.kore.deal cimport scatter_kore
from entrant.engines.kore.notation cimport order_text, plan_text, read_order, read_plan
from entrant.engines.kore.turn cimport move_fleets, resolve_turn
from entrant.engines.kore.world cimport (
    HEADINGS, IDLE, MAX_PLAYERS, NOBODY, PLAN_CHARS, Fleet, Yard, copy_header, distance, grid_bytes,
    open_twin, open_world, plan_limit, spawn_limit, step_from, tidy,
)

from entrant.base.errors import IllegalMoveError, InputError, quote
from entrant.engines.kore import configuration as _limits
from entrant.engines.kore import pieces


cdef int _whole(value, least, most, str what) except -1:
    if isinstance(value, bool) or not isinstance(value, (int, float)) or not (
        least <= value <= most and value == int(value)
    ):
        raise InputError(f"{what} is a whole number from {least} to {most}, not {quote(value)}")
    return int(value)


cdef double _amount(value, str what) except? -1:
    if isinstance(value, bool) or not isinstance(value, (int, float)) or not -1 < value < 1e30:
        raise InputError(f"{what} is an amount of kore, not {quote(value)}")
    return value


cdef object _items(value, Py_ssize_t count, str what):
    if not isinstance(value, (list, tuple)) or len(value) != count:
        raise InputError(f"{what} is a list of {count} items, not {quote(value)}")
    return value


cdef object _number(double value):
    """Whole amounts are written without a point, as the first observation has them."""
    return <long long>value if value < 1e15 and value == <long long>value else <object>value


cdef tuple _split_id(id, list odd_ids):
    if not isinstance(id, str):
        raise InputError(f"an id is text, not {quote(id)}")
    born, _, serial = id.partition("-")
    if born.isdecimal() and serial.isdecimal() and len(id) < 11:
        if id == f"{int(born)}-{int(serial)}":
            return int(born), int(serial)
    odd_ids.append(id)
    return NOBODY, len(odd_ids) - 1


cdef int _read_player(World* w, int seat, assets, list odd_ids) except -1:
    cdef Yard* yard
    cdef Fleet* fleet
    bank, yards, fleets = _items(assets, 3, "a player")
    w.banks[seat] = _amount(bank, "a bank")
    if not (isinstance(yards, Mapping) and isinstance(fleets, Mapping)):
        raise InputError("a player's shipyards and fleets are JSON objects")
    if w.fleet_count + len(fleets) > w.cells:
        raise InputError("there are more fleets than cells")
    for id, fields in yards.items():
        cell, ships, age = _items(fields, 3, "a shipyard")
        yard = &w.yards[w.yard_count]
        yard.owner, yard.cell = seat, _whole(cell, 0, w.cells - 1, "a cell")
        if w.yard_at[yard.cell] != NOBODY:
            raise InputError(f"two shipyards are on cell {cell}")
        yard.born, yard.serial = _split_id(id, odd_ids)
        yard.ships = _whole(ships, 0, _limits.MAX_SHIPS, "a garrison")
        yard.age = _whole(age, 0, 10 ** 9, "an age")
        w.yard_at[yard.cell] = w.yard_count
        w.yard_count += 1
    for id, fields in fleets.items():
        cell, cargo, ships, heading, plan = _items(fields, 5, "a fleet")
        fleet = &w.fleets[w.fleet_count]
        fleet.owner, fleet.cell, fleet.rated = seat, _whole(cell, 0, w.cells - 1, "a cell"), 0
        fleet.born, fleet.serial = _split_id(id, odd_ids)
        fleet.cargo = _amount(cargo, "a cargo")
        fleet.ships = _whole(ships, 1, _limits.MAX_SHIPS, "a fleet's size")
        fleet.heading = _whole(heading, 0, HEADINGS - 1, "a heading")
        if not read_plan(&fleet.plan, plan, PLAN_CHARS):
            raise InputError(f"{quote(plan)} is not a flight plan")
        w.fleet_count += 1
    return 0


cdef void begin_turn(World* w, const Order* orders) noexcept nogil:
    move_fleets(w, orders)


cdef void end_turn(World* w) noexcept nogil:
    resolve_turn(w)


def longest_plan(ships):
    """Return how many characters of its flight plan a fleet of this size keeps: 7 for 21 ships."""
    return plan_limit(_whole(ships, 1, 10 ** 9, "a fleet's size"))


cdef class Strategy:
    """The base of the bots that an environment can run without the GIL."""

    cdef void give_orders(self, const World* w, int seat, Order* orders) noexcept nogil:
        pass


cdef class State:
    """Holds a board of Kore between turns, and plays its turns.

    Both arguments are as Kaggle gives them, with each player's pieces listed oldest first. A cell
    is row * size + column, with row 0 in the north. Who is out, and the rewards, belong to a
    ``Game``. A copy or a pickle plays on exactly as the original does::

        state = new_game(1)
        state.step([{"0-1": "SPAWN_1"}, {}])
    """

    def __init__(self, observation, configuration=None):
        cdef World* w = &self.world
        cdef int i
        cdef list odd_ids = []
        if w.block:
            raise TypeError("a State is set up only once")
        rules = self._configuration = _limits.complete(configuration or {})
        self._odd_ids = ()
        if not isinstance(observation, Mapping):
            raise InputError("the observation must be a JSON object")
        if not open_world(w, rules["size"]):
            raise MemoryError
        w.last_step, w.convert_cost = rules["episodeSteps"] - 1, rules["convertCost"]
        w.spawn_cost, w.growth = rules["spawnCost"], 1 + rules["regenRate"]
        w.most_regrown = rules["maxRegenCellKore"]
        w.step = _whole(observation.get("step", 0), 0, _limits.MAX_STEPS, "the step")
        for i, amount in enumerate(_items(observation.get("kore"), w.cells, '"kore"')):
            w.kore[i] = _amount(amount, "a cell's kore")
        players = observation.get("players")
        if not isinstance(players, (list, tuple)) or not 1 <= len(players) <= MAX_PLAYERS:
            raise InputError(f'"players" is a list of 1 to {MAX_PLAYERS}, not {quote(players)}')
        w.seats = len(players)
        for i in range(w.seats):
            _read_player(w, i, players[i], odd_ids)
        self._odd_ids, self.me = tuple(odd_ids), observation.get("player", 0)
        overage = observation.get("remainingOverageTime", _limits.OVERAGE_SECONDS)
        self.overage = min(overage, 1e9) if isinstance(overage, (int, float)) and overage > 0 else 0

    def __dealloc__(self):
        free(self.world.block)

    cdef str id_of(self, int born, int serial):
        return self._odd_ids[serial] if born == NOBODY else f"{born}-{serial}"

    def _scatter(self, seed):
        scatter_kore(&self.world, seed, self._configuration["startingKore"])

    def copy(self):
        """Return a board that plays on from here without changing this one."""
        cdef State twin = State.__new__(State)
        if not self.world.block or not open_twin(&twin.world, &self.world):
            raise MemoryError
        twin.seat, twin.overage = self.seat, self.overage
        twin._configuration, twin._odd_ids = self._configuration, self._odd_ids
        return twin

    def __copy__(self):
        return self.copy()

    def __deepcopy__(self, memo):
        return self.copy()

    def __reduce__(self):
        cdef const World* w = &self.world
        return __newobj__, (type(self),), (
            (self.seat, self.overage, self._configuration, self._odd_ids),
            dump_bytes(w, sizeof(World)),
            dump_bytes(w.fleets, w.fleet_count * sizeof(Fleet)),
            dump_bytes(w.yards, w.yard_count * sizeof(Yard)),
            dump_bytes(w.kore, grid_bytes(w)),
        )

    def __setstate__(self, state):
        cdef World* w = &self.world
        cdef World saved
        if w.block:
            raise TypeError("a State is set up only once")
        members, header, fleets, yards, grids = state
        self.seat, self.overage, self._configuration, self._odd_ids = members
        load_bytes(&saved, sizeof(World), header)
        if not open_world(w, saved.size):
            raise MemoryError
        copy_header(w, &saved)
        load_bytes(w.fleets, w.fleet_count * sizeof(Fleet), fleets)
        load_bytes(w.yards, w.yard_count * sizeof(Yard), yards)
        load_bytes(w.kore, grid_bytes(w), grids)

    @property
    def me(self):
        """The player whose view this is, from 0. It may be set."""
        return self.seat

    @me.setter
    def me(self, player):
        self.seat = _whole(player, 0, self.world.seats - 1, "a player")

    @property
    def configuration(self):
        """A copy of the game's configuration, under Kaggle's names."""
        return self._configuration.copy()

    @property
    def size(self):
        """The cells along each side of the board."""
        return self.world.size

    @property
    def turn(self):
        """The number of turns played, which is Kaggle's ``step``."""
        return self.world.step

    @property
    def steps_left(self):
        """The number of turns still to be played."""
        return max(self.world.last_step - self.world.step, 0)

    def kore(self):
        """Return the kore in each cell."""
        return [_number(self.world.kore[cell]) for cell in range(self.world.cells)]

    def banks(self):
        """Return the kore in each player's bank."""
        return [_number(self.world.banks[seat]) for seat in range(self.world.seats)]

    def forces(self):
        """Count each player's shipyards, fleets and ships."""
        cdef const World* w = &self.world
        cdef int i
        cdef long long counts[<int>MAX_PLAYERS][3]
        for i in range(w.seats):
            counts[i][0] = counts[i][1] = counts[i][2] = 0
        for i in range(w.yard_count):
            counts[w.yards[i].owner][0] += 1
            counts[w.yards[i].owner][2] += w.yards[i].ships
        for i in range(w.fleet_count):
            counts[w.fleets[i].owner][1] += 1
            counts[w.fleets[i].owner][2] += w.fleets[i].ships
        return [(counts[i][0], counts[i][1], counts[i][2]) for i in range(w.seats)]

    def neighbour(self, cell, direction):
        """Return the cell to which ``N``, ``E``, ``S`` or ``W`` leads. The board wraps."""
        if direction not in ("N", "E", "S", "W"):
            raise IllegalMoveError(f"{quote(direction)} is not one of N, E, S and W")
        cdef int start = _whole(cell, 0, self.world.cells - 1, "a cell")
        return step_from(&self.world, start, "NESW".index(direction))

    def distance(self, a, b):
        """Count the steps between two cells."""
        cdef int start = _whole(a, 0, self.world.cells - 1, "a cell")
        return distance(&self.world, start, _whole(b, 0, self.world.cells - 1, "a cell"))

    def shipyards(self, player=None):
        """List one player's shipyards, or everyone's, by player and then oldest first."""
        cdef const Yard* y
        found = []
        for i in range(self.world.yard_count):
            y = &self.world.yards[i]
            if player is None or y.owner == player:
                id, limit = self.id_of(y.born, y.serial), spawn_limit(y.age)
                found.append(pieces.Shipyard(id, y.owner, y.cell, y.ships, y.age, limit))
        return found

    def fleets(self, player=None):
        """List one player's fleets, or everyone's, by player and then oldest first."""
        cdef const Fleet* f
        found = []
        for i in range(self.world.fleet_count):
            f = &self.world.fleets[i]
            if player is None or f.owner == player:
                found.append(pieces.Fleet(
                    self.id_of(f.born, f.serial), f.owner, f.cell, _number(f.cargo), f.ships,
                    f.heading, plan_text(&f.plan),
                ))
        return found

    def observation(self):
        """Return the board as Kaggle would show it to ``me``."""
        players = [[bank, {}, {}] for bank in self.banks()]
        for yard in self.shipyards():
            players[yard.owner][1][yard.id] = list(yard[2:5])
        for fleet in self.fleets():
            players[fleet.owner][2][fleet.id] = list(fleet[2:])
        return {
            "remainingOverageTime": _number(self.overage),
            "step": self.world.step,
            "player": self.seat,
            "kore": self.kore(),
            "players": players,
        }

    cdef int _read_actions(self, int player, actions, Order* orders) except -1:
        cdef int i
        cdef const Yard* yard
        if type(actions) is dict or isinstance(actions, Mapping):
            for i in range(self.world.yard_count if actions else 0):
                yard = &self.world.yards[i]
                if yard.owner == player:
                    action = actions.get(self.id_of(yard.born, yard.serial))
                    if action is not None:
                        read_order(&orders[i], action)
        return 0

    def check(self, actions):
        """Return the orders of ``me`` in plain spelling, without those for others' shipyards.

        Raises IllegalMoveError for one that would abort an official episode.
        """
        cdef Order order
        cdef const Yard* yard
        if not isinstance(actions, Mapping):
            raise IllegalMoveError(f"actions are a dict by shipyard id, not {quote(repr(actions))}")
        plain = {}
        for i in range(self.world.yard_count):
            yard = &self.world.yards[i]
            id = self.id_of(yard.born, yard.serial)
            read_order(&order, actions.get(id) if yard.owner == self.seat else None)
            if order.kind != IDLE:
                plain[id] = order_text(&order)
        return plain

    def step(self, actions=None):
        """Play a turn, given each player's dict of actions. If it raises, nothing has changed."""
        cdef World* w = &self.world
        cdef int seat
        if not w.block or actions is not None and len(actions) != w.seats:
            raise IllegalMoveError(f"expected the actions of {w.seats} players")
        cdef Order* orders = <Order*>calloc(w.yard_count + 1, sizeof(Order))
        if not orders:
            raise MemoryError
        try:
            for seat in range(w.seats if actions is not None else 0):
                self._read_actions(seat, actions[seat], orders)
            begin_turn(w, orders)
            end_turn(w)
        finally:
            free(orders)

    def project(self, int count):
        """Return the next ``count`` boards, if nobody gives an order."""
        cdef State last = self
        boards = []
        for _ in range(count):
            last = last.copy()
            begin_turn(&last.world, NULL)
            end_turn(&last.world)
            boards.append(last)
        return boards

    def remove(self, player):
        """Take a player's pieces and its bank away."""
        cdef World* w = &self.world
        cdef int i, seat = _whole(player, 0, w.seats - 1, "a player")
        w.banks[seat] = 0
        for i in range(w.fleet_count):
            if w.fleets[i].owner == seat:
                w.fleets[i].owner = NOBODY
        for i in range(w.yard_count):
            if w.yards[i].owner == seat:
                w.yards[i].owner = NOBODY
        tidy(w)
