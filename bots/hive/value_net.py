"""Evaluation by an ONNX value net. docs/reference/hive-models.md gives its tensors."""

from collections.abc import Mapping

import numpy as np

from entrant.base.errors import InputError, WrongGameError, naming
from entrant.bots.games import Facts, Kind, ModelFile, Options
from entrant.bots.hive.search_bot import SearchBot
from entrant.bots.hive.settings import SETTINGS, WITHOUT_MARGINS
from entrant.bots.interface import BotConfig
from entrant.bots.model import OUTCOMES, Model
from entrant.bots.onnx_net import OnnxNet, trying
from entrant.bots.settings import values_of, with_defaults
from entrant.bots.value_heads import VALUE_NAMES, expected_value, pick_output
from entrant.engines.hive.board import Board
from entrant.engines.hive.callback import FEATURES, CallbackEvaluator

CONVENTIONS = {"view": ("white", "mover"), "output": ("value", "probability"), "outcomes": OUTCOMES}
OPTIONS = (*CONVENTIONS, "value_output")
_SETTINGS = with_defaults(SETTINGS, WITHOUT_MARGINS)


class ValueNet:
    def __init__(self, path: str, options: Mapping[str, str]) -> None:
        self.net = OnnxNet(path, game="hive")
        inputs, outputs = self.net.input_shapes, self.net.output_shapes
        misfit = (
            f"{path}: for Hive, expected one input [batch, {FEATURES}] and one output [batch, 1], "
            f"found inputs {inputs} and outputs {outputs}"
        )
        if len(inputs) != 1 or inputs[0][-1:] != [FEATURES]:
            raise WrongGameError(misfit)
        self.conventions = self.net.conventions(options, CONVENTIONS)
        self._level = 0.5 if self.conventions["output"] == "probability" else 0.0
        self._shape = [1] * (len(inputs[0]) - 1) + [FEATURES]
        self.evaluator = CallbackEvaluator(self._value, self.conventions["view"] == "mover")
        with trying(misfit):
            sizes = [each.size for each in self.net.run(np.zeros(self._shape, np.float32))]
        fitting = [at for at, size in enumerate(sizes) if size in (1, 3)]
        asked = options.get("value_output", self.net.metadata.get("value_output"))
        with naming(path):
            head = pick_output(self.net.output_names, fitting, "value_output", asked, VALUE_NAMES)
        if head is None:
            raise InputError(misfit)
        self._head = head
        with trying(misfit):
            self.evaluator.evaluate(Board())

    def _value(self, features: bytes) -> float:
        output = self.net.run(np.frombuffer(features, np.float32).reshape(self._shape))[self._head]
        if output.size > 1:
            return expected_value(output, self.conventions["outcomes"])
        return float(output.item()) - self._level


def _bot(file: ModelFile, config: BotConfig) -> SearchBot:
    changes = {key: value for key, value in config.model_options.items() if key not in OPTIONS}
    settings = values_of(_SETTINGS, changes)
    evaluator = ValueNet(file.path, config.model_options).evaluator
    return SearchBot(lambda game_type: evaluator, settings, config)


def _describe(file: ModelFile, options: Options) -> Facts:
    net = ValueNet(file.path, options)
    return {"game": "hive", "kind": "onnx", **net.net.shapes(), **net.conventions}


def _load(file: ModelFile, options: Options) -> Model:
    raise InputError(f"{file.path}: an ONNX value net for Hive has no other form")


KIND = Kind({"default": _bot}, _describe, _load, lambda file, bot: _SETTINGS, OPTIONS)
