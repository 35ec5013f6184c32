"""Plays Gomoku records again under our rules."""

from functools import partial

from entrant.arena.games import RecordReader, Replay
from entrant.arena.gomoku.referee import RESULTS
from entrant.arena.gomoku.replay_data import make_replay_data
from entrant.arena.views.gomoku_board import draw_board
from entrant.base.errors import IllegalMoveError, InputError
from entrant.engines.gomoku.board import RULES, Board
from entrant.engines.gomoku.notation import spell
from entrant.protocol.gomoku.records.reader import read_games
from entrant.protocol.gomoku.records.record import Record


def replay_file(path: str) -> list[Replay]:
    replays = []
    for record in read_games(path):
        try:
            # A file that names no rule is held to the first one that its moves fit.
            tries = [_replay(record, rule) for rule in ([record.rule] if record.rule else RULES)]
        except InputError as error:
            raise InputError(f"{path}: line {record.line}: {error}") from None
        replays.append(next((each for each in tries if not each.difference), tries[0]))
    return replays


def _replay(record: Record, rule: str) -> Replay:
    assert record.size
    board = Board(size=record.size, rule=rule)
    try:
        for point in record.moves:
            board.play(spell(point))
        difference = _ending_difference(record, board)
    except IllegalMoveError as error:
        difference = f"move {board.ply + 1}, {error}"
    result = RESULTS[board.winner] if board.over else record.result or "not given"
    facts: dict[str, object] = {
        "game": "gomoku",
        "rule": rule,
        "size": "{}x{}".format(*record.size),
        "black": record.black,
        "white": record.white,
        "moves": len(record.moves),
        "result": result,
        "ending": record.ending or board.ending,
        "position": str(board),
    }
    if board.over and record.result not in (None, result) and not difference:
        facts["doubt"] = "the file names the other winner, unless an instant move ended the opening"
    replay_data = partial(make_replay_data, record, board, result, record.ending or board.ending)
    difference = difference and f"line {record.line}: {difference}"
    return Replay(facts, draw_board(board), difference, replay_data, state=board)


def _ending_difference(record: Record, board: Board) -> str | None:
    """A record may end early: by the clock, by a cap, or before a forbidden move."""
    if record.on_the_board and board.winner is None:
        return "the game is said to end with a five, but the moves make none"
    found = RESULTS[board.winner]
    excused = record.result_is_a_guess and board.winner is not None
    if board.over and record.result not in (None, found) and not excused:
        return f"the result is given as '{record.result}', but the moves lead to '{found}'"
    return None


REPLAY = RecordReader(replay_file, (".sgf", ".psq"), (".psq", ".sgf"))
