"""Sorts games into tables by one of their traits, such as a size or a figure of the referee's."""

import math
import re
from bisect import bisect_right
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from entrant.base.errors import InputError, quote

UNKNOWN = "unknown"  # the value of a trait that a game lacks
MAX_TABLES = 200


class Split(NamedTuple):
    """Says what ``--by`` asks for: a table for each value of a key, or for each range of them."""

    key: str
    cuts: tuple[float, ...] = ()  # each begins a range

    @classmethod
    def parse(cls, text: str) -> "Split":
        """Read ``KEY`` or ``KEY:N,N``."""
        key, colon, rest = text.rpartition(":")
        cuts = [_number(word) for word in rest.split(",")]
        if not colon or None in cuts:
            return cls(text)
        return cls(key, tuple(sorted({cut for cut in cuts if cut is not None})))

    def table_of(self, traits: Mapping[str, str]) -> str:
        """Name the table of a game."""
        if self.key not in traits or not self.cuts:
            return str(traits.get(self.key, UNKNOWN))
        if (number := _number(traits[self.key])) is None:
            value = quote(traits[self.key])
            raise InputError(f"--by {quote(self.key)} has no ranges, since {value} is no number")
        return self._ranges()[bisect_right(self.cuts, number)]

    def order(self, table: str) -> tuple[float, str]:
        """Put -1 before 0.5, and 9x9 before 15x15."""
        if self.cuts:
            return [*self._ranges(), UNKNOWN].index(table), ""
        number = _number(table)
        padded = re.sub("[0-9]+", lambda digits: digits[0].zfill(20), table)
        return math.inf if number is None else number, padded

    def _ranges(self) -> list[str]:
        cuts = [f"{cut:.15g}" for cut in self.cuts]
        inner = [f"{low} to under {high}" for low, high in pairwise(cuts)]
        return [f"under {cuts[0]}", *inner, f"{cuts[-1]} and over"]


def _number(text: str) -> float | None:
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    return None
