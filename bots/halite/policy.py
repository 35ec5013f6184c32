"""The ``policy`` bot: an ONNX net that gives an action for every cell."""

import math
from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entrant.base.errors import InputError, WrongGameError, quote
from entrant.bots.games import Facts, Kind, ModelFile, Options
from entrant.bots.halite.features import (
    ACTIONS,
    BUILD_OR_SPAWN,
    GLOBALS,
    PLANES,
    SIDE,
    global_features,
    planes,
)
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.onnx_net import OnnxNet, Shape, not_finite, probes, trying
from entrant.bots.planner_model import json_form
from entrant.engines.halite.planner import safe_orders
from entrant.engines.halite.state import State

# The first of each is the default.
OPTIONS = {
    "output": ("probabilities", "logits"),
    "padding": ("zeros", "wrap", "none"),
    "anchor": ("corner", "centre"),
    "choice": ("likeliest", "sampled"),
    "ending": ("safe", "pile"),
    "encoding": ("standard",),  # so that a net which names another is refused
}
_SAFE_ORDER = [0, 2, 3, 4, 5, 1]  # the actions, as ``safe_orders`` takes them
LAST_CALL_TURNS = 30
TEMPERATURE = 0.5  # of sampled moves
_TINY = 1e-30


def _fits(shape: Shape, wanted: tuple[int, ...]) -> bool:
    """Tell whether a tensor has the wanted shape, with or without a batch axis in front."""
    sizes = shape[1:] if len(shape) == len(wanted) + 1 else shape
    return len(sizes) == len(wanted) and all(
        size == due or not isinstance(size, int) for size, due in zip(sizes, wanted, strict=True)
    )


class PolicyBot:
    def __init__(self, path: str, options: Mapping[str, str], seed: int = 0) -> None:
        self._seed = seed % 2**64
        self.net = net = OnnxNet(path, game="halite")
        shapes, board = net.input_shapes, (SIDE, SIDE, PLANES)
        self._board_first = bool(shapes) and _fits(shapes[0], board)
        ordered = shapes if self._board_first else shapes[::-1]
        if not (len(shapes) == 2 and _fits(ordered[0], board) and _fits(ordered[1], (GLOBALS,))):
            raise WrongGameError(
                f"{path}: expected Halite's inputs {[1, *board]} and {[1, GLOBALS]}, found {shapes}"
            )
        for key in options:
            if key not in OPTIONS:
                raise InputError(f"{quote(key)} is not an option; they are {', '.join(OPTIONS)}")
        self.conventions = net.conventions(options, OPTIONS)
        free = not any(isinstance(size, int) for size in ordered[0][-3:-1])
        if self.conventions["padding"] == "none" and not free:
            raise InputError(f"{path}: padding=none needs free sides, found {ordered[0]}")
        with trying(f"{path}: the net does not run"):
            trials = zip(probes(board), probes([GLOBALS]), strict=True)
            if max(self._run(*inputs).max() for inputs in trials) == -np.inf:
                raise not_finite(path)

    def choose(self, state: State, turn: Turn, /) -> str:
        logits = self.logits(state)
        ships = state.ships(state.me)
        worths = logits[[ship.y for ship in ships], [ship.x for ship in ships]][:, _SAFE_ORDER]
        x, y = state.players()[state.me].shipyard
        others = np.delete(logits[y, x], BUILD_OR_SPAWN)
        if self.conventions["choice"] == "sampled":
            # Taking the largest after adding Gumbel noise samples the policy. That frees ships
            # which would wait for ever.
            random = np.random.default_rng([self._seed, state.turn, state.me])
            worths[:, :-1] += TEMPERATURE * random.gumbel(size=(len(ships), ACTIONS - 1))
            others = np.logaddexp.reduce(others, keepdims=True)
        spawn_worth = float(logits[y, x, BUILD_OR_SPAWN] - others.max())
        last_call = LAST_CALL_TURNS if self.conventions["ending"] == "pile" else 0
        return safe_orders(state, worths.tolist(), spawn_worth, last_call)

    def logits(self, state: State) -> NDArray[np.float32]:
        """Run the net, and return its logits by y, x and action."""
        run = self._run if self.conventions["padding"] == "none" else self._run_in_windows
        output = run(planes(state), global_features(state)).astype(np.float32, copy=False)
        result = np.nan_to_num(output, neginf=-1e6)
        if self.conventions["output"] == "probabilities":
            return np.log(np.maximum(result, _TINY), dtype=np.float32)
        return result

    def _run_in_windows(
        self, board: NDArray[np.float32], extras: NDArray[np.float32]
    ) -> NDArray[Any]:
        """Run a net of a fixed size on windows that cover the map, and join the outputs."""
        height, width, _ = board.shape
        result = np.empty((height, width, ACTIONS), np.float32)
        for top, left in product(range(0, height, SIDE), range(0, width, SIDE)):
            rows, columns = min(height - top, SIDE), min(width - left, SIDE)
            dy, dx = (self._inset(rows), self._inset(columns))
            ys, xs = np.arange(SIDE) + top - dy, np.arange(SIDE) + left - dx
            window = board[np.ix_(ys % height, xs % width)]
            if self.conventions["padding"] == "zeros":
                window[(ys < 0) | (ys >= height)] = window[:, (xs < 0) | (xs >= width)] = 0
            found = self._run(window, extras)[dy : dy + rows, dx : dx + columns]
            result[top : top + rows, left : left + columns] = found
        return result

    def _inset(self, length: int) -> int:
        return (SIDE - length) // 2 if self.conventions["anchor"] == "centre" else 0

    def _run(self, board: NDArray[np.float32], extras: NDArray[np.float32]) -> NDArray[Any]:
        given = (board, extras) if self._board_first else (extras, board)
        pairs = zip(given, self.net.input_shapes, strict=True)
        output = self.net.run(*(x[None] if len(shape) > x.ndim else x for x, shape in pairs))[0]
        wanted = (*board.shape[:2], ACTIONS)
        if output.size != math.prod(wanted) or output.shape[-1] != ACTIONS:
            raise InputError(
                f"{self.net.path}: expected the output {[1, *wanted]}, found {list(output.shape)}"
            )
        if not output.max() < np.inf:  # minus infinity may rule out some actions
            raise not_finite(self.net.path)
        return output.reshape(wanted)


def _bot(file: ModelFile, config: BotConfig) -> PolicyBot:
    return PolicyBot(file.path, config.model_options, config.seed)


def _describe(file: ModelFile, options: Options) -> Facts:
    bot = PolicyBot(file.path, options)
    metadata = bot.net.metadata  # a net that we trained tells these
    told: Facts = {key: metadata[key] for key in ("origin", "width", "levels") if key in metadata}
    return {"game": "halite", "kind": "onnx", **told, **bot.net.shapes(), **bot.conventions}


KIND = Kind({"policy": _bot}, _describe, json_form, conventions=OPTIONS)
