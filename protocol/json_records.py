"""Parses the JSON records of games within limits, and accounts for their keys."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any

from entrant.base.errors import InputError
from entrant.base.files import START_BYTES, Room, parse_json
from entrant.base.unread import noting_repeats, warn_of_unknown

FREE_CONTAINERS = 1_000_000  # lists and objects that any record may have
CHARS_PER_CONTAINER = 8  # beyond those. The densest real record has about 10
FREE_VALUES = 10_000_000
CHARS_PER_VALUE = 8  # of the room that a long game has, for more values than those
_OBJECT_START = re.compile(r"\s*(?:\{|/[/*]|```)")
EACH = "*"  # stands for every key of an object whose keys are ids

Keys = Mapping[str, "Keys | None"]  # with those of the objects inside, where they are accounted for


def keys(names: Iterable[str] | str = (), /, **inner: Keys) -> Keys:
    """Describe an object, or a list of objects, by its keys. A string holds them between spaces."""
    return {**dict.fromkeys(names.split() if isinstance(names, str) else names), **inner}


def starts_as_object(text: str) -> bool:
    """Tell whether it is meant as a JSON object, though a comment or a code fence may spoil it."""
    return bool(_OBJECT_START.match(text))


def require_at_most(path: str, count: int, limit: int, things: str) -> None:
    """Refuse a record that has too many of something."""
    if count > limit:
        raise InputError(f"{path}: has more than the limit of {limit:,} {things}")


def whole_if_it_is(text: str) -> float:
    """Parse a number. Some programs write 12 as 12.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


def parse_record(
    path: str, text: str, parse_float: Callable[[str], float] = float, room: Room | None = None
) -> Any:
    """Parse a record, with a warning for a key that is given twice."""
    stated = room(text[:START_BYTES].encode(errors="replace")) if room else 0
    require_at_most(path, text.count(","), max(FREE_VALUES, stated // CHARS_PER_VALUE), "values")
    most = max(FREE_CONTAINERS, len(text) // CHARS_PER_CONTAINER)
    require_at_most(path, text.count("[") + text.count("{"), most, "lists and objects at its size")
    return parse_json(path, text, object_pairs_hook=noting_repeats(path), parse_float=parse_float)


def warn_of_unknown_keys(place: str, known: Keys, values: Iterable[Any]) -> None:
    """Warn once of each key that these values, or the objects inside them, should not have."""
    objects, waiting = [], list(values)
    for each in waiting:
        if isinstance(each, dict):
            objects.append(each)
        elif isinstance(each, list):
            waiting += each
    if inner := known.get(EACH):
        warn_of_unknown_keys(place, inner, chain.from_iterable(map(dict.values, objects)))
        return
    warn_of_unknown(place, dict.fromkeys(chain.from_iterable(objects)), known)
    for key, inner in known.items():
        if inner:
            warn_of_unknown_keys(f"{place}: {key}", inner, (o[key] for o in objects if key in o))
