"""Reads Kaggle's episodes of any environment, and works out what one seat saw."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from entrant.base.errors import WrongGameError
from entrant.base.files import Room, read_text
from entrant.base.unread import warn
from entrant.protocol.json_records import parse_record, starts_as_object

ACTIVE, ERROR, INVALID, TIMEOUT = "ACTIVE", "ERROR", "INVALID", "TIMEOUT"
FAILURES = (ERROR, INVALID, TIMEOUT)
OVERAGE = "remainingOverageTime"
_MARK = re.compile(r'"(steps|replay|schema_version|specification)\\?"')
_PAGE_START = re.compile(r"\s*<")
_PAGE_DATA = re.compile(r'window\.kaggle\s*=\s*(?=\{\s*(?:"|(?P<framed>&quot;)))')
_PAGE_DATA_END = re.compile(r"\}(?:;[ \t]*\n|;? *window\.kaggle\.|;?\s*</script>)")

Json = dict[str, Any]


def episode_source(path: str, room: Room) -> str:
    """Return the JSON of an episode, or of the one in an HTML replay. Raises WrongGameError."""
    text = read_text(path, room)
    if _PAGE_START.match(text):
        text = _page_data(path, text)
    if not (starts_as_object(text) and _MARK.search(text)):
        raise WrongGameError(f"{path}: not a Kaggle episode")
    return text


def parse_episode(path: str, text: str, room: Room) -> Json:
    """Parse an episode, also from inside the wrappers of Kaggle's episode service."""
    episode = parse_record(path, text, room=room)
    for key in ("result", "replay", "environment"):
        if isinstance(episode, dict) and key in episode and "steps" not in episode:
            inner = episode[key]
            episode = parse_record(path, inner, room=room) if isinstance(inner, str) else inner
    if not isinstance(episode, dict) or "steps" not in episode:
        raise WrongGameError(f"{path}: not a Kaggle episode")
    return episode


def _page_data(path: str, page: str) -> str:
    """Return the JSON that a page gives to Kaggle's player, on the lines that it has there."""
    if not (found := _PAGE_DATA.search(page)):
        return ""
    if later := _PAGE_DATA.search(page, found.end()):
        line = page.count("\n", 0, later.start()) + 1
        warn(f"{path}: line {line}: a second episode begins; only the first is read")
    data = page[found.end() :]
    if found["framed"]:  # as a notebook shows it, in an attribute
        data = data.replace("&quot;", '"')
    end = _PAGE_DATA_END.search(data)
    return "\n" * page.count("\n", 0, found.end()) + data[: end.start() + 1 if end else None]


def seen_by(step: Sequence[Mapping[str, Any]], seat: int, fields: Mapping[str, Any]) -> Json:
    """Give a seat's observation with the shared fields of the first, and without the hidden ones.

    ``fields`` is the ``observation`` of the environment's specification.
    """
    return _seen(step[0]["observation"], step[seat]["observation"], fields)


def _seen(first: Mapping[str, Any], own: Mapping[str, Any], fields: Mapping[str, Any]) -> Json:
    seen = dict(own)
    for key, field in fields.items():
        if field.get("hidden"):
            seen.pop(key, None)
        elif field.get("shared"):
            seen |= {key: first[key]} if key in first else {}
        elif isinstance(field.get("properties"), dict) and isinstance(seen.get(key), dict):
            seen[key] = _seen(first.get(key, {}), seen[key], field["properties"])
    return seen


def plain(value: Any) -> Any:
    """Turn into JSON what an environment has left in its state, such as numpy's numbers."""
    return value.tolist() if hasattr(value, "tolist") else str(value)
