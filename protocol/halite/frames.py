"""What the referee sends a bot: how it is written, and how it is read."""

import json
from collections.abc import Iterator

from entrant.base.errors import InputError, quote
from entrant.engines.halite.constants import MAX_SIDE
from entrant.engines.halite.pieces import Dropoff, Ship
from entrant.engines.halite.state import State

TURN_SECONDS = 2.0
TIME_KEY = "turn_seconds"  # our referee adds it to the constants for our own engine
_MAX_PLAYERS = 4


def opening_text(state: State, seat: int, turn_seconds: float | None = None) -> str:
    (width, height), players = state.size, state.players()
    extras = {"game_seed": state.seed, "map_height": height, "map_width": width}
    told = {**state.constants, **extras, **({TIME_KEY: turn_seconds} if turn_seconds else {})}
    lines = [json.dumps(told, separators=(",", ":")), f"{len(players)} {seat}"]
    lines += ["{} {} {}".format(number, *each.shipyard) for number, each in enumerate(players)]
    lines.append(f"{width} {height}")
    lines += ["".join(f"{amount} " for amount in row) for row in state.halite()]
    return "\n".join(lines)


def turn_text(state: State) -> str:
    lines = [str(state.turn)]
    for number, player in enumerate(state.players()):
        ships, dropoffs = state.ships(number), state.dropoffs(number)
        lines.append(f"{number} {len(ships)} {len(dropoffs)} {player.bank}")
        lines += [f"{ship.id} {ship.x} {ship.y} {ship.cargo}" for ship in ships]
        lines += [f"{dropoff.id} {dropoff.x} {dropoff.y}" for dropoff in dropoffs]
    touched = state.touched()
    return "\n".join([*lines, str(len(touched)), *(f"{x} {y} {left}" for x, y, left in touched)])


class FrameReader:
    """Builds each state from the lines that are not blank. Anything amiss is an InputError."""

    def __init__(self, lines: Iterator[str | None]) -> None:
        """Read frames from ``lines``, in which None stands for a line that was too long."""
        self.turn_seconds = TURN_SECONDS
        self._lines = enumerate(lines, 1)
        self._number = 0
        self._ahead: str | None = None
        self._state: State | None = None

    def has_frame(self) -> bool:
        """Wait for the first line of a frame, or for the end of input."""
        self._ahead = self._next_line()
        return self._ahead is not None

    def read_frame(self) -> State:
        """Read the next frame, which is first the opening and after that each turn."""
        try:
            self._state = self._read_turn(self._state) if self._state else self._read_opening()
        except InputError as error:
            raise InputError(f"input line {self._number}: {error}") from None
        return self._state

    def _next_line(self) -> str | None:
        for self._number, line in self._lines:  # noqa: B020
            if line is None:
                raise InputError(f"input line {self._number} is too long")
            if line:
                return line
        return None

    def _line(self, what: str) -> str:
        line, self._ahead = self._ahead or self._next_line(), None
        if line is None:
            raise InputError(f"the input ends before {what}")
        return line

    def _numbers(self, count: int, what: str) -> list[int]:
        line = self._line(what)
        try:
            numbers = list(map(int, line.split()))
        except ValueError:
            numbers = []
        if len(numbers) != count or min(numbers) < 0:
            raise InputError(f"expected {what} ({count} whole numbers), found {quote(line)}")
        return numbers

    def _read_opening(self) -> State:
        line = self._line("the constants")
        try:
            constants = json.loads(line)
        except (ValueError, RecursionError):
            constants = None
        if not isinstance(constants, dict):
            raise InputError(f"expected the constants as a JSON object, found {quote(line)}")
        seconds, seed = constants.get(TIME_KEY), constants.get("game_seed")
        if isinstance(seconds, int | float) and 0 < seconds < 1e9:
            self.turn_seconds = seconds
        count, me = self._numbers(2, "the player count and our number")
        if not me < count <= _MAX_PLAYERS:
            raise InputError(f"we cannot be player {me} of {count}; the most is {_MAX_PLAYERS}")
        shipyards = sorted(self._numbers(3, "a player's shipyard") for _ in range(count))
        if [number for number, _, _ in shipyards] != list(range(count)):
            raise InputError(f"the players are not numbered from 0 to {count - 1}")
        width, height = self._numbers(2, "the map's size")
        if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
            raise InputError(f"a map's sides are 1 to {MAX_SIDE} cells, not {width} by {height}")
        halite = [self._numbers(width, "a row of the map") for _ in range(height)]
        places = [(x, y) for _, x, y in shipyards]
        state = State(halite, places, constants, seed=seed if isinstance(seed, int) else 0)
        state.me = me
        return state

    def _read_turn(self, last: State) -> State:
        (turn,) = self._numbers(1, "the turn number")
        seats, (width, height) = len(last.players()), last.size
        banks: dict[int, int] = {}
        ships: list[Ship] = []
        dropoffs: list[Dropoff] = []
        for _ in range(seats):
            owner, fleet, ports, bank = self._numbers(4, "a player's number, counts and bank")
            if owner >= seats or owner in banks or max(fleet, ports) > width * height:
                raise InputError(f"player {owner} with {fleet} ships and {ports} dropoffs is amiss")
            banks[owner] = bank
            for _ in range(fleet):
                number, x, y, cargo = self._numbers(4, "a ship")
                ships.append(Ship(number, owner, x, y, cargo))
            for _ in range(ports):
                number, x, y = self._numbers(3, "a dropoff")
                dropoffs.append(Dropoff(number, owner, x, y))
        state = last.arrange(turn, [banks[seat] for seat in range(seats)], ships, dropoffs)
        (count,) = self._numbers(1, "the count of changed cells")
        if count > width * height:
            raise InputError(f"{count} cells cannot change on a map of {width * height}")
        cells = [self._numbers(3, "a changed cell") for _ in range(count)]
        state.set_halite((x, y, amount) for x, y, amount in cells)
        return state
