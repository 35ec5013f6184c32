"""Checks what a user asks of a built-in bot."""

import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from entrant.base.errors import InputError, quote
from entrant.bots.interface import BotConfig
from entrant.bots.model import Model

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


def checked_settings(given: Mapping[str, object], ranges: Mapping[str, Setting]) -> dict[str, Any]:
    """Check values from a model file or a command line, and return them as numbers."""
    values = {}
    for name, value in given.items():
        if name not in ranges:
            raise InputError(f"{quote(name)} is not a setting; they are {', '.join(ranges)}")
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


def _number(value: object, whole: bool) -> float:
    """NaN, which is in no range, if it is no number of that sort."""
    text = str(value)
    if whole:
        return int(text) if text.isdecimal() and len(text) < 10 else math.nan
    try:
        return float(text)
    except ValueError:
        return math.nan


def check_choices(
    config: BotConfig, game: str, bots: Collection[str], levels: Collection[str]
) -> None:
    if config.bot not in bots:
        known = ", ".join(bots)
        raise InputError(f"{quote(config.bot)} is not a {game} bot; use {known} or FILE.py:CLASS")
    if config.level not in levels:
        raise InputError(f"{quote(config.level)} is not a level; they are {', '.join(levels)}")


def with_settings(model: Model, defaults: Mapping[str, int], options: Mapping[str, str]) -> Model:
    """The model, keeping these search settings."""
    settings = search_settings(defaults, options)
    kept = {**model.get("search", {}), **{name: settings[name] for name in options}}
    return {**model, "search": kept} if options else model


def search_settings(defaults: Mapping[str, int], changes: Mapping[str, object]) -> dict[str, int]:
    """``defaults`` with the changes that a model file or ``--model-option`` asks for."""
    settings = dict(defaults)
    for name, value in changes.items():
        if name not in settings:
            raise InputError(f"{quote(name)} is not a setting; they are {', '.join(settings)}")
        text = str(value)
        if not (text.isdecimal() and len(text) < 10 and int(text) <= MAX_SETTING):
            raise InputError(f"{name} is a whole number up to {MAX_SETTING}, not {quote(value)}")
        settings[name] = int(text)
    return settings
