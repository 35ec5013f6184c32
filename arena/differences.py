"""Describes the first places where a record differs from a simulation."""

import json
import re
from collections.abc import Iterator
from typing import Any


def compare(place: str, recorded: Any, ours: Any) -> Iterator[str]:
    """Yield each difference between a recorded value and ours. Numbers must be exactly equal."""
    if recorded == ours:
        return
    if isinstance(recorded, dict) and isinstance(ours, dict):
        for key in {**ours, **recorded}:
            yield from compare(f"{place}: {key}", recorded.get(key), ours.get(key))
    elif isinstance(recorded, list) and isinstance(ours, list) and 8 < len(ours) == len(recorded):
        yield from compare(place, dict(enumerate(recorded)), dict(enumerate(ours)))
    else:
        yield f"{place}: the record has {_shown(recorded)}, but the rules give {_shown(ours)}"


def _shown(value: object) -> str:
    return "nothing" if value is None else json.dumps(value)[:200]


def explain_seats(difference: str | None) -> str | None:
    """Say how players are counted, if the difference names one by the number in the record."""
    named = difference and re.search(r"\bplayer \d", difference)
    return f"{difference} (players count from 0)" if named else difference
