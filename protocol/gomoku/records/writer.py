"""Writes Gomoku games in any format, and finds what that loses by reading them back."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from entrant.base.errors import InputError
from entrant.base.unread import warn
from entrant.engines.gomoku.board import SIZES
from entrant.engines.gomoku.notation import LETTERS, Point
from entrant.protocol.gomoku.records.move_lists import write_move_lists
from entrant.protocol.gomoku.records.pos import write_pos
from entrant.protocol.gomoku.records.psq import write_psq
from entrant.protocol.gomoku.records.reader import parse
from entrant.protocol.gomoku.records.rec import write_rec
from entrant.protocol.gomoku.records.record import Record
from entrant.protocol.gomoku.records.renlib import write_library
from entrant.protocol.gomoku.records.rif import write_rif
from entrant.protocol.gomoku.records.sav import write_sav
from entrant.protocol.gomoku.records.sgf import write_sgf
from entrant.protocol.notes import MoveNote, parse_note


class _Format(NamedTuple):
    write: Callable[[Sequence[Record]], str | bytes]
    one_game: bool = False
    side: int = SIZES[-1]  # of the largest board whose points it can name


WRITTEN = {
    ".sgf": _Format(lambda games: "".join(map(write_sgf, games))),
    ".psq": _Format(lambda games: write_psq(games[0]), one_game=True),
    ".rec": _Format(lambda games: write_rec(games[0]), one_game=True),
    ".sav": _Format(lambda games: write_sav(games[0]), one_game=True),
    ".pos": _Format(lambda games: write_pos(games[0]), one_game=True, side=15),
    ".lib": _Format(write_library, side=15),
    ".rif": _Format(write_rif, side=15),
    ".txt": _Format(write_move_lists, side=len(LETTERS)),
}


def write_records(suffix: str, records: Sequence[Record], path: str) -> str | bytes:
    """Return a file's content, and warn of what it leaves out."""
    kind = WRITTEN[suffix]
    if kind.one_game and len(records) > 1:
        warn(f"{path}: holds only the first of {len(records)} games; --game N picks another")
        records = records[:1]
    fitted = [_fitted(suffix, number, record) for number, record in enumerate(records, 1)]
    content = kind.write(fitted)
    copies = parse(suffix, content.encode() if isinstance(content, str) else content, path)
    if [copy.points() for copy in copies] != [record.points() for record in records]:
        raise InputError(f"{suffix} cannot hold these games, but .sgf can")
    lost = [each for pair in zip(records, copies, strict=True) for each in _lost(*pair)]
    if lost:
        warn(f"{path}: leaves out {', '.join(dict.fromkeys(lost))}")
    return content


def _fitted(suffix: str, number: int, record: Record) -> Record:
    """Give the times both as numbers and as comments, and outside SGF the set-up as moves."""
    assert record.size
    width, height = (min(side, WRITTEN[suffix].side) for side in record.size)
    points = record.points()
    if record.fault or len(points) > width * height or not _on_board(points, width, height):
        raise InputError(
            f"game {number}: {record.fault or f'its moves do not fit {width}x{height}'}"
        )
    if not points and suffix in (".rec", ".lib", ".txt"):
        raise InputError(f"game {number}: {suffix} cannot hold a game with no move")
    times = _times(record)
    if suffix == ".sgf":
        notes = {at: str(MoveNote(ms / 1000)) for at, ms in enumerate(times, 1) if ms > 0}
        for at, text in record.comments.items():
            untimed = at in notes and parse_note(text).seconds is None
            notes[at] = f"{notes[at]} {text}" if untimed else text
        return replace(record, comments=notes)
    if not record.alternates():
        raise InputError(f"game {number}: only .sgf can hold stones that were not played in turn")
    times = [0] * len(record.set_up) + times
    return replace(record, moves=points, milliseconds=times, set_up=(), first=0)


def _on_board(points: list[Point], width: int, height: int) -> bool:
    return all(0 <= x < width and 0 <= y < height for x, y in points)


def _times(record: Record) -> list[int]:
    notes = (parse_note(record.comments.get(at + 1, "")) for at in range(len(record.moves)))
    return record.milliseconds or [
        max(round(note.seconds * 1000), 1) if note.seconds is not None else 0 for note in notes
    ]


def _lost(record: Record, copy: Record) -> list[str]:
    return [*(name for name, kept in _kept(record, copy).items() if not kept), *record.skipped]


def _kept(record: Record, copy: Record) -> dict[str, bool]:
    def same(*fields: str) -> bool:
        return all(getattr(record, f) == getattr(copy, f) for f in fields if getattr(record, f))

    remarks = {at for at, text in record.comments.items() if parse_note(text)[1:] != MoveNote()[1:]}
    return {
        "the board's size": same("size"),
        "the rule": same("rule"),
        "the names": same("black", "white"),
        "the result": same("result") or record.on_the_board,
        "how the game ended": same("ending"),
        "the times": any(_times(copy)) or not any(_times(record)),
        "the comments": remarks <= set(copy.comments),
        "which stones were set up": same("set_up"),
        "that play goes on after a five": same("may_continue"),
    }
