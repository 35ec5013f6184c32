"""Named, checked values, which serve as a command's flags and as a function's keywords alike."""

import os
import re
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_SECONDS

Value = TypeVar("Value")


class BadValueError(InputError, ArgumentTypeError):
    """Text that is not a valid value for its option. argparse shows the message as it stands."""


class Option(Generic[Value]):
    """Describes the flag ``--some-name``, which in Python is the keyword ``some_name``.

    ``parse`` turns text into a value, or raises BadValueError. If the default is a list, the flag
    may be repeated and ``parse`` gives one item. ``separator`` joins a tuple's items as text.
    If the default is False, the flag takes no value, and ``parse`` is ``switch``.
    """

    def __init__(
        self,
        name: str,
        parse: Callable[[str], Any],
        default: Value,
        summary: str,
        metavar: str | None = None,
        *,
        separator: str = ",",
        several: bool = False,  # one flag takes all the items of its list
    ) -> None:
        self.name, self.parse, self.default = name, parse, default
        self.summary, self.metavar, self.several = summary, metavar, several
        self.flag = f"--{name.replace('_', '-')}"
        self._separator = "=" if parse is key_value else separator

    def of(self, values: Mapping[str, Any]) -> Value:
        """Pick this option's value from checked ones."""
        value: Value = values.get(self.name, self.default)
        return value

    def checked(self, value: object) -> Any:
        """Check a value from Python, or its text, just as the flag would be checked."""
        items = [checked_value(self.name, self.parse, text) for text in self.texts(value)]
        return items if isinstance(self.default, list) else next(iter(items), self.default)

    def texts(self, value: object) -> list[str]:
        """Write a value as on a command line, with one text for each use of the flag."""
        items: Iterable[object] = [] if value is None else [value]
        if isinstance(self.default, list) and isinstance(value, Mapping | list | tuple):
            items = value.items() if isinstance(value, Mapping) else value
        return [self._text(item) for item in items]

    def _text(self, item: object) -> str:
        if isinstance(item, tuple | list):
            return self._separator.join(map(text_of, item))
        return str(os.fspath(item) if isinstance(item, os.PathLike) else item)


def text_of(value: object) -> str:
    """Write a value from Python as on a command line, where a list or a mapping is JSON."""
    if isinstance(value, list | tuple | dict):
        import json

        return json.dumps(value, default=str)
    return str(value)


def checked_value(name: str, parse: Callable[[str], Value], value: object) -> Value:
    """Check a value from Python by its text. The error names it."""
    try:
        return parse(str(value))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def one_of(choices: Iterable[Value]) -> Callable[[str], Value]:
    """Make a parser that takes one of a few values, in any letter case."""
    named = {str(choice).lower(): choice for choice in choices}

    def parse(text: str) -> Value:
        if text.lower() not in named:
            raise BadValueError(f"{quote(text)} is not one of {', '.join(named)}")
        return named[text.lower()]

    return parse


def switch(text: str) -> bool:
    return one_of((False, True))(text)


def integer(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise BadValueError(f"{quote(text)} is not a whole number") from None


def whole_number(least: int, most: int = 10**9) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and len(text) < 30 and least <= int(text) <= most):
            raise BadValueError(f"{quote(text)} is not a whole number from {least} to {most}")
        return int(text)

    return parse


def real_number(least: float, most: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if least <= float(text) <= most:
                return float(text)
        except ValueError:
            pass
        raise BadValueError(f"{quote(text)} is not a number from {least} to {most}")

    return parse


def board_size(sides: Sequence[int]) -> Callable[[str], tuple[int, int]]:
    def parse(text: str) -> tuple[int, int]:
        found = re.fullmatch(r"([0-9]{1,3})(?:[x,]([0-9]{1,3}))?", text.lower())
        if not found or not all(int(side) in sides for side in found.groups(found[1])):
            raise BadValueError(f"{quote(text)} is not N or WxH, from {sides[0]} to {sides[-1]}")
        return int(found[1]), int(found[2] or found[1])

    return parse


def seconds(text: str) -> float:
    try:
        if 0 <= float(text) <= MAX_SECONDS:
            return float(text)
    except ValueError:
        pass
    raise BadValueError(f"{quote(text)} is not a number of seconds")


def key_value(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals and text.isprintable()):
        raise BadValueError(f"{quote(text)} is not KEY=VALUE")
    return key, value


def lone_key_value(text: str) -> tuple[str, str]:
    """Read ``[NAME:]KEY=VALUE`` where there is only one player, so that NAME says nothing."""
    key, value = key_value(text)
    return key.rpartition(":")[2] or key, value
