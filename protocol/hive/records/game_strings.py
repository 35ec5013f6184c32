"""UHP's GameStrings, one on each line: bare, or the ``position`` or ``game`` of a JSON object."""

import json

from entrant.base.errors import InputError, naming
from entrant.base.files import FilePath
from entrant.base.limits import MAX_LINE_BYTES
from entrant.base.unread import noting_repeats
from entrant.engines.hive.board import game_string_fields
from entrant.protocol.hive.records.record import (
    Record,
    plain_move,
    require_few,
    require_few_moves,
    stated_result,
)


def write_game_string(record: Record) -> str:
    """Write a game as a GameString, or as JSON if a side may open with its queen."""
    board = record.played()
    board.repetition_draws = record.state == "Draw"
    fields = {"position": str(board), "queen_first": True}
    return f"{json.dumps(fields) if board.queen_first else board}\n"


def read_game_strings(text: str, path: FilePath = "GameStrings") -> list[Record]:
    """Read a game from each line, except comments that start with ``#``.

    ``path`` is for warnings.
    """
    require_few(text, "\n", "lines")
    records, decoder = [], json.JSONDecoder(object_pairs_hook=noting_repeats(str(path)))
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and not line.startswith("#"):
            with naming(f"line {number}"):
                records.append(_record(number, line, decoder))
    return records


def _record(number: int, line: str, decoder: json.JSONDecoder) -> Record:
    if len(line) > MAX_LINE_BYTES:
        raise InputError(f"longer than the limit of {MAX_LINE_BYTES:,} characters")
    game, queen_first = _from_json(line, decoder) if line[0] == "{" else (line.strip('"'), False)
    game_type, state, turn, moves = game_string_fields(game)
    require_few_moves(moves)
    moves = list(map(plain_move, moves))
    return Record(
        number, game_type, moves, stated_result(state), turn or None, queen_first=queen_first
    )


def _from_json(line: str, decoder: json.JSONDecoder) -> tuple[str, bool]:
    try:
        fields = decoder.decode(line)
    except (ValueError, RecursionError):
        raise InputError("not one whole JSON object") from None
    game = fields.get("position", fields.get("game"))
    if not isinstance(game, str):
        raise InputError('the object has no GameString under "position" or "game"')
    return game, fields.get("queen_first") is True
