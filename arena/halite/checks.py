"""What ``entrant check halite`` asks of a bot."""

import json
import math

from entrant.arena.checks import Check, exit_at_end_of_input, require
from entrant.arena.process import PlayerProcess
from entrant.bots.halite.sparring import GreedyBot
from entrant.bots.interface import Turn
from entrant.engines.halite.start import new_game
from entrant.engines.halite.state import State
from entrant.protocol.channel import PeerError
from entrant.protocol.halite.client import HaliteClient
from entrant.protocol.halite.frames import TURN_SECONDS, opening_text, turn_text

SEED = 7
MEMORY_MB = 1024
PIPE_BYTES = 1 << 16


def _greet(process: PlayerProcess, start: float, opening: str = "") -> tuple[HaliteClient, str]:
    client = HaliteClient(process)
    client.ask(opening or opening_text(new_game(SEED, 2, (32, 32)), 0))
    return client, client.hear_name(start)


def _play(client: HaliteClient, state: State, seat: int, turns: float = math.inf) -> float:
    """Play a game with ``greedy`` in the other seats, and return the longest turn's seconds."""
    rivals = [GreedyBot() for _ in state.players()]
    slowest = 0.0
    while not state.over and state.turn <= turns:
        client.ask(turn_text(state))
        orders = [rival.choose(state, Turn()) for state.me, rival in enumerate(rivals)]
        try:
            orders[seat], seconds = client.hear(TURN_SECONDS)
        except PeerError as error:
            raise PeerError(f"on turn {state.turn}, {error}") from None
        state.step(orders)
        slowest = max(slowest, seconds)
        require(not state.faults[seat], f"on turn {state.turn - 1}, {state.faults[seat]}")
    return slowest


def _name(process: PlayerProcess, start: float) -> str:
    _, name = _greet(process, start)
    spare = process.receive(process.send("") + 0.2)
    require(spare is None, "writes a second line, which would be taken for its first orders")
    return f"its name is {name}"


def _game(players: int, side: int, turns: float = math.inf, **constants: int) -> Check:
    def check(process: PlayerProcess, start: float) -> str:
        state, seat = new_game(SEED, players, (side, side), constants), players - 1
        client, _ = _greet(process, start, opening_text(state, seat))
        slowest = _play(client, state, seat, turns)
        written = process.stderr_total
        require(
            written <= PIPE_BYTES, f"writes {written} bytes to stderr, which the contest blocks"
        )
        if process.exit_status is None:
            used = math.ceil(process.resident_bytes() / 2**20)
            require(used <= MEMORY_MB, f"uses {used} MB, over the contest's {MEMORY_MB}")
        return f"{state.turn - 1} turns, the slowest in {slowest:.3f} s"

    return check


def _old_constants(process: PlayerProcess, start: float) -> str:
    state = new_game(SEED, 2, (40, 40))
    rest = opening_text(state, 0).partition("\n")[2]
    constants = json.dumps({**state.constants, "game_seed": SEED}, separators=(",", ":"))
    _play(_greet(process, start, f"{constants}\n{rest}")[0], state, 0, 20)
    return "takes the map's size from its header"


CHECKS: dict[str, Check] = {
    "name": _name,
    "duel": _game(2, 32),
    "four-players": _game(4, 64, 100),
    "solo": _game(1, 40, 30),
    "prices": _game(2, 32, 60, NEW_ENTITY_ENERGY_COST=1700, DROPOFF_COST=6000),
    "old-constants": _old_constants,
    "end-of-input": exit_at_end_of_input(_greet),
}
