"""Warns of what a file holds that its reader passes over."""

import sys
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from entrant.base.errors import QUOTE_CHARS, printable, quote

MAX_NAMED = 10  # unknown names that one place's warnings list

_given: dict[Any, Any] = {}  # the warnings module's registry, by which it says each thing once


class InputWarning(UserWarning):
    """A file was read, but part of it was passed over or mended."""


def warn(text: str) -> None:
    """Give a warning that names the file and the place. A command prints it as one line."""
    warnings.warn_explicit(printable(text), InputWarning, "entrant", 0, registry=_given)


def hint(name: str, known: Iterable[str]) -> str:
    """Return the end of a message that names the nearest known name, or else nothing."""
    from difflib import get_close_matches

    spellings = {each.lower(): each for each in known}
    nearest = get_close_matches(name[:QUOTE_CHARS].lower(), spellings, 1)
    return f"; did you mean {quote(spellings[nearest[0]])}?" if nearest else ""


def warn_of_unknown(
    place: str, names: Iterable[str], known: Collection[str], noun: str = "key"
) -> None:
    """Warn of each name that is not known, with the nearest that is."""
    unknown = (name for name in names if name not in known)
    for name in islice(unknown, MAX_NAMED):
        warn(f"{place}: the unknown {noun} {quote(name)} is passed over{hint(name, known)}")
    if more := sum(1 for _ in unknown):
        warn(f"{place}: {more} more unknown names are passed over")


def noting_repeats(place: str) -> Callable[[list[tuple[str, Any]]], dict[str, Any]]:
    """Return an ``object_pairs_hook`` for ``json``, which warns of keys that are given twice."""
    repeated: set[str] = set()

    def make_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(fields := dict(pairs)) == len(pairs):
            return fields
        fields = {}
        for key, value in pairs:
            if key in fields and key not in repeated and len(repeated) < MAX_NAMED:
                repeated.add(key)
                warn(f"{place}: the key {quote(key)} is given twice; only the last one counts")
            fields[key] = value
        return fields

    return make_object


@contextmanager
def printing_warnings() -> Iterator[None]:
    """Print each of these warnings once on stderr, in the form of a command's other messages."""
    usual, printed = warnings.showwarning, set[str]()

    def show(message: Warning | str, *details: Any, **named: Any) -> None:
        if not isinstance(message, InputWarning):
            usual(message, *details, **named)
        elif str(message) not in printed:
            printed.add(str(message))
            print(f"entrant: warning: {message}", file=sys.stderr)

    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = show
        yield
