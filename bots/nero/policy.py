"""An ONNX net from one unit's sensors to its outputs."""

import base64
import math
from functools import lru_cache

import numpy as np

from entrant.base.errors import InputError, WrongGameError
from entrant.bots.onnx_net import OnnxNet, not_finite, probes, trying
from entrant.bots.trained_file import KEY
from entrant.engines.nero.rules import RULES, SENSORS


class Policy:
    """Runs the net, and tells from its outputs which rules it is for."""

    def __init__(self, name: str, data: bytes) -> None:
        self._source = name, data
        self.net = net = OnnxNet(name, data, game="nero")
        self._trained = None
        if KEY in net.metadata:  # as one agent of a team, which sees no other unit's sensors
            from entrant.bots.nero.trained import TrainedTeam
            from entrant.bots.trained import TrainedNet

            self._trained = TrainedTeam(TrainedNet(net, {}, 0))
            self.rules = self._trained.rules
            return
        misfit = (
            f"{name}: for NERO, expected one input [batch, {SENSORS} or {SENSORS + 1}] and "
            f"an output [batch, 2 or 4], found "
            f"inputs {net.input_shapes} and outputs {net.output_shapes}"
        )
        shape = net.input_shapes[0] if len(net.input_shapes) == 1 else []
        if shape[-1:] not in ([SENSORS], [SENSORS + 1]):
            raise WrongGameError(misfit)
        self._shape = [1] * (len(shape) - 1) + [-1]
        self._bias = [0.5] * (shape[-1] != SENSORS)
        with trying(misfit):
            count = max(len(self.outputs(row.tolist())) for row in probes([SENSORS]))
        years = [year for year, rules in RULES.items() if rules.outputs == count]
        if not years:
            raise InputError(misfit)
        self.rules = years[0]
        self._bias = [RULES[self.rules].bias] * len(self._bias)

    def __deepcopy__(self, memo: object) -> "Policy":
        return self  # it remembers nothing between steps

    def __reduce__(self) -> tuple[type["Policy"], tuple[str, bytes]]:
        return Policy, self._source

    def outputs(self, sensors: list[float]) -> list[float]:
        if self._trained:
            return self._trained.outputs([sensors])[0]
        inputs = np.array(sensors + self._bias, np.float32).reshape(self._shape)
        values: list[float] = self.net.run(inputs)[0].ravel().tolist()
        if not math.isfinite(sum(values)):
            raise not_finite(self.net.path)
        return values


@lru_cache(maxsize=8)
def policy_from_text(text: str) -> Policy:
    """Load an ONNX policy from base64. It is cached, so a team's agents share one session."""
    try:
        data = base64.b64decode(text, validate=True)
    except ValueError:
        raise InputError("its net is not in base64") from None
    return Policy("the net", data)
