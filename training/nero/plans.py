"""Reads a staged plan of training from a JSON file."""

import os
from contextlib import suppress
from typing import Any, NamedTuple

from entrant.base.errors import InputError, quote, reading
from entrant.base.settings_file import read_settings
from entrant.base.unread import hint
from entrant.bots.interface import BotConfig
from entrant.bots.nero.catalogue import CATALOGUE
from entrant.bots.nero.scene import Scene, parse_point
from entrant.bots.nero.team_file import rules_named
from entrant.bots.user import is_class_spec
from entrant.engines.nero.neat_settings import NeatSettings
from entrant.engines.nero.rules import BLUE, RED

_PLAN_KEYS = ("rules", "team", "neat", "stages")
_SCENE_KEYS = (
    "weights",
    "flag",
    "spawn",
    "enemy_spawn",
    "hitpoints",
    "lifetime",
    "walls",
    "turrets",
)
_NOT_CHANCES = ("threshold", "weight_distance", "power", "max_weight")

Json = dict[str, Any]


class Stage(NamedTuple):
    ticks: int
    scene: Scene
    opponent: BotConfig | None


class Plan(NamedTuple):
    rules: int | None
    team: BotConfig
    neat: NeatSettings
    stages: list[Stage]
    fields: Json  # as the file has them


def read_plan(path: str) -> Plan:
    """Read and check a plan. Team files are looked for beside it."""
    fields, folder = read_settings(path), os.path.dirname(path)
    with reading(path):
        fields = _known(fields, _PLAN_KEYS)
        rules = None if fields.get("rules") is None else rules_named(fields["rules"])
        if not isinstance(fields.get("stages"), list) or not fields["stages"]:
            raise InputError('a plan needs a list of "stages"')
        stages = []
        for number, stage in enumerate(fields["stages"], 1):
            with reading(f"stage {number}"):
                stages.append(_stage(_known(stage, ("ticks", "opponent", *_SCENE_KEYS)), folder))
        neat = neat_settings(NeatSettings(), fields.get("neat", {}))
        team = team_config(fields.get("team", "neat"), folder)
    return Plan(rules, team, neat, stages, fields)


def _known(fields: Json, keys: tuple[str, ...]) -> Json:
    known: Json = {}
    for key, value in fields.items():
        if key.lower() not in keys:
            raise InputError(f"it has {quote(key)}; it takes {', '.join(keys)}{hint(key, keys)}")
        if key.lower() in known:
            raise InputError(f"it has {quote(key)} twice")
        known[key.lower()] = value
    return known


def _number(given: Any) -> Any:
    """Take ``"2000"`` and ``2e3`` for 2000. Any other value is returned as it is."""
    if isinstance(given, str | float):
        with suppress(ValueError):
            return int(number) if (number := float(given)).is_integer() else number
    return given


def team_config(spec: object, folder: str = "") -> BotConfig:
    if not isinstance(spec, str):
        raise InputError(f"a team is a name or a file, not {quote(spec)}")
    if (name := spec.strip().lower()) in CATALOGUE.bots:
        return BotConfig(name)
    if is_class_spec(spec):
        return BotConfig(os.path.join(folder, spec) if ".py:" in spec else spec)
    return BotConfig(model=os.path.join(folder, spec))


def _stage(fields: Json, folder: str) -> Stage:
    if type(ticks := _number(fields["ticks"])) is not int or ticks < 1:
        raise InputError(f'"ticks" is a whole number from 1, not {quote(fields["ticks"])}')
    spawns = {BLUE: fields.get("spawn"), RED: fields.get("enemy_spawn")}
    scene = Scene(
        {name.lower(): _number(weight) for name, weight in fields.get("weights", {}).items()},
        parse_point(fields["flag"]) if fields.get("flag") else None,
        {side: parse_point(point) for side, point in spawns.items() if point},
        _number(fields.get("hitpoints")),
        _number(fields.get("lifetime")),
        tuple(parse_point(wall, 4) for wall in fields.get("walls", [])),
        tuple(parse_point(turret) for turret in fields.get("turrets", [])),
    )
    scene.build(2015, 0)  # so that a mistake shows before the first stage is trained
    if not any(scene.weights.values()):
        raise InputError('it has no "weights", so nothing would be rewarded')
    opponent = team_config(fields["opponent"], folder) if fields.get("opponent") else None
    return Stage(ticks, scene, opponent)


def neat_settings(base: NeatSettings, changes: Json) -> NeatSettings:
    """Apply checked changes, whose values may be numbers or text from a command line."""
    settled: Json = {}
    for name, given in _known(changes, NeatSettings._fields).items():
        whole = isinstance(getattr(NeatSettings(), name), int)
        least, most = (1, 1e9) if whole else (0, 1e6 if name in _NOT_CHANCES else 1)
        try:
            value = float(given)
        except (TypeError, ValueError, OverflowError):
            value = -1
        if not least <= value <= most or (whole and value % 1):
            raise InputError(f"{name} is a number from {least} to {most:g}, not {quote(given)}")
        settled[name] = int(value) if whole else value
    return base._replace(**settled)
