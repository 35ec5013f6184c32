"""Reads the records of games."""

import os
from typing import Any, NamedTuple

from entrant.arena.games import Replay, replay_file
from entrant.base.errors import InputError


class Record(NamedTuple):
    """Holds one recorded game, played again under entrant's rules.

    ``facts`` is what ``entrant replay --json`` says of it, such as the players and the result.
    ``state`` is the last position that the rules allow, and ``picture`` draws that as text.
    ``moves`` lead to it, in a turn-based game. ``difference`` is None if the record follows the
    rules, and otherwise names the first place where it does not, or says why nobody can tell.
    """

    game: str
    facts: dict[str, Any]
    moves: list[str]
    state: Any
    picture: str
    difference: str | None


def read_records(path: str | os.PathLike[str]) -> list[Record]:
    """Read every game in a file of any format that ``entrant replay`` takes.

    Raises InputError, which names the file and the place, if it cannot be read.
    """
    return [_record(each) for each in replay_file(os.fspath(path))]


def read_record(path: str | os.PathLike[str], number: int = 1) -> Record:
    """Read one game from a file: its first, or the one with this ``number``, counted from 1.

    For example, ``read_record("runs/first/game-0001.pgn").facts["result"]`` is ``"WhiteWins"`` if
    White won. ``read_records`` gives all the games of a file that holds several.
    """
    replays = replay_file(os.fspath(path))
    if not 0 < number <= len(replays):
        raise InputError(f"{path}: has no game {number}; its last is {len(replays)}")
    return _record(replays[number - 1])


def _record(replay: Replay) -> Record:
    moves = list(getattr(replay.state, "history", ()))
    game = str(replay.facts["game"])
    difference = replay.difference or (replay.unverified and f"unverified: {replay.unverified}")
    return Record(game, replay.facts, moves, replay.state, replay.picture, difference)
