"""Plays below full strength, with the mistakes that people make. Every game's search shares it."""

import math
from collections.abc import Callable, Mapping
from copy import copy
from itertools import pairwise
from random import Random
from typing import Generic, NamedTuple, ParamSpec, Protocol, TypeVar
from weakref import WeakMethod

from entrant.bots.interface import BotConfig, Progress, Turn
from entrant.bots.whole_lines import UNANNOUNCED_SCORE, Board

SCORE_PER_RANK = 80  # stands in for the gaps between moves, where the scores have no known unit


Board_contra = TypeVar("Board_contra", contravariant=True)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Skill(NamedTuple):
    """The parameters of play at one strength. A fraction is rounded up or down by chance."""

    depth: float  # the plies that it searches; at 0 it goes by intuition
    choices: float  # how many of the best moves it weighs
    doubt: float  # a move that scores this much worse is e times less likely
    lapses: float  # the share of moves at which it overlooks what the opponent threatens


class Intuition(Protocol[Board_contra]):
    """A game's judgement without search."""

    def glance(self, board: Board_contra, *, careless: bool) -> dict[str, int]:
        """Score the natural moves, for the mover. If ``careless``, miss the opponent's threat."""

    def distraction(self, board: Board_contra) -> float:
        """Return the factor by which the opponent's threat is easier than usual to overlook."""


def weakly(method: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Lend a bot's method to one of its parts. A cycle would delay freeing the bot's memory."""
    reference = WeakMethod(method)

    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        bound = reference()
        assert bound
        return bound(*arguments, **keywords)

    return call


def skill_at(skills: Mapping[int, Skill], strength: int) -> Skill:
    """Interpolate in a table whose strengths rise from 0 to 100."""
    low, high = next(pair for pair in pairwise(skills) if strength <= pair[1])
    share = (strength - low) / (high - low)
    return Skill(*(a + share * (b - a) for a, b in zip(skills[low], skills[high], strict=True)))


class Fallible(Generic[Board]):
    """Looks a short way ahead, may overlook a threat, and confuses moves that are nearly equal."""

    def __init__(
        self,
        skills: Mapping[int, Skill],
        intuition: Intuition[Board],
        best_lines: Callable[[Board, Turn], list[Progress]],
        win_rate: Callable[[Board, int], float | None],
        config: BotConfig,
    ) -> None:
        self._skills, self._intuition = skills, intuition
        self._best_lines, self._win_rate = weakly(best_lines), weakly(win_rate)
        self._seed = None if config.varies else config.seed

    def max_depth(self, strength: int) -> int:
        return math.ceil(skill_at(self._skills, strength).depth) or 1

    def decide(self, board: Board, turn: Turn, strength: int) -> Progress:
        """Return the line that it means to play.

        That is the last one that it reports, unless several are asked for: those are the best.
        """
        if turn.lines > 1:
            self._best_lines(board, turn)
        # A seeded choice depends on no earlier game, so a match repeats with any number of workers.
        random = Random(None if self._seed is None else f"{self._seed} {board.hash}")
        skill = skill_at(self._skills, strength)
        depth, choices = (int(each + random.random()) for each in (skill.depth, skill.choices))
        careless = random.random() < skill.lapses * self._intuition.distraction(board)
        intuitive = (careless or not depth) and not turn.moves
        lines = self._glance(board, choices, careless) if intuitive else []
        if not lines or lines[0].score >= UNANNOUNCED_SCORE:  # a win is reported with its line
            lines = self._search(board, turn, max(depth, 1), choices)
        chosen = _pick(lines, skill.doubt, random)._replace(rank=0)
        if turn.lines == 1:
            turn.report(chosen)
        return chosen

    def _glance(self, board: Board, choices: int, careless: bool) -> list[Progress]:
        scores = self._intuition.glance(board, careless=careless)
        return [
            Progress(1, scores[move], [move], len(scores), 0, self._win_rate(board, scores[move]))
            for move in sorted(scores, key=scores.__getitem__, reverse=True)[:choices]
        ]

    def _search(self, board: Board, turn: Turn, depth: int, choices: int) -> list[Progress]:
        own = copy(turn)
        own.depth, own.lines = min(turn.depth or depth, depth), choices
        own.report = lambda found: None if found.rank or turn.lines > 1 else turn.report(found)
        return self._best_lines(board, own)


def _pick(lines: list[Progress], doubt: float, random: Random) -> Progress:
    best = lines[0]
    # A weak bot neither gives up a win that it sees, nor hastens a loss.
    if abs(best.score) >= UNANNOUNCED_SCORE:
        return best
    lines = [line for line in lines if line.score > -UNANNOUNCED_SCORE]
    gaps = [
        rank * SCORE_PER_RANK if best.win_rate is None else best.score - line.score
        for rank, line in enumerate(lines)
    ]
    return random.choices(lines, [math.exp(-gap / doubt) for gap in gaps])[0]
