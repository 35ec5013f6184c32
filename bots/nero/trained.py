"""Plays a policy from NERO's environment."""

from collections.abc import Sequence

import numpy as np

from entrant.base.errors import InputError, reading
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.onnx_net import OnnxNet
from entrant.bots.trained import TrainedNet, trained_kind
from entrant.engines.nero.environment import SPEEDS, TRIGGERS, TURNS, NeroEnvironment
from entrant.engines.nero.rules import RULES, TEAM_SIZE

Sensors = Sequence[Sequence[float]]  # a row for each unit, which is empty for a dead one


class TrainedTeam:
    """Drives all its units at once, by what they sensed before the tick."""

    def __init__(self, net: TrainedNet, rules: int | None = None) -> None:
        with reading(net.net.path):
            self.rules: int = net.options["rules"]
            if self.rules not in RULES or rules not in (None, self.rules):
                raise InputError(f"this policy is for the {self.rules} rules, not for {rules}")
        environment = NeroEnvironment(self.rules)
        net.require_fit(environment)
        self._net, self._choices = net, environment.choices
        self._shape = environment.shapes["units"]

    def new_game(self) -> None:
        self._net.new_game()

    def choose(self, state: Sensors, turn: Turn, /) -> list[list[float]]:
        teams = (state[at : at + TEAM_SIZE] for at in range(0, len(state), TEAM_SIZE))
        return [row for team in teams for row in self.outputs(team)]

    def outputs(self, sensors: Sensors) -> list[list[float]]:
        units = np.zeros(self._shape, np.float32)
        for row, sensed in zip(units, sensors, strict=False):
            row[:] = (1, *sensed) if sensed else 0
        mask = np.ones(TEAM_SIZE * sum(self._choices), np.int8)
        action = self._net.action({"units": units}, mask, self._choices).tolist()
        return [
            [SPEEDS[speed], TURNS[turn], TRIGGERS[fire], 0.0] if sensed else []
            for (speed, turn, fire), sensed in zip(action, sensors, strict=False)
        ]


def trained_team(config: BotConfig, rules: int | None) -> TrainedTeam:
    net = OnnxNet(config.model or "", game="nero")
    return TrainedTeam(TrainedNet(net, config.model_options, config.seed), rules)


KIND = trained_kind("nero", "default", TrainedTeam)
