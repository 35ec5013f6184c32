"""Describes and reads the numbers that a tuner may change."""

import json
import math
from collections.abc import Mapping
from typing import NamedTuple

from entrant.base.errors import InputError, quote
from entrant.base.settings_file import read_settings
from entrant.base.unread import hint
from entrant.bots.settings import Setting

STEP_SHARE = 0.25  # the default step, as a share of the value
_KEYS = ("value", "min", "max", "step")


class Parameter(NamedTuple):
    value: float
    least: float
    most: float
    step: float  # how far above and below its value a trial sets it
    whole: bool

    def clamp(self, value: float) -> float:
        return max(self.least, min(value, self.most))

    def as_given(self, value: float) -> float:
        return round(self.clamp(value)) if self.whole else self.clamp(value)


def tunable(
    settings: Mapping[str, float], ranges: Mapping[str, Setting], path: str | None
) -> dict[str, Parameter]:
    """Choose what to tune of a built-in bot, whose present values are ``settings``.

    That is what the file names, or without a file every setting that is more than a switch.
    """
    if path is None:
        usual = {name: _usual(settings[name], setting) for name, setting in ranges.items()}
        return {name: each for name, each in usual.items() if each}
    parameters = read_parameters(path)
    for name, given in parameters.items():
        if name not in ranges:
            known = ", ".join(ranges) + hint(name, ranges)
            raise InputError(f"{path}: {quote(name)} is not a setting; they are {known}")
        setting = ranges[name]
        least, most = max(given.least, setting.least), min(given.most, setting.most)
        if not (setting.whole or least <= given.value <= most):
            raise InputError(f"{path}: {name} is a number from {least:g} to {most:g}")
        parameters[name] = given._replace(least=least, most=most, whole=setting.whole)
    return parameters


def _usual(value: float, setting: Setting) -> Parameter | None:
    if setting.step is not None:
        return Parameter(value, setting.least, setting.most, setting.step, setting.whole)
    turns_off = setting.whole and setting.least == 0  # tuning keeps such a technique on or off
    if turns_off and value <= 1:
        return None
    least = 1 if turns_off else setting.least
    return parameter({"value": value, "min": least, "max": setting.most})


def read_parameters(path: str) -> dict[str, Parameter]:
    """Read a JSON object from each name to a number or ``{"value", "min", "max", "step"}``."""
    fields = read_settings(path)
    if not fields:
        raise InputError(f"{path}: expected a JSON object that names at least one parameter")
    parameters = {}
    for name, given in fields.items():
        try:
            parameters[name] = parameter(given if isinstance(given, dict) else {"value": given})
        except InputError as error:
            raise InputError(f"{path}: {quote(name)} {error}") from None
    return parameters


def parameter(given: Mapping[str, object]) -> Parameter:
    """Make a parameter, which stays whole if nothing in ``given`` has a decimal point."""
    numbers: dict[str, float] = {}
    for key, number in given.items():
        if key.lower() not in _KEYS:
            raise InputError(
                f"has {quote(key)}; a parameter takes {', '.join(_KEYS)}{hint(key, _KEYS)}"
            )
        if (
            isinstance(number, bool)
            or not isinstance(number, int | float)
            or not abs(number) < 1e300
        ):
            raise InputError(f"has the {key} {quote(json.dumps(number))}, which is no number")
        numbers[key.lower()] = number
    if "value" not in numbers:
        raise InputError("has no value")
    whole = all(isinstance(number, int) for number in numbers.values())
    value, least, most = (
        numbers["value"],
        numbers.get("min", -math.inf),
        numbers.get("max", math.inf),
    )
    usual = min(STEP_SHARE * abs(value) or math.inf, (most - least) / 8)
    step = numbers.get("step", max(usual, 1) if whole else usual)
    if not least <= value <= most:
        raise InputError("has a value outside its min and max")
    if not 0 < step < math.inf:
        zero = value == 0 and "step" not in numbers
        example = json.dumps({"value": value, "step": 1 if whole else 0.1})
        why = f", since a value of 0 gives no default; write {example}, for example"
        raise InputError("needs a step above 0" + why * zero)
    return Parameter(value, least, most, step, whole)
