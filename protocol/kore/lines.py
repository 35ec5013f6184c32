"""The line protocol of Kaggle's Java and TypeScript kits, from both ends."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from entrant.base.errors import InputError, quote
from entrant.engines.kore.state import State
from entrant.protocol.channel import PeerError
from entrant.protocol.host.handler import Request

Json = dict[str, Any]


def turn_text(state: State) -> str:
    """Write a turn's two lines. The Java kit relies on a space after each comma and colon."""
    return f"{json.dumps(state.observation())}\n{json.dumps(state.configuration)}"


def read_turns(lines: Iterator[str | None]) -> Iterator[tuple[int, Request]]:
    """Yield each turn's line number and request.

    Its ``frame`` is the observation and the configuration.
    """
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line != "")
    for number, line in numbered:
        request, observation = Request(""), _object(number, line, "an observation")
        second = next(numbered, None)
        if second is None:
            raise InputError(f"input line {number}: the input ends before the configuration")
        request.frame = observation, _object(*second, "the configuration")
        yield number, request


def _object(number: int, line: str | None, what: str) -> Json:
    if line is None:
        raise InputError(f"input line {number} is too long")
    try:
        found = json.loads(line)
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise InputError(f"input line {number}: expected {what} as JSON, found {quote(line)}")
    return found


def reply_text(actions: Mapping[str, str]) -> str:
    return ",".join(f"{shipyard}:{action}" for shipyard, action in actions.items())


def parse_reply(line: str) -> Json:
    """Read a reply of ``id:ACTION`` pairs, or the JSON object that a hosted Kaggle agent sends."""
    line = line.strip()
    if line.startswith("{"):
        try:
            return dict(json.loads(line))
        except (ValueError, RecursionError):
            raise PeerError(f"wrote {quote(line)}, which is no reply") from None
    items = [item.split(":") for item in line.split(",")] if line else []
    if any(len(item) != 2 for item in items):
        raise PeerError(f"wrote {quote(line)}, which is not a list of id:ACTION")
    return dict(items)
