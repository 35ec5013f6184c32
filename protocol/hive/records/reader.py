"""Reads Hive games from a file in any known format, recognised by content."""

import json
import re

from entrant.base.errors import InputError
from entrant.base.files import FilePath, read_text
from entrant.engines.hive.board import game_string_fields
from entrant.protocol.hive.records.pgn import read_pgn
from entrant.protocol.hive.records.record import Record, stated_result
from entrant.protocol.hive.records.sgf import read_sgf


def read_records(path: FilePath) -> list[Record]:
    text = read_text(path)
    try:
        if text.lstrip().startswith("("):
            records = read_sgf(text)
        elif re.match(r'\s*(\[|1\.|\{(?!\s*"))', text):
            records = read_pgn(text)
        else:
            records = read_game_strings(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not records:
        raise InputError(f"{path}: the file holds no game")
    return records


def read_game_strings(text: str) -> list[Record]:
    """One per line: bare, or the ``position`` or ``game`` of a JSON object. ``#`` is a comment."""
    records = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith("#"):
            continue
        try:
            game = _from_json(line) if line.startswith("{") else line.strip('"')
            game_type, state, turn, moves = game_string_fields(game)
            records.append(Record(number, game_type, moves, stated_result(state), turn or None))
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    return records


def _from_json(line: str) -> str:
    try:
        fields = json.loads(line)
    except (ValueError, RecursionError):
        raise InputError("not one whole JSON object") from None
    game = fields.get("position", fields.get("game"))
    if not isinstance(game, str):
        raise InputError('the object has no GameString under "position" or "game"')
    return game
