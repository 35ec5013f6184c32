"""Describes the settings of built-in bots, and checks what a user asks of them."""

import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from entrant.base.errors import InputError, quote
from entrant.base.unread import hint
from entrant.bots.interface import BotConfig
from entrant.bots.model import Model, section
from entrant.bots.strength import FULL_STRENGTH, is_weakened

MAX_SETTING = 10_000


class Setting(NamedTuple):
    """Describes one number of a bot, for validation, tuning, help and the docs."""

    default: float  # if this is an int, the setting takes only whole numbers
    range: tuple[float, float]  # the least and the most that it takes
    step: float | None  # how far each way a tuner tries it; None is a quarter of its value
    doc: str

    @property
    def least(self) -> float:
        return self.range[0]

    @property
    def most(self) -> float:
        return self.range[1]

    @property
    def whole(self) -> bool:
        return isinstance(self.default, int)


def search_setting(default: int, doc: str) -> Setting:
    """Describe a whole number of a search, where 0 turns the technique off."""
    return Setting(default, (0, MAX_SETTING), None, doc)


def planner_setting(least: float, most: float, step: float, doc: str) -> Setting:
    """Describe a planner's constant. Its default is the shipped model's, and NaN until then."""
    return Setting(math.nan, (least, most), step, doc)


def checked_settings(given: Mapping[str, object], ranges: Mapping[str, Setting]) -> dict[str, Any]:
    """Check values from a model file or a command line, and return them as numbers."""
    values = {}
    for name, value in given.items():
        if name not in ranges:
            known = ", ".join(ranges) + hint(name, ranges)
            raise InputError(f"{quote(name)} is not a setting; they are {known}")
        setting = ranges[name]
        values[name] = _number(value, setting.whole)
        if not setting.least <= values[name] <= setting.most:
            noun = "a whole number" if setting.whole else "a number"
            start = "up" if setting.whole and not setting.least else f"from {setting.least:.10g}"
            raise InputError(f"{name} is {noun} {start} to {setting.most:.10g}, not {quote(value)}")
    return values


def values_of(settings: Mapping[str, Setting], given: Mapping[str, object] = {}) -> dict[str, Any]:
    """Return every setting's default, or else the checked value that is given for it."""
    defaults = {name: setting.default for name, setting in settings.items()}
    return defaults | checked_settings(given, settings)


def with_defaults(
    settings: Mapping[str, Setting], given: Mapping[str, object]
) -> dict[str, Setting]:
    """Return the settings with other defaults, such as those of a model file."""
    values = values_of(settings, given)
    return {name: setting._replace(default=values[name]) for name, setting in settings.items()}


def model_settings(
    model: Model, settings: Mapping[str, Setting], usual: Mapping[str, int] = {}
) -> dict[str, Setting]:
    """Take the defaults from a model's ``search`` object, or else the ``usual`` of its kind."""
    return with_defaults(settings, {**usual, **section(model, "search", settings)})


def keeping(model: Model, settings: Mapping[str, Setting], options: Mapping[str, str]) -> Model:
    """Return the model with these options in its ``search`` object."""
    kept = {**model.get("search", {}), **checked_settings(options, settings)}
    return {**model, "search": kept} if options else model


def _number(value: object, whole: bool) -> float:
    """Parse a number of that sort, or else return NaN, which is in no range."""
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    if whole:
        return int(text) if text.removeprefix("-").isdecimal() and len(text) < 10 else math.nan
    try:
        return float(text)
    except ValueError:
        return math.nan


def check_choices(
    config: BotConfig, game: str, bots: Collection[str], levels: Collection[str]
) -> None:
    """Refuse a bot, a level or a strength that the game lacks."""
    if config.bot not in bots:
        known = ", ".join(bots)
        raise InputError(f"{quote(config.bot)} is not a {game} bot; use {known} or FILE.py:CLASS")
    if len(levels) < 2 and is_weakened(config):
        raise InputError(f"the bots of {game} have no levels, and play only at full strength")
    if config.level not in levels:
        raise InputError(f"{quote(config.level)} is not a level; they are {', '.join(levels)}")
    if config.strength is not None and not 0 <= config.strength <= FULL_STRENGTH:
        raise InputError(f"a strength is from 0 to {FULL_STRENGTH}, not {config.strength}")
