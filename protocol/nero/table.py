"""NERO's battles over msgpack-RPC."""

import json
from collections.abc import Mapping
from typing import Any

from entrant.base.errors import InputError
from entrant.bots.interface import Bot, BotConfig, GameResult, points_for, result_for
from entrant.bots.nero.battle import Battle, Rows, checked_outputs, ending_of, standing_still
from entrant.bots.nero.catalogue import common_rules, make_builtin
from entrant.engines.nero.rules import BLUE, RED, RULES, SENSORS
from entrant.protocol.nero.pipes import MAX_UNITS, are_sensors
from entrant.protocol.rpc.fields import SEED, Field
from entrant.protocol.rpc.table import Question, SimultaneousTable, TableMaker, View

MAX_TICKS = 1_000_000
OPTIONS = {
    "variant": Field(None, (int, str), list(RULES)),
    "max_ticks": Field(None, (int,), range(1, MAX_TICKS + 1)),
    "seed": SEED,
}


class NeroTable(SimultaneousTable):
    game = "nero"
    seats = bot_count = 2

    def __init__(self, battle: Battle) -> None:
        self._battle = battle

    @property
    def over(self) -> bool:
        return self._battle.over

    def observe(self) -> View:
        battle, world, sides = self._battle, self._battle.world, (BLUE, RED)
        return {
            "over": battle.over,
            "seats": self.seats,
            "winner": battle.winner,
            "variant": world.rules,
            "tick": world.ticks,
            "damage": [world.standing(side)[1] for side in sides],
            "units": [[unit._asdict() for unit in world.units(side)] for side in sides],
            "sensors": [battle.sensors(side) for side in sides],
        }

    def checked(self, seat: int, action: Any) -> Rows:
        living = [unit.alive for unit in self._battle.world.units(seat)]
        return standing_still(living) if action is None else checked_outputs(action, living)

    def step(self, actions: list[Any]) -> None:
        self._battle.step(actions)

    def question(self, seat: int) -> Question:
        return _question(self._battle.sensors(seat))

    def question_about(self, position: Any, seat: int) -> Question:
        return _question(state_of(position, seat))

    def result(self, seat: int) -> GameResult[Rows]:
        battle = self._battle
        reason = ending_of(battle.world)
        return result_for(seat, points_for(battle.winner), reason, battle.sensors(seat))

    def make_bot(self, config: BotConfig) -> Bot[Any, Any]:
        return make_builtin(config, self._battle.world.rules)


def _question(sensors: Rows) -> Question:
    shown = [row.copy() for row in sensors]
    return Question(shown, standing_still(sensors), lambda reply: checked_outputs(reply, sensors))


def open_table(options: Mapping[str, Any], config: BotConfig) -> NeroTable:
    rules = common_rules([config.model] if config.model else [], options["variant"])
    return NeroTable(Battle(rules, options["seed"], options["max_ticks"] or 0))


def position_of(state: Rows) -> tuple[Rows, int]:
    return state, BLUE


def read_reported(text: str) -> Question:
    return _question(state_of(json.loads(text), BLUE))


def state_of(position: Any, seat: int) -> Rows:
    if not are_sensors(position) or len(position) > MAX_UNITS:
        raise InputError(
            f"a position is an array of {SENSORS} sensors for each of up to {MAX_UNITS} units"
        )
    return list(position)


TABLE = TableMaker(OPTIONS, open_table, position_of, read_reported, state_of)
