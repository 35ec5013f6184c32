"""The argument parser and the value types that the subcommands share."""

import re
from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_SECONDS

HELP_COLUMNS = 79


class Formatter(RawDescriptionHelpFormatter):
    """Has a fixed width, since asking for the terminal's would slow an engine's start."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=HELP_COLUMNS)


class Parser(ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=Formatter, **options)
        # So that the value in ``--sprt -2,0`` is no flag, as that in ``--seed -2`` is none.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def whole_number(least: int, most: int = 10**9) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and len(text) < 30 and least <= int(text) <= most):
            raise ArgumentTypeError(f"{quote(text)} is not a whole number from {least} to {most}")
        return int(text)

    return parse


def real_number(least: float, most: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if least <= float(text) <= most:
                return float(text)
        except ValueError:
            pass
        raise ArgumentTypeError(f"{quote(text)} is not a number from {least} to {most}")

    return parse


def board_size(sides: Sequence[int]) -> Callable[[str], tuple[int, int]]:
    def parse(text: str) -> tuple[int, int]:
        found = re.fullmatch(r"([0-9]{1,3})(?:[x,]([0-9]{1,3}))?", text.lower())
        if not found or not all(int(side) in sides for side in found.groups(found[1])):
            raise ArgumentTypeError(
                f"{quote(text)} is not N or WxH, from {sides[0]} to {sides[-1]}"
            )
        return int(found[1]), int(found[2] or found[1])

    return parse


def seconds(text: str) -> float:
    try:
        if 0 <= float(text) <= MAX_SECONDS:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{quote(text)} is not a number of seconds")


def key_value(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals and text.isprintable()):
        raise ArgumentTypeError(f"{quote(text)} is not KEY=VALUE")
    return key, value


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default 0")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")
