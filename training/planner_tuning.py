"""Tunes the settings of rule-based bots by games within a worker, scored by the margin."""

import math
from collections.abc import Callable, Sequence

from entrant.bots.interface import BotConfig
from entrant.bots.planner_model import Settings
from entrant.training.rivals import rivals_for, seat_for
from entrant.training.spsa import TrialResult

Seat = Settings | BotConfig  # a perturbation, or a bot from the pool

# Which of the two perturbations has each seat. Trials take these lineups in turn, so that neither
# perturbation gains from a seat or from a neighbour.
LINEUPS: dict[int, list[tuple[int, ...]]] = {
    2: [(0, 1), (1, 0)],
    4: [(0, 1, 1, 0), (0, 0, 1, 1), (0, 1, 0, 1), (1, 0, 0, 1), (1, 1, 0, 0), (1, 0, 1, 0)],
}


def margin_trial(
    play: Callable[[Sequence[Seat]], list[float]],
    number: int,
    seats: int,
    perturbations: tuple[Settings, Settings],
    clear: float,
    pool: Sequence[BotConfig] = (),
) -> TrialResult:
    """Play two perturbations against each other, and score the first one's margin.

    The score is ``tanh(margin / clear)``. The boards are symmetric, so one game is enough. With one
    seat, each perturbation plays the board alone. With a pool, each plays the same rivals from the
    same seat, and its lead over the best of them counts.
    """
    if pool:
        rivals, seat = rivals_for(number, seats, pool), seat_for(number, seats, pool)
        games = [play([*rivals[:seat], each, *rivals[seat:]]) for each in perturbations]
        first, second = (game.pop(seat) - max(game) for game in games)
        margin = first - second
    elif seats == 1:
        margin = play(perturbations[:1])[0] - play(perturbations[1:])[0]
    else:
        lineup = LINEUPS[seats][number % len(LINEUPS[seats])]
        scores = zip(lineup, play([perturbations[side] for side in lineup]), strict=True)
        margin = sum(-score if side else score for side, score in scores) / (seats / 2)
    return TrialResult(math.tanh(margin / clear))


def rounded(settings: Settings) -> Settings:
    return {name: float(f"{value:.4g}") for name, value in settings.items()}
