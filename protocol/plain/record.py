"""The record of a game that gives only its rules. docs/reference/own-games.md defines it."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from entrant.base import formats
from entrant.base.errors import InputError, WrongGameError, reading
from entrant.base.files import read_text
from entrant.base.limits import MAX_COMMENT_CHARS, MAX_GAME_PLIES, MAX_MOVE_CHARS
from entrant.base.unread import warn, warn_of_unknown
from entrant.protocol.json_records import parse_record, require_at_most, starts_as_object

FORMAT = "entrant-game"
SUFFIX = ".json"

_MAX_STRINGS = MAX_MOVE_CHARS * MAX_GAME_PLIES  # counted by their quotes, which a move may hold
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
    fields = None
    if starts_as_object(text) and _MARK.search(text):
        require_at_most(path, text.count('"') // 2, _MAX_STRINGS, "strings")
        fields = parse_record(path, text)
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise WrongGameError(f'{path}: not a record with "format": "{FORMAT}"')
    with reading(path):
        fields = formats.GAME.upgrade(fields)
        given = {key: fields[key] for key in Record._fields if fields.get(key) is not None}
        given |= {key: fields[key] for key in ("game", "moves")}
        record = Record(**{key: _checked(key, value) for key, value in given.items()})
    require_at_most(path, len(record.moves), MAX_GAME_PLIES, "moves")
    longest = max(map(len, record.notes), default=0)
    require_at_most(path, longest, MAX_COMMENT_CHARS, "characters in a note")
    warn_of_unknown(path, fields, ("format", "version", *Record._fields))
    for key, most in ("players", 2), ("notes", len(record.moves)):
        if len(given.get(key, ())) > most:
            warn(f"{path}: of the {len(given[key])} {key}, only the first {most} are read")
    if record.forfeit not in (None, 0, 1):
        warn(f"{path}: 'forfeit' is passed over, since the seats are 0 and 1")
    return record._replace(players=record.players[:2])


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
