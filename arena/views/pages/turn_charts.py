"""The charts of a turn-based game: from its record's comments, and from our own bot."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import takewhile
from typing import Any

from entrant.arena.views.pages.replay_data import (
    FORFEIT,
    Analyst,
    Chart,
    Notice,
    ReplayData,
    Value,
    clock_charts,
)
from entrant.arena.views.pages.review import add_review
from entrant.bots.analyst import Analyst as Searcher
from entrant.bots.games import make_bot
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.review import INACCURACY, MoveReview, review_moves
from entrant.protocol.notes import MoveNote

ANALYSIS_NODES = 1000  # for each position
MAX_ANALYSED_MOVES = 1000  # in a game
_FAULT = re.compile(r"forfeit|illegal|crash|time ?out|on time", re.IGNORECASE)


def annotate(
    replay_data: ReplayData,
    notes: Mapping[int, MoveNote],
    ending: str | None,
    movers: Sequence[int] = (),
) -> None:
    """Add what the record says of each move, from 1, and of a forfeit.

    ``movers`` has the side that made each move, unless the sides alternate.
    """
    frames = range(len(replay_data.numbers))
    movers = movers or [at % 2 for at in frames]
    own = [
        [
            notes.get(at, MoveNote()) if at and movers[at - 1] == side else MoveNote()
            for at in frames
        ]
        for side in (0, 1)
    ]
    scores = [[_value(note.score, side) for note in own[side]] for side in (0, 1)]
    if any(score is not None for side in scores for score in side):
        title = f"Each side's evaluation, for {replay_data.sides[0].role}"
        replay_data.charts.insert(0, Chart(title, scores, signed=True))
        _end_with_result(scores, [side.won for side in replay_data.sides])
    seconds = [[note.seconds for note in side] for side in own]
    replay_data.charts += clock_charts(
        seconds, replay_data.unit, [[note.left for note in side] for side in own]
    )
    replay_data.remarks = {at: note.remark for at, note in notes.items() if note.remark}
    if ending and _FAULT.search(ending):
        replay_data.notices.append(Notice(FORFEIT, ending))


def analysis(replay_data: ReplayData, analyst: Analyst) -> Chart:
    """Review the game with short searches, up to its first end, and chart the win rates."""
    start = next(iter(analyst.boards())).copy()
    going = takewhile(lambda board: not board.over, analyst.boards())
    moves = [move for move, _ in zip(replay_data.moves[:MAX_ANALYSED_MOVES], going, strict=False)]
    searcher = Searcher(partial(_bot, replay_data.game), nodes=ANALYSIS_NODES)
    reviewed = (_if_sure(m, replay_data.opening) for m in review_moves(searcher, start, moves))
    chart = add_review(replay_data, reviewed, "Win rate, by a quick review")
    replay_data.accuracy = [side | {"accuracy": None} for side in replay_data.accuracy]
    return chart


def _if_sure(move: MoveReview, opening: int) -> MoveReview:
    """Unmark a move that the referee set, or that so short a search cannot be sure of."""
    slight = move.mark == INACCURACY and move.loss < move.win_rate
    given = move.ply <= opening
    return move._replace(mark=None if slight or given else move.mark, opening=given)


def _end_with_result(scores: list[list[Value]], won: Sequence[bool]) -> None:
    """Replace the last evaluations of a decided game, since the loser's may still claim a win."""
    for series in scores:
        if any(won) and any(score is not None for score in series):
            series[-1] = "+M0" if won[0] else "-M0"


@cache
def _bot(game: str) -> Bot[Any, Any]:
    return make_bot(game, BotConfig(hash_mb=1))


def _value(score: str | None, side: int) -> Value:
    """Convert a score from a side's own point of view to the first side's."""
    if score is None:
        return None
    sign = -1 if score.startswith("-") != bool(side) else 1
    size = score.lstrip("+-").upper()
    return f"{'+' if sign > 0 else '-'}{size}" if size.startswith("M") else sign * float(size)
