"""Gomoku's part in ``entrant analyse``."""

from collections.abc import Sequence
from dataclasses import replace

from entrant.arena.games import Replay
from entrant.arena.gomoku.replay import replay_under
from entrant.arena.review import Reviewing
from entrant.arena.views.gomoku_board import draw_board
from entrant.bots.review import BLUNDER, INACCURACY, MISSED_WIN, MISTAKE, MoveReview
from entrant.engines.gomoku.notation import Point, parse_point, spell_game
from entrant.protocol.gomoku.records.record import Record
from entrant.protocol.gomoku.table import OPTIONS

# SGF's doubtful move, bad move and very bad move.
_PROPERTIES = {INACCURACY: "DO[]", MISTAKE: "BM[1]", BLUNDER: "BM[2]", MISSED_WIN: "BM[2]"}


def _mark_up(record: Record, moves: Sequence[MoveReview]) -> None:
    record.skipped = tuple(name for name in record.skipped if name not in ("DO", "BM"))
    record.judgements = {move.ply: _PROPERTIES[move.mark] for move in moves if move.mark}
    record.variations = {move.ply: [*map(parse_point, move.line)] for move in moves if move.mark}


def _restate(replay: Replay, variant: str | None, size: Point | None) -> Replay:
    rule = OPTIONS["variant"].read("the rule", variant or replay.facts["rule"])
    record = replace(replay.record, rule=rule, size=size or replay.record.size)
    if record.on_the_board:  # its result may have been worked out under the other rule
        record.result, record.on_the_board = None, False
    return replay_under(record, rule)


REVIEW = Reviewing(
    ("Black", "White"),
    draw_board,
    lambda move: spell_game([parse_point(move)]),
    suffixes=(".sgf",),
    mark_up=_mark_up,
    restate=_restate,
)
