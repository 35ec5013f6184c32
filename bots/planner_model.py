"""Models of the kind ``planner``: named numbers, with other values for some kinds of game."""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from entrant.base.errors import InputError, quote
from entrant.bots.model import Model, section

Settings = dict[str, float]


class Range(NamedTuple):
    least: float
    most: float
    step: float


def checked_settings(given: Mapping[str, object], ranges: Mapping[str, Range]) -> Settings:
    """Values may be numbers, or text from a command line."""
    settings = {}
    for name, value in given.items():
        if name not in ranges:
            raise InputError(f"{quote(name)} is not a setting; they are {', '.join(ranges)}")
        least, most, _ = ranges[name]
        try:
            settings[name] = float(value if isinstance(value, str) else json.dumps(value))
        except ValueError:
            settings[name] = float("nan")
        if not least <= settings[name] <= most:
            raise InputError(f"{name} is a number from {least:g} to {most:g}, not {quote(value)}")
    return settings


def check_model(model: Model, ranges: Mapping[str, Range], cases: Iterable[str]) -> None:
    """Leave ``settings`` and ``cases`` in it as checked numbers."""
    model["settings"] = checked_settings(section(model, "settings", ranges), ranges)
    given = section(model, "cases", cases)
    model["cases"] = {
        case: checked_settings(section(given, case, ranges), ranges) for case in given
    }


def settings_for(model: Model, shipped: Model, cases: Iterable[str]) -> Settings:
    """Later cases override earlier ones. What the model leaves out comes from the shipped one."""
    settings: Settings = {}
    cases = list(cases)
    for each in shipped, model:
        settings |= each["settings"]
        for case in cases:
            settings |= each["cases"].get(case, {})
    return settings
