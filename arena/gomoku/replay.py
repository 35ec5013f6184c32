"""Plays Gomoku records again under our rules."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from entrant.arena.games import RecordReader, Replay
from entrant.arena.gomoku.playback import positions
from entrant.arena.gomoku.referee import RESULTS
from entrant.arena.gomoku.replay_data import make_replay_data
from entrant.arena.playback import TurnPlayback, opening_length
from entrant.arena.views.gomoku_board import draw_board
from entrant.base.errors import IllegalMoveError, naming
from entrant.base.unread import warn
from entrant.engines.gomoku.board import RULES, Board
from entrant.engines.gomoku.notation import spell, spell_game
from entrant.protocol.gomoku.records.reader import FORMATS, read_games
from entrant.protocol.gomoku.records.record import Record
from entrant.protocol.gomoku.records.rif import room
from entrant.protocol.gomoku.records.writer import WRITTEN, write_records

MAX_KEPT_GAMES = 1000
_LAST_CELLS = 25  # Piskvork ends a game when only these are left


def replay_file(path: str) -> Sequence[Replay]:
    replays = _Replays(path, read_games(path))
    return list(replays) if len(replays) <= MAX_KEPT_GAMES else replays


class _Replays(Sequence[Replay]):
    """Plays each game when it is asked for, since a database's boards would fill the memory."""

    def __init__(self, path: str, records: list[Record]) -> None:
        self._path, self._records = path, records

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return _Replays(self._path, self._records[index])
        record = self._records[index]
        with naming(place := f"{self._path}: line {record.line}"):
            replay = _best_replay(record)
        if "fives" in replay.facts:
            warn(f"{place}: play goes on after a five, so it is read as a continuous game")
        return replay


def _best_replay(record: Record) -> Replay:
    """Replay a record that names no rule under the first rule that its moves fit.

    The continuous game is tried last.
    """
    rules, ordinary = [record.rule] if record.rule else RULES, replace(record, may_continue=False)
    first = replay_under(ordinary, rules[0])
    if not first.difference:
        return first
    others = (replay_under(ordinary, rule) for rule in rules[1:])
    if fitting := next((each for each in others if not each.difference), None):
        return fitting
    played_on = first.state.over and first.state.ply < len(record.points())
    return replay_under(record, rules[0]) if record.may_continue and played_on else first


def replay_under(record: Record, rule: str) -> Replay:
    assert record.size
    winners: list[int | None] = []  # of each position
    try:
        for board in positions(record, rule):
            winners.append(board.winner)
        difference = record.fault or (None if record.may_continue else _misfit(record, board))
    except IllegalMoveError as error:
        difference = str(error)
    decided = board.over and not record.may_continue
    result = RESULTS[board.winner] if decided else record.result
    ending = record.ending or (board.ending if decided else None)
    fives = [winners.count(colour) for colour in (0, 1)]
    if record.may_continue and board.ply >= record.size[0] * record.size[1] - _LAST_CELLS:
        result = result or RESULTS[None if fives[0] == fives[1] else fives.index(max(fives))]
    facts: dict[str, object] = {
        "game": "gomoku",
        "rule": rule,
        "size": "{}x{}".format(*record.size),
        "black": record.black,
        "white": record.white,
        "moves": len(record.moves),
        "result": result or "not given",
        "ending": ending,
        "position": spell_game(record.points()[: board.ply]) if record.alternates() else None,
    }
    if record.set_up:
        facts["set_up_stones"] = len(record.set_up)
    if record.may_continue:
        facts["fives"] = {"black": fives[0], "white": fives[1]}
    if decided and record.result not in (None, result):
        if difference:
            facts["result"] = result = record.result
        else:
            facts["doubt"] = (
                "the file names the other winner, unless an instant move ended the opening"
            )
    replay_data = partial(make_replay_data, record, board, str(facts["result"]), ending)
    difference = difference and f"line {record.line}: {difference}"
    told = replace(record, result=record.result if record.may_continue else result)
    told.on_the_board = decided and not difference
    return Replay(
        facts,
        draw_board(board),
        difference,
        replay_data,
        state=board,
        record=told,
        playback=_playback(record, rule),
    )


def _playback(record: Record, rule: str) -> TurnPlayback:
    timed = (at for at, milliseconds in enumerate(record.milliseconds) if milliseconds)
    opening = next(timed, None)
    return TurnPlayback(
        "gomoku",
        lambda: next(positions(record, rule)),
        list(map(spell, record.moves)),
        opening_length(record.comments) if opening is None else opening,
    )


def _misfit(record: Record, board: Board) -> str | None:
    """Say how a record's result contradicts its moves, if it does.

    A record may end early: by the clock, by a cap, or before a forbidden move.
    """
    if record.on_the_board and board.winner is None:
        return "the game is said to end with a five, but the moves make none"
    found = RESULTS[board.winner]
    excused = record.result_is_a_guess and board.winner is not None
    if board.over and record.result not in (None, found) and not excused:
        return f"the result is given as '{record.result}', but the moves lead to '{found}'"
    return None


def _write(suffix: str, replays: Sequence[Replay], path: str) -> str | bytes:
    return write_records(suffix, [replay.record for replay in replays], path)


_WRITERS = {suffix: partial(_write, suffix) for suffix in WRITTEN}
REPLAY = RecordReader(replay_file, (".sgf", ".psq"), FORMATS, _WRITERS, room)
