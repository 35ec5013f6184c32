"""Reads Hive games from a file in any known format, recognised by content."""

import json
import re

from entrant.base.errors import InputError, WrongGameError, naming
from entrant.base.files import FilePath, decode, read_bytes
from entrant.engines.hive.board import game_string_fields
from entrant.protocol.hive.records.pgn import read_pgn
from entrant.protocol.hive.records.record import Record, stated_result
from entrant.protocol.hive.records.sgf import read_sgf
from entrant.protocol.sgf import decode_sgf

_SGF = r"\(.*?GM\s*+\[\s*+27\s*+\]"
_PGN = r'\[\s*+\w++\s++"|1\.++\s*+[wb][a-z]|\{(?!\s*+")'
_GAME_STRINGS = r'(?:#[^\n]*+\s*+)*+(?:"?base|\{[^\n]*?"(?:position"\s*+:|game"\s*+:\s*+"base))'


def read_records(path: FilePath) -> list[Record]:
    """Raises WrongGameError if the file is in none of Hive's formats."""
    data = read_bytes(path)
    text, records = decode(data), []
    readers = {_SGF: read_sgf, _PGN: read_pgn, _GAME_STRINGS: read_game_strings}
    for start, read in readers.items():
        if re.match(rf"\s*+(?:{start})", text, re.IGNORECASE | re.DOTALL):
            with naming(str(path)):
                records = read(decode_sgf(data) if read is read_sgf else text)
            break
    if not records:
        formats = "PGN, GameStrings or SGF (where Hive is 27)"
        raise WrongGameError(f"{path}: the file holds no game of Hive, as {formats}")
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
