"""The charts of a turn-based game: from its record's comments, and from our own bot."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from entrant.arena.views.pages.film import (
    FORFEIT,
    Analyst,
    Chart,
    Film,
    Notice,
    Value,
    clock_charts,
)
from entrant.bots.games import make_bot
from entrant.bots.interface import Bot, BotConfig, Progress, Turn, start_game
from entrant.protocol.notes import MoveNote

ANALYSIS_NODES = 1000  # for each position
MOST_ANALYSED_MOVES = 1000  # in a game
_FAULT = re.compile(r"forfeit|illegal|crash|time ?out|on time", re.IGNORECASE)


def annotate(film: Film, notes: Mapping[int, MoveNote], ending: str | None) -> None:
    """Add what the record says of each move, from 1, and of a forfeit."""
    frames = range(len(film.numbers))
    own = [
        [notes.get(at, MoveNote()) if at and (at - 1) % 2 == side else MoveNote() for at in frames]
        for side in (0, 1)
    ]
    scores = [[_value(note.score, side) for note in own[side]] for side in (0, 1)]
    if any(score is not None for side in scores for score in side):
        title = f"Each side's evaluation, for {film.sides[0].role}"
        film.charts.insert(0, Chart(title, scores, signed=True))
        film.analyst = None
    seconds = [[note.seconds for note in side] for side in own]
    film.charts += clock_charts(seconds, film.unit, [[note.left for note in side] for side in own])
    film.remarks = {at: note.remark for at, note in notes.items() if note.remark}
    if ending and _FAULT.search(ending):
        film.notices.append(Notice(FORFEIT, ending))


def analysis(film: Film, analyst: Analyst) -> Chart:
    """A short search of each position, for a record that gives no evaluations."""
    bot = _bot(film.game)
    start_game(bot)
    scores: list[Value] = [None] * len(film.numbers)
    for at, board in zip(range(MOST_ANALYSED_MOVES), analyst.boards(), strict=False):
        reports: list[Progress] = []
        if not board.over:
            bot.choose(board.copy(), Turn(nodes=ANALYSIS_NODES, report=reports.append))
        if reports:
            scores[at] = _value(analyst.spell_score(reports[-1].score), board.to_move)
    return Chart(f"Quick evaluation by entrant, for {film.sides[0].role}", [scores], signed=True)


@cache
def _bot(game: str) -> Bot[Any, Any]:
    return make_bot(game, BotConfig(hash_mb=1))


def _value(score: str | None, side: int) -> Value:
    """From that side's point of view to the first side's."""
    if score is None:
        return None
    sign = -1 if score.startswith("-") != bool(side) else 1
    size = score.lstrip("+-").upper()
    return f"{'+' if sign > 0 else '-'}{size}" if size.startswith("M") else sign * float(size)
