"""A Gomoku game for the replay page."""

from collections.abc import Iterator
from itertools import dropwhile, islice

from entrant.arena.gomoku.frames import forbidden_points, steps_of
from entrant.arena.gomoku.playback import five_of, positions
from entrant.arena.views.pages.replay_data import Analyst, ReplayData, Side, verdict
from entrant.arena.views.pages.turn_charts import annotate
from entrant.bots.gomoku.scores import spell_score
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import spell_game
from entrant.protocol.gomoku.records.record import BLACK_WINS, DRAW, WHITE_WINS, Record
from entrant.protocol.notes import MoveNote, parse_note


def make_replay_data(record: Record, last: Board, result: str, ending: str | None) -> ReplayData:
    """Gather what the replay page shows. ``last`` is the last position that the rules allow."""
    points = record.moves[: last.ply - len(record.set_up)]

    def boards() -> Iterator[Board]:
        return islice(positions(record, last.rule), len(points) + 1)

    sides = [
        Side(record.black or "Black", "Black", result == BLACK_WINS),
        Side(record.white or "White", "White", result == WHITE_WINS),
    ]
    scene = {
        "size": last.size,
        "stones": points,
        "given": record.set_up,
        "first": record.first,
        "run": five_of(last),
        "fives": [(at, run) for at, run in enumerate(map(five_of, boards())) if run],
        "forbidden": [forbidden_points(board) for board in boards()],
        "refused": record.moves[len(points)] if len(points) < len(record.moves) else None,
    }
    replay_data = ReplayData(
        "gomoku",
        "move",
        range(len(points) + 1),
        sides,
        verdict(sides, "Draw" if result == DRAW else "No result", ending),
        scene,
        charts=[],
        moves=[spell_game([point]) for point in points],
        analyst=Analyst(boards, spell_score, steps_of),
    )
    timed = dropwhile(lambda move: move[1] == 0, enumerate(record.milliseconds, 1))  # the opening
    notes = {at: MoveNote(max(milliseconds, 0) / 1000) for at, milliseconds in timed}
    notes |= {at: parse_note(text) for at, text in record.comments.items()}
    annotate(replay_data, notes, ending, [(record.first + at) % 2 for at in range(len(points))])
    return replay_data
