"""The models of rule-based bots: named numbers, with other values for some kinds of game."""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from entrant.base.errors import InputError, naming, quote
from entrant.base.files import read_text
from entrant.bots.model import Model, is_onnx, parse_model, require_kind, section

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


def load_planner_model(
    path: str, game: str, ranges: Mapping[str, Mapping[str, Range]], cases: Iterable[str]
) -> Model:
    """``ranges`` is by the kind of model. Its ``settings`` and ``cases`` come back as numbers."""
    if is_onnx(path):
        raise InputError(
            f"{path}: expected a JSON model, found an ONNX net, which has no such form"
        )
    text = read_text(path)
    with naming(path):
        model = parse_model(text)
        require_kind(model, game, list(ranges))
        allowed, given = ranges[model["kind"]], section(model, "cases", cases)
        model["settings"] = checked_settings(section(model, "settings", allowed), allowed)
        model["cases"] = {
            case: checked_settings(section(given, case, allowed), allowed) for case in given
        }
    return model


def settings_for(model: Model, shipped: Model, cases: Iterable[str]) -> Settings:
    """Later cases override earlier ones. What the model leaves out comes from the shipped one."""
    settings: Settings = {}
    cases = list(cases)
    for each in shipped, model:
        settings |= each["settings"]
        for case in cases:
            settings |= each["cases"].get(case, {})
    return settings
