"""Reads Hive games from a file in any known format, recognised by content."""

import re

from entrant.base.errors import WrongGameError, naming
from entrant.base.files import FilePath, decode, read_bytes
from entrant.protocol.hive.records.game_strings import read_game_strings
from entrant.protocol.hive.records.pgn import read_pgn
from entrant.protocol.hive.records.record import Record
from entrant.protocol.hive.records.sgf import read_sgf
from entrant.protocol.sgf import decode_sgf

_NEAR = r"(?:[^\n]{0,200}+\n\s*+){0,5}?"  # lines before, so that a faulty start hides no format
_SGF = r"[^(\[{]{0,2000}+\(.{0,200000}?GM\s*+\[\s*+27\s*+\]"
_PGN = r'\[\s*+\w++\s++"|1\.++\s*+[wb][a-z]|\{(?!\s*+")|' + _NEAR + r"\[gametype\b"
_GAME_STRINGS = (
    r'(?:#[^\n]*+\s*+)*+(?:"?base|\{[^\n]*?"(?:position"\s*+:|game"\s*+:\s*+"base)|'
    + _NEAR
    + r"[^\n;{]{0,200}+;\w*+;(?:white|black)\[)"
)


def read_records(path: FilePath) -> list[Record]:
    """Read all the games in a file. Raises WrongGameError if it is in none of Hive's formats."""
    data = read_bytes(path)
    text, records = decode(data), []

    def starts_as(start: str) -> bool:
        return bool(re.match(rf"\s*+(?:{start})", text, re.IGNORECASE | re.DOTALL))

    with naming(str(path)):
        if starts_as(_SGF):
            records = read_sgf(decode_sgf(data), path)
        elif starts_as(_PGN):
            records = read_pgn(text, path)
        elif starts_as(_GAME_STRINGS):
            records = read_game_strings(text, path)
    if not records:
        formats = "PGN, GameStrings or SGF (where Hive is 27)"
        raise WrongGameError(f"{path}: the file holds no game of Hive, as {formats}")
    return records
