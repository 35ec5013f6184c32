"""A Hive game for the replay page."""

from collections.abc import Iterator
from functools import partial

from entrant.arena.hive.frames import steps_of
from entrant.arena.views.pages.replay_data import Analyst, ReplayData, Side, score_chart, verdict
from entrant.arena.views.pages.turn_charts import annotate
from entrant.bots.hive.api import neighbours
from entrant.bots.hive.scores import spell_score
from entrant.engines.hive.board import Board
from entrant.protocol.hive.records.record import Record
from entrant.protocol.notes import parse_note

_ROLES = ("White", "Black")


def make_replay_data(record: Record, last: Board, state: str, ending: str | None) -> ReplayData:
    """Gather what the replay page shows. ``last`` is the last position that the rules allow."""
    board, moves = Board(record.game_type, queen_first=last.queen_first), last.history
    hands = [board.hand(0), board.hand(1)]
    landings, crowds = [], [[0, 0]]
    for move in moves:
        cell = board.destination(move)
        board.play(move)
        stacks = board.stacks()
        landings.append(cell and [stacks[cell][-1], *cell])
        crowds.append([_crowd(stacks, queen) for queen in ("wQ", "bQ")])
    sides = [Side(record.tags.get(role) or role, role, state == f"{role}Wins") for role in _ROLES]
    replay_data = ReplayData(
        "hive",
        "move",
        range(len(moves) + 1),
        sides,
        verdict(sides, "Draw" if state == "Draw" else "No result", ending),
        {"hands": hands, "landings": landings},
        [score_chart("Pieces around its queen", crowds, "around queen")],
        moves=moves,
        analyst=Analyst(partial(_boards, record, moves), spell_score, steps_of),
    )
    annotate(replay_data, {at: parse_note(text) for at, text in record.comments.items()}, ending)
    return replay_data


def _crowd(stacks: dict[tuple[int, int], list[str]], queen: str) -> int:
    homes = (cell for cell, stack in stacks.items() if queen in stack)
    return sum(cell in stacks for home in homes for cell in neighbours(home))


def _boards(record: Record, moves: list[str]) -> Iterator[Board]:
    yield (board := Board(record.game_type, queen_first=record.queen_first))
    for move in moves:
        board.play(move)
        yield board
