"""Plays a policy that was trained in an environment, with that environment's own compiled code."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entrant.base.errors import InputError, quote, reading
from entrant.base.options import checked_value, whole_number
from entrant.bots.games import Facts, Kind, ModelFile, Options
from entrant.bots.interface import Bot, BotConfig, Turn
from entrant.bots.model import Model
from entrant.bots.onnx_net import OnnxNet, not_finite, probes, trying
from entrant.bots.trained_file import KEY, KIND, trained_options
from entrant.engines.core.environment import Environment

CONVENTIONS = {"choice": ("likeliest", "sampled")}
MAX_UNITS = 4096

Arrays = Mapping[str, NDArray[np.float32]]
EnvironmentFor = Callable[[Any, Mapping[str, Any]], Environment]  # takes a state and the options


def count_among(options: Mapping[str, Any], name: str, most: int = MAX_UNITS) -> int:
    return checked_value(name, whole_number(1, most), options[name])


class TrainedNet:
    """Turns an observation and its mask into an action."""

    def __init__(self, net: OnnxNet, options: Options, seed: int) -> None:
        for key in options.keys() - CONVENTIONS.keys():
            raise InputError(f"{quote(key)} is not an option; a trained policy takes only choice")
        self.net, self.options = net, trained_options(net)
        self.conventions = net.conventions(options, CONVENTIONS)
        self._seed = seed % 2**64
        self.new_game()

    def new_game(self) -> None:
        self._random = np.random.default_rng(self._seed)

    def require_fit(self, environment: Environment) -> None:
        """Try the net on inputs of the environment's shapes, which also warms it."""
        shapes, size = environment.shapes, environment.rows * sum(environment.choices)
        misfit = (
            f"{self.net.path}: expected some of the inputs {shapes} and {size} logits, found "
            f"inputs {dict(zip(self.net.input_names, self.net.input_shapes, strict=True))} and "
            f"outputs {self.net.output_shapes}"
        )
        with trying(misfit):
            if self._logits({name: probes(each)[0] for name, each in shapes.items()}).size != size:
                raise InputError(misfit)

    def _logits(self, arrays: Arrays) -> NDArray[np.float64]:
        logits = self.net.run(*(arrays[name][None] for name in self.net.input_names))[0]
        if not logits.max() < np.inf:  # minus infinity may rule out some choices
            raise not_finite(self.net.path)
        return np.maximum(logits.astype(np.float64), -1e300)

    def action(self, arrays: Arrays, mask: NDArray[np.int8], choices: tuple[int, ...]) -> Any:
        """Return a row for each unit, with a choice for each part of its order."""
        logits = self._logits(arrays).reshape(-1, sum(choices))
        # Taking the largest after adding Gumbel noise samples the policy.
        if self.conventions["choice"] == "sampled":
            logits += self._random.gumbel(size=logits.shape)
        logits[mask.reshape(logits.shape) == 0] = -np.inf
        parts = np.split(logits, np.cumsum(choices)[:-1], axis=1)
        return np.stack([part.argmax(axis=1) for part in parts], axis=1).astype(np.int64)


class TrainedBot:
    """Plays a trained policy.

    ``view`` tells a state's seat, and what about it calls for an environment of its own.
    """

    def __init__(
        self,
        net: TrainedNet,
        environment_for: EnvironmentFor,
        view: Callable[[Any], tuple[int, object]],
        example: Callable[[Mapping[str, Any]], Any],
    ) -> None:
        self.net, self._environment_for, self._view = net, environment_for, view
        self._made: tuple[object, Environment] | None = None
        with reading(f"{net.net.path}: {KEY}"):
            state = example(net.options)
            environment_for(state, net.options)
        self._environment(state)

    def new_game(self) -> None:
        self.net.new_game()

    def _environment(self, state: Any) -> Environment:
        key = self._view(state)[1]
        if self._made is None or self._made[0] != key:
            environment = self._environment_for(state, self.net.options)
            self.net.require_fit(environment)
            self._made = key, environment
        return self._made[1]

    def choose(self, state: Any, turn: Turn, /) -> Any:
        environment, seat = self._environment(state), self._view(state)[0]
        environment.load(state)
        arrays = {name: np.empty(shape, np.float32) for name, shape in environment.shapes.items()}
        mask = np.empty(environment.rows * sum(environment.choices), np.int8)
        environment.draw(seat, arrays, mask)
        return environment.orders(seat, self.net.action(arrays, mask, environment.choices))


def trained_kind(game: str, bot: str, make: Callable[[TrainedNet], Bot[Any, Any]]) -> Kind:
    """Make a catalogue's entry for trained policies, which the built-in ``bot`` plays."""

    def play(file: ModelFile, config: BotConfig) -> Bot[Any, Any]:
        return make(TrainedNet(OnnxNet(file.path, game=game), config.model_options, config.seed))

    def describe(file: ModelFile, options: Options) -> Facts:
        make(net := TrainedNet(OnnxNet(file.path, game=game), options, 0))
        facts = {"environment": net.options, **net.net.shapes(), **net.conventions}
        return {"game": game, "kind": KIND, **facts}

    def load(file: ModelFile, options: Options) -> Model:
        raise InputError(f"{file.path}: a policy for {game} has no other form")

    return Kind({bot: play}, describe, load, conventions=CONVENTIONS)
