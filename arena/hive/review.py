"""Hive's part in ``entrant analyse``."""

from collections.abc import Sequence
from dataclasses import replace

from entrant.arena.review import Reviewing
from entrant.arena.views.hive_board import draw_board
from entrant.bots.review import MoveReview
from entrant.protocol.hive.records.record import Record


def _as_written(record: Record, move: MoveReview) -> MoveReview:
    """Rename the pieces in a review's lines to match the record that will be written.

    A written record numbers the copies of a bug in the order in which they were placed.
    """
    before = record.moves[: move.ply - 1]

    def renumbered(line: Sequence[str]) -> list[str]:
        return replace(record, moves=[*before, *line]).played().normalised().history[len(before) :]

    return move._replace(line=renumbered(move.line), played_line=renumbered(move.played_line))


REVIEW = Reviewing(
    ("White", "Black"), draw_board, gap="; ", suffixes=(".pgn", ".sgf"), as_written=_as_written
)
