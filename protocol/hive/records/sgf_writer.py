"""Writes a game as boardspace.net logs one, with an action on each line for MzingaViewer."""

from collections.abc import Iterator
from textwrap import wrap

from entrant.base.errors import InputError, printable
from entrant.base.limits import MAX_COMMENT_CHARS
from entrant.engines.hive.board import Board
from entrant.protocol.hive.records.record import RESULTS, Record
from entrant.protocol.hive.records.sgf import DRAWN, RESIGNATION, SIDE, TAGS, WON_BY

_FIRST_COLUMN, _FIRST_ROW = 13, 12  # N 13, counted from 0


def write_sgf(record: Record) -> str:
    """Write a game as SGF. Its moves must be legal, and spelt as a board spells them."""
    letters = "".join(letter for letter in "plm" if letter.upper() in record.game_type[5:])
    names = [record.tags.get("White"), record.tags.get("Black")]
    lines = ["(;", "GM[27]VV[1]CA[UTF-8]", f"SU[hive{'-' * bool(letters)}{letters}]"]
    lines += [_property(key, record.tags[tag]) for key, tag in TAGS.items() if record.tags.get(tag)]
    if record.state in RESULTS:
        lines.append(_property("RE", _verdict(record.state, names)))
    lines += [_property(f"P{seat}", f'id "{name}"') for seat, name in enumerate(names) if name]
    for number, (seat, action, comment) in enumerate(_actions(record)):
        lines.append("; " + _property(f"P{seat}", f"{number} {action}"))
        if comment:  # escapes may double its length
            parts = wrap(" ".join(comment.split()), MAX_COMMENT_CHARS // 2, break_on_hyphens=False)
            lines += [_property("C", part) for part in parts]
    return "\n".join([*lines, ")\n"])


def tags_left_out(record: Record) -> list[str]:
    kept = ("White", "Black", *TAGS.values())
    return [
        tag
        for tag, value in record.tags.items()
        if value and tag not in kept and (tag, value) != ("Termination", RESIGNATION)
    ]


def _property(name: str, value: str) -> str:
    return name + "[" + printable(value).replace("\\", "\\\\").replace("]", "\\]") + "]"


def _verdict(state: str, names: list[str | None]) -> str:
    if state == "Draw":
        return DRAWN
    winner = names[state == "BlackWins"]
    return WON_BY + winner if winner and winner == winner.strip() and len(set(names)) > 1 else state


def _actions(record: Record) -> Iterator[tuple[int, str, str | None]]:
    """Yield each action's seat, its text and any comment that follows it."""
    yield 0, "Start P0", record.comments.get(0)
    board = Board(record.game_type, queen_first=record.queen_first)
    for move in record.moves:
        seat = board.to_move
        yield seat, _action(board, move), None
        board.play(move)
        yield seat, "Done", record.comments.get(board.ply)
    if record.tags.get("Termination") == RESIGNATION and record.state in RESULTS[:2]:
        loser = int(record.state == "WhiteWins")
        yield from ((loser, action, None) for action in ("Resign", "Done"))


def _action(board: Board, move: str) -> str:
    if (cell := board.destination(move)) is None:
        return "Pass"
    if any(abs(a - b) >= SIDE - 1 for at in board.stacks() for a, b in zip(at, cell, strict=True)):
        raise InputError(f"move {board.ply + 1}: the hive is too long for boardspace.net's board")
    piece, _, target = move.partition(" ")
    verb = "Move" if piece[0] == "wb"[board.to_move] else "PMove"
    column, row = chr(ord("A") + (_FIRST_COLUMN + cell[0]) % SIDE), (_FIRST_ROW - cell[1]) % SIDE
    numbered = piece + "1" * (piece[1] in "MLP")
    return f"{verb} {piece[0].upper()} {numbered} {column} {row + 1} {target or '.'}"
