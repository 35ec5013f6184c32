"""Plays a game in which the move net explores, and keeps each ship's decisions and credits."""

from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from entrant.arena.halite.setups import Setup
from entrant.bots.halite.catalogue import make_builtin
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.planner_model import Settings
from entrant.engines.halite.ledger import Ledger
from entrant.engines.halite.planner import Planner
from entrant.engines.halite.start import new_game
from entrant.training.halite.move_net import MOVE_FEATURES, SHIP_FEATURES, Floats

MOVES = 5
# The rows of ``Planner.explore`` and of ``Ledger.credits``.
DECISION = np.dtype(
    [
        ("ship", "f4", SHIP_FEATURES),
        ("moves", "f4", (MOVES, MOVE_FEATURES)),
        ("logits", "f4", MOVES),
        *((name, "f4") for name in ("chosen", "unit", "growing")),
    ]
)
CREDIT = np.dtype([(name, "f4") for name in ("reward", "next", "kept", "cargo")])


class Practice(NamedTuple):
    setup: Setup
    seats: Sequence[BotConfig | None]  # None is the learner
    settings: Settings
    net: Floats


class Episode(NamedTuple):
    """Holds one seat's game, with a row in both arrays for each of its ships in each turn."""

    decisions: NDArray[np.void]
    credits: NDArray[np.void]
    turns: Sequence[int]  # the first row of each turn, and then the number of rows
    score: float  # as a fraction of an equal share of the map's halite


def play(practice: Practice) -> list[Episode]:
    """Return an episode for each of the learner's seats."""
    state = new_game(practice.setup.seed, len(practice.seats), practice.setup.size)
    share = max(state.halite_left / len(practice.seats), 1)
    players = [
        make_builtin(seat) if seat else Planner(state, practice.settings, practice.net.data)
        for state.me, seat in enumerate(practice.seats)
    ]
    made: dict[int, list[bytes]] = {n: [] for n, seat in enumerate(practice.seats) if not seat}
    random, ledger = Random(practice.setup.seed), Ledger(state)
    while not state.over:
        orders = []
        for state.me, player in enumerate(players):
            if isinstance(player, Planner):
                line, decisions = player.explore(state, random.getrandbits(64))
                made[state.me].append(decisions)
            else:
                line = player.choose(state, Turn())
            orders.append(line)
        state.step(orders)
        ledger.note()
    return [
        Episode(
            np.frombuffer(b"".join(turns), DECISION),
            np.frombuffer(ledger.credits(seat), CREDIT),
            [0, *accumulate(len(turn) // DECISION.itemsize for turn in turns)],
            state.players()[seat].score / share,
        )
        for seat, turns in made.items()
    ]
