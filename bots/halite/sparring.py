"""The ``greedy``, ``blocking`` and ``random`` bots."""

from entrant.bots.interface import Turn
from entrant.bots.random_bot import SeededBot
from entrant.engines.halite.maps import Point
from entrant.engines.halite.pieces import Ship
from entrant.engines.halite.planner import safe_orders
from entrant.engines.halite.state import State

MOVES = "onswe"  # in the order of ``safe_orders``
NEVER = -1e6
FULL_SHARE = 0.9
POOR_SHARE = 0.5  # of the mean cell, below which a ship moves on
SPARE_TURNS = 6
SIGHT = 6
BLOCKER_EVERY = 3  # one ship in this many blocks
_OFFSETS = [
    (dx, dy)
    for dx in range(-SIGHT, SIGHT + 1)
    for dy in range(abs(dx) - SIGHT, SIGHT + 1 - abs(dx))
]


def _buys_ships(state: State) -> bool:
    return bool(2 * state.turn < state.constants["MAX_TURNS"])


class RandomBot(SeededBot):
    def choose(self, state: State, turn: Turn, /) -> str:
        draw = self._random.random
        worths = [[*(draw() for _ in MOVES), NEVER] for _ in state.ships(state.me)]
        return safe_orders(state, worths, draw() if _buys_ships(state) else 0)


class GreedyBot:
    """Each ship mines the richest free cell nearby until it is nearly full, then goes home."""

    def __init__(self) -> None:
        self._returning: set[int] = set()

    def new_game(self) -> None:
        self._returning.clear()

    def choose(self, state: State, turn: Turn, /) -> str:
        home, rules = state.players()[state.me].shipyard, state.constants
        ships, halite = state.ships(state.me), state.halite()
        spare = SPARE_TURNS + len(ships) // 4
        taken = {(ship.x, ship.y) for ship in state.ships()}
        worths = []
        for ship in ships:
            steps = state.distance((ship.x, ship.y), home)
            late = state.turn + steps + spare > rules["MAX_TURNS"]
            if steps == 0:
                self._returning.discard(ship.id)
            if late or ship.cargo >= FULL_SHARE * rules["MAX_ENERGY"]:
                self._returning.add(ship.id)
            returning = ship.id in self._returning
            goal = home if returning else self._goal(state, halite, ship, taken)
            taken.add(goal)
            ends = [state.neighbour(ship.x, ship.y, move) for move in MOVES]
            urge = 3 if returning else 1
            worths.append([*(-urge * state.distance(end, goal) for end in ends), NEVER])
        return safe_orders(state, worths, 2 if _buys_ships(state) else 0, 2 * spare)

    def _goal(self, state: State, halite: list[list[int]], ship: Ship, taken: set[Point]) -> Point:
        return _best_cell(state, halite, ship, taken)


class BlockingBot(GreedyBot):
    """Plays as ``greedy``, but parks some of its ships beside the rivals' shipyards."""

    def __init__(self) -> None:
        super().__init__()
        self._numbers: dict[int, int] = {}  # by id, in the order in which its ships were built

    def new_game(self) -> None:
        super().new_game()
        self._numbers.clear()

    def _goal(self, state: State, halite: list[list[int]], ship: Ship, taken: set[Point]) -> Point:
        blocker, rest = divmod(self._numbers.setdefault(ship.id, len(self._numbers)), BLOCKER_EVERY)
        doors = [
            state.neighbour(*player.shipyard, move)
            for move in MOVES[1:]
            for seat, player in enumerate(state.players())
            if seat != state.me
        ]
        if rest < BLOCKER_EVERY - 1 or not doors:
            return super()._goal(state, halite, ship, taken)
        return doors[blocker % len(doors)]


def _best_cell(state: State, halite: list[list[int]], ship: Ship, taken: set[Point]) -> Point:
    width, height = state.size
    if halite[ship.y][ship.x] > POOR_SHARE * state.halite_left / (width * height):
        return ship.x, ship.y
    best, goal = 0.0, (ship.x, ship.y)
    for dx, dy in _OFFSETS:
        x, y = (ship.x + dx) % width, (ship.y + dy) % height
        if (rate := halite[y][x] / (abs(dx) + abs(dy) + 1)) > best and (x, y) not in taken:
            best, goal = rate, (x, y)
    return goal
