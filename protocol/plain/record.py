"""The record of a game that gives only its rules. docs/own-games.md defines it."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from entrant.base import formats
from entrant.base.errors import InputError, WrongGameError, reading
from entrant.base.files import parse_json, read_text

FORMAT = "entrant-game"
SUFFIX = ".json"

_MARK = re.compile(rf'"format"\s*:\s*"{FORMAT}"')


class Record(NamedTuple):
    game: str
    moves: Sequence[str]
    players: Sequence[str] = ()  # the first player, then the second
    result: str | None = None
    ending: str | None = None  # why, in words
    forfeit: int | None = None  # the seat that lost by it
    max_moves: int | None = None  # at which the game was to be drawn
    notes: Sequence[str] = ()  # a MoveNote for each move


def record_text(record: Record) -> str:
    """Write a record, with a line for each field."""
    fields = {"format": FORMAT, "version": formats.GAME.version, **record._asdict()}
    lines = (f' "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read_record(path: str) -> Record:
    """Read a record of any game. Raises WrongGameError for a file in another format."""
    text = read_text(path)
    fields = parse_json(path, text) if _MARK.search(text) else None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise WrongGameError(f'{path}: not a record with "format": "{FORMAT}"')
    with reading(path):
        fields = formats.GAME.upgrade(fields)
        given = {key: fields[key] for key in Record._fields if fields.get(key) is not None}
        given |= {key: fields[key] for key in ("game", "moves")}
        return Record(**{key: _checked(key, value) for key, value in given.items()})


def _checked(key: str, value: Any) -> Any:
    if key in ("moves", "players", "notes"):
        fits = isinstance(value, list) and all(isinstance(each, str) for each in value)
        wanted = "an array of strings"
    elif key in ("forfeit", "max_moves"):
        value = int(value) if isinstance(value, float) and value.is_integer() else value
        fits, wanted = type(value) is int, "a whole number"
    else:
        fits, wanted = isinstance(value, str), "a string"
    if not fits:
        raise InputError(f"the field '{key}' is not {wanted}")
    return value
