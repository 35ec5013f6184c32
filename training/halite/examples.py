"""Turns replays into examples: what a player saw on each turn, and what it did."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from entrant.base.errors import InputError, reading
from entrant.bots.halite.features import ACTION_LETTERS, GLOBALS, PLANES, global_features, planes
from entrant.engines.halite.maps import Point
from entrant.engines.halite.state import State
from entrant.protocol.halite import hlt
from entrant.protocol.halite.recorder import Json

NO_LABEL = -1
MOVE, SPAWN = 0, 1  # the last axis of the labels
_STAY = ACTION_LETTERS.index("o")


class Example(NamedTuple):
    """Holds one turn's inputs and labels, or a batch of them along a first axis.

    A ship may leave the shipyard as another is bought, so that cell needs both labels. The spawn
    has one only when it can be paid for: a net must learn when a ship is wanted.
    """

    board: NDArray[np.float32]  # by y, x and plane
    extras: NDArray[np.float32]  # the globals
    labels: NDArray[np.int8]  # by y and x: each own unit's action; 0 or 1 for a spawn

    def pack(self) -> bytes:
        fields = self.board.astype("<f4"), self.extras.astype("<f4"), self.labels
        return zstandard.compress(b"".join(field.tobytes() for field in fields))


def unpack(packed: bytes, size: Point) -> Example:
    width, height = size
    layout = np.dtype(
        [
            ("board", "<f4", (height, width, PLANES)),
            ("extras", "<f4", GLOBALS),
            ("labels", "i1", (height, width, 2)),
        ]
    )
    data = zstandard.ZstdDecompressor().stream_reader(packed).read(layout.itemsize + 1)
    (fields,) = np.frombuffer(data, layout)
    return Example(*fields)


class Demonstration(NamedTuple):
    """Holds one player's examples from one game."""

    seat: int
    name: str
    map_seed: int
    size: Point
    score: int
    examples: list[bytes]  # packed


def winning_seats(replay: Json) -> list[int]:
    players = replay["game_statistics"]["player_statistics"]
    return [player["player_id"] for player in players if player["rank"] == 1]


def named_seats(replay: Json, name: str) -> list[int]:
    """Find a player's seats, in any letter case, with or without the version after its name."""
    wanted = name.strip().casefold()
    names = [player["name"].strip().casefold() for player in hlt.players_of(replay)]
    return [
        seat for seat, found in enumerate(names) if wanted in (found, re.sub(r" v\d+$", "", found))
    ]


def performances(replay: Json, seats: list[int], advice: Sequence[str] = ()) -> list[Demonstration]:
    """Replay a game, and return the demonstrations of these seats.

    For DAgger, ``advice`` has the expert's orders for each turn of one seat, to be learnt in place
    of its own.
    """
    state, players = hlt.first_state(replay), hlt.players_of(replay)
    packed: dict[int, list[bytes]] = {seat: [] for seat in seats}
    for turn, frame in enumerate(replay["full_frames"][1:-1], 1):
        if state.over or not frame["moves"]:  # a strict game can stop in the middle of a turn
            break
        with reading(f"turn {turn}"):
            orders = hlt.recorded_orders(frame, len(players))
            for state.me in seats:
                player, line = state.players()[state.me], orders[state.me]
                if line is not None and (player.ships or player.score):
                    example = example_of(state, advice[turn - 1] if advice else line)
                    packed[state.me].append(example.pack())
            _follow(state, frame, orders)
    scores = [player.score for player in state.players()]
    return [
        Demonstration(seat, str(players[seat]["name"]), state.seed, state.size, scores[seat], turns)
        for seat, turns in packed.items()
        if turns
    ]


def example_of(state: State, line: str) -> Example:
    """Label a turn with its orders. A unit with none stays, which is how a ship mines."""
    players, trial = state.players(), state.copy()
    trial.step([line if seat == state.me else "" for seat in range(len(players))])
    if fault := trial.faults[state.me]:
        raise InputError(f"player {state.me} {fault}")
    labels = np.full((*state.size[::-1], 2), NO_LABEL, np.int8)
    for ship in state.ships(state.me):
        labels[ship.y, ship.x, MOVE] = _STAY
    x, y = players[state.me].shipyard
    labels[y, x, MOVE] = _STAY
    if players[state.me].bank >= state.constants["NEW_ENTITY_ENERGY_COST"]:
        labels[y, x, SPAWN] = 0
    for kind, _, _, x, y, _ in trial.events():
        if kind == "g":
            labels[y, x, SPAWN] = 1
        elif kind == "unpaid":  # the ship could not pay for its move, so it stayed
            labels[y, x, MOVE] = _STAY
        elif kind in ACTION_LETTERS:
            labels[y, x, MOVE] = ACTION_LETTERS.index(kind)
    return Example(planes(state), global_features(state), labels)


def _follow(state: State, frame: Json, orders: list[str | None]) -> None:
    state.step(orders, hlt.recorded_spawn_order(frame, len(orders)))
    for seat, (player, fault) in enumerate(zip(state.players(), state.faults, strict=True)):
        if orders[seat] is not None and (fault or player.bank != frame["energy"][str(seat)]):
            raise InputError("the record departs from the rules; see entrant replay --verify")
