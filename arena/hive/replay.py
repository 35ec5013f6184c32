"""Plays Hive records again under our rules."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from entrant.arena.games import RecordReader, Replay
from entrant.arena.hive.referee import REPETITION, SURROUNDED
from entrant.arena.hive.replay_data import make_replay_data
from entrant.arena.playback import TurnPlayback, opening_length
from entrant.arena.views.hive_board import draw_board
from entrant.base.errors import IllegalMoveError, naming, quote
from entrant.base.unread import MAX_NAMED, warn
from entrant.engines.hive.board import Board
from entrant.protocol.hive.records.game_strings import write_game_string
from entrant.protocol.hive.records.pgn import write_pgn
from entrant.protocol.hive.records.reader import read_records
from entrant.protocol.hive.records.record import RESULTS, Record
from entrant.protocol.hive.records.sgf_writer import tags_left_out, write_sgf


def replay_file(path: str) -> list[Replay]:
    return [_replay(record) for record in read_records(path)]


def _replay(record: Record) -> Replay:
    board = Board(record.game_type, queen_first=record.queen_first)
    try:
        for move in record.moves:
            board.play(move)
        difference = _ending_difference(record, board)
    except IllegalMoveError as error:
        difference = f"move {board.ply + 1}, {error}"
    result = record.state or (board.state if board.over else "not given")
    ending = record.tags.get("Termination") or (SURROUNDED if board.over else None)
    facts: dict[str, object] = {
        "game": "hive",
        "variant": record.game_type,
        "white": record.tags.get("White"),
        "black": record.tags.get("Black"),
        "moves": len(record.moves),
        "result": result,
        "ending": ending,
        "position": str(board),
    }
    difference = difference and f"line {record.line}: {difference}"
    replay_data = partial(make_replay_data, record, board, result, ending)
    playback = TurnPlayback(
        "hive", partial(_start_of, board), board.history, opening_length(record.comments)
    )
    return Replay(
        facts,
        draw_board(board),
        difference,
        replay_data,
        state=board,
        record=record,
        playback=playback,
    )


def _start_of(board: Board) -> Board:
    start = board.copy()
    start.repetition_draws = False  # as an engine has it
    if start.ply:
        start.undo(start.ply)
    return start


def _ending_difference(record: Record, board: Board) -> str | None:
    """Say how a record's result or turn contradicts its moves, if it does.

    A record may end early, by resignation, agreement or the clock; a GameString may not.
    """
    turn = str(board).split(";")[2]
    if record.turn and record.turn.lower() != turn.lower():
        return f"the turn is given as {record.turn}, but the moves lead to {turn}"
    ending = record.tags.get("Termination")
    board.repetition_draws = record.state == "Draw" and ending != SURROUNDED
    decided_on_board = board.over or record.turn or ending in (SURROUNDED, REPETITION)
    if decided_on_board and record.state not in (None, board.state):
        return f"the result is given as {record.state}, but the moves lead to {board.state}"
    return None


def _write(write: Callable[[Record], str], gap: str, replays: Sequence[Replay], path: str) -> str:
    """Spell the moves in the one form that every program accepts. An illegal game has none."""
    texts = []
    for number, replay in enumerate(replays, 1):
        with naming(f"game {number}"):
            board = replay.record.played().normalised()
            state = replay.record.state or (board.state if board.over else None)
            texts.append(write(replace(replay.record, moves=board.history, state=state)))
    return gap.join(texts)


def _warn_of_left_out(path: str, tags: Iterable[str], comments: bool = False) -> None:
    lost = [f"the tag {quote(tag)}" for tag in dict.fromkeys(tags)]
    if len(lost) > MAX_NAMED:
        lost[MAX_NAMED:] = [f"{len(lost) - MAX_NAMED} more tags"]
    if lost := lost + ["the comments"] * comments:
        warn(f"{path}: leaves out {', '.join(lost)}")


def _write_sgf(replays: Sequence[Replay], path: str) -> str:
    text = _write(write_sgf, "", replays, path)
    _warn_of_left_out(path, (tag for replay in replays for tag in tags_left_out(replay.record)))
    return text


def _write_game_strings(replays: Sequence[Replay], path: str) -> str:
    text = _write(write_game_string, "", replays, path)
    tags = (tag for replay in replays for tag, value in replay.record.tags.items() if value)
    _warn_of_left_out(path, tags, any(replay.record.comments for replay in replays))
    lost = [r.record.state for r in replays if r.record.state in RESULTS and not r.state.over]
    if lost:
        others = f", as are the results of {len(lost) - 1} more games" * (len(lost) > 1)
        warn(f"{path}: a GameString holds only the board's result; {lost[0]} is left out{others}")
    return text


REPLAY = RecordReader(
    replay_file,
    (".pgn",),
    (".pgn", ".sgf", "GameStrings"),
    {".pgn": partial(_write, write_pgn, "\n"), ".sgf": _write_sgf, ".txt": _write_game_strings},
)
