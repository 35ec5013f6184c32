"""A Gomoku game for the replay page."""

from collections.abc import Iterator
from functools import partial
from itertools import dropwhile

from entrant.arena.views.pages.replay_data import Analyst, ReplayData, Side, verdict
from entrant.arena.views.pages.turn_charts import annotate
from entrant.bots.gomoku.scores import spell_score
from entrant.engines.gomoku.board import FIVE_MADE, Board
from entrant.engines.gomoku.notation import spell_game
from entrant.protocol.gomoku.records.record import BLACK_WINS, DRAW, WHITE_WINS, Record
from entrant.protocol.notes import MoveNote, parse_note


def make_replay_data(record: Record, last: Board, result: str, ending: str | None) -> ReplayData:
    """``last`` is the last position that the rules allow."""
    points = [point for point, _ in last.stones]
    run = []
    if last.ending == FIVE_MADE:
        before = last.copy()
        before.undo()
        run = sorted(before.winning_run(last.history[-1]))
    sides = [
        Side(record.black or "Black", "Black", result == BLACK_WINS),
        Side(record.white or "White", "White", result == WHITE_WINS),
    ]
    scene = {
        "size": last.size,
        "stones": points,
        "run": run,
        "forbidden": [board.forbidden() for board in _boards(last)],
        "refused": record.moves[last.ply] if last.ply < len(record.moves) else None,
    }
    replay_data = ReplayData(
        "gomoku",
        "move",
        range(last.ply + 1),
        sides,
        verdict(sides, "Draw" if result == DRAW else "No result", ending),
        scene,
        charts=[],
        moves=[spell_game([point]) for point in points],
        analyst=Analyst(partial(_boards, last), spell_score),
    )
    timed = dropwhile(lambda move: move[1] == 0, enumerate(record.milliseconds, 1))  # the opening
    notes = {at: MoveNote(max(milliseconds, 0) / 1000) for at, milliseconds in timed}
    annotate(
        replay_data, notes | {at: parse_note(text) for at, text in record.comments.items()}, ending
    )
    return replay_data


def _boards(last: Board) -> Iterator[Board]:
    yield (board := Board(size=last.size, rule=last.rule))
    for move in last.history:
        board.play(move)
        yield board
