"""Plays the record of a game that gives only its rules again, and draws it for its page."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from entrant.arena.games import RecordReader, Replay, plain_record
from entrant.arena.playback import TurnPlayback, opening_length
from entrant.arena.views.pages.replay_data import Analyst, ReplayData, Side, verdict
from entrant.arena.views.pages.turn_charts import annotate
from entrant.base.errors import IllegalMoveError, quote
from entrant.engines.plain.board import RESULTS, Board
from entrant.protocol.notes import parse_note
from entrant.protocol.plain.record import SUFFIX, Record

ROLES = ("First", "Second")


def replay_file(path: str) -> list[Replay]:
    record = plain_record(path)
    board = Board(record.game)
    try:
        for move in record.moves:
            board.play(move)
        difference = _ending_difference(record, board)
    except IllegalMoveError as error:
        difference = f"move {board.ply + 1}, {error}"
    result = record.result or board.result() or "not given"
    facts: dict[str, object] = {
        "game": record.game,
        **dict(zip(map(str.lower, ROLES), [*record.players, None, None], strict=False)),
        "moves": len(record.moves),
        "result": result,
        "ending": record.ending,
        "position": str(board),
    }
    replay_data = partial(_replay_data, record, board.history, result)
    opening = opening_length(dict(enumerate(record.notes, 1)))
    playback = TurnPlayback(record.game, partial(Board, record.game), board.history, opening)
    return [Replay(facts, board.picture(), difference, replay_data, state=board, playback=playback)]


def _ending_difference(record: Record, board: Board) -> str | None:
    """Say how a record's result contradicts its moves, if it does.

    A game may end before the rules end it only by a forfeit or at the move cap.
    """
    if board.over:
        found, cause = board.result(), "the moves lead to"
    elif record.forfeit in (0, 1):
        found, cause = RESULTS[1 - record.forfeit], "the forfeit makes it"
    elif board.ply == record.max_moves:
        found, cause = RESULTS[None], "the move cap makes it"
    else:
        found, cause = None, "the game is not over"
    if record.result in (None, found):
        return None
    return f"the result is given as {quote(record.result)}, but {cause} {found or ''}".rstrip()


def _replay_data(record: Record, moves: list[str], result: str) -> ReplayData:
    board = Board(record.game)
    pictures, movers = [board.picture()], []
    for move in moves:
        movers.append(board.to_move)
        board.play(move)
        pictures.append(board.picture())
    names = [*record.players, *ROLES[len(record.players) :]]
    sides = [Side(names[seat], role, result == RESULTS[seat]) for seat, role in enumerate(ROLES)]
    said = verdict(sides, "Draw" if result == RESULTS[None] else "No result", record.ending)
    scene = {"pictures": pictures}
    data = ReplayData(
        record.game, "move", range(len(pictures)), sides, said, scene, [], moves=moves
    )
    annotate(data, dict(enumerate(map(parse_note, record.notes), 1)), record.ending, movers)
    data.analyst = Analyst(partial(_boards, record.game, moves), str, _steps, quick=False)
    return data


def _boards(game: str, moves: list[str]) -> Iterator[Board]:
    yield (board := Board(game))
    for move in moves:
        board.play(move)
        yield board


def _steps(board: Board, line: Sequence[str]) -> list[dict[str, Any]]:
    board, steps = board.copy(), []
    for move in line:
        board.play(move)
        steps.append({"name": move, "picture": board.picture()})
    return steps


REPLAY = RecordReader(replay_file, (SUFFIX,))
