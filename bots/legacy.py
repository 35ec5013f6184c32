"""What stands in for names of an earlier release that have no equivalent. Nothing imports this."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from entrant.base import registry
from entrant.bots.games import catalogue
from entrant.bots.model import Model
from entrant.bots.settings import Setting, keeping, search_setting, values_of

GAMES = {game: f"entrant.bots.{game}.catalogue" for game in registry.GAMES.built_in}
MORE_SUFFIXES = {game: catalogue(game).suffixes for game in GAMES if catalogue(game).suffixes}
OWN_CLASSES = tuple(game for game in GAMES if catalogue(game).own_classes)


class Range(NamedTuple):
    """A planner's setting without its default and meaning. It serves where a Setting does."""

    least: float
    most: float
    step: float

    @property
    def whole(self) -> bool:
        return False


def ranges(settings: Mapping[str, Setting]) -> dict[str, Range]:
    return {name: Range(*each.range, each.step or 0) for name, each in settings.items()}


def search_settings(defaults: Mapping[str, int], changes: Mapping[str, object]) -> dict[str, Any]:
    return values_of({name: search_setting(v, "") for name, v in defaults.items()}, changes)


def with_settings(model: Model, defaults: Mapping[str, int], options: Mapping[str, str]) -> Model:
    return keeping(model, {name: search_setting(v, "") for name, v in defaults.items()}, options)


class Level(NamedTuple):
    """One of Hive's levels, from before they lay on a scale of strength. Zero is no limit."""

    depth: int
    noise: int


HIVE_LEVELS = {
    "Beginner": Level(1, 400),
    "Easy": Level(2, 200),
    "Medium": Level(3, 60),
    "Hard": Level(6, 0),
    "Max": Level(0, 0),
}
GOMOKU_LEVELS = {"Beginner": 1, "Easy": 2, "Medium": 4, "Hard": 8, "Max": 0}
