"""What tuning by self-play shares between the rule-based bots."""

import math
from collections.abc import Callable, Sequence

from entrant.bots.planner_model import Settings
from entrant.training.spsa import Verdict

# Which image has each seat, by turns, so that no seat or neighbour favours either.
LINEUPS: dict[int, list[tuple[int, ...]]] = {
    2: [(0, 1), (1, 0)],
    4: [(0, 1, 1, 0), (0, 0, 1, 1), (0, 1, 0, 1), (1, 0, 0, 1), (1, 1, 0, 0), (1, 0, 1, 0)],
}


def judge_margin(
    play: Callable[[Sequence[Settings]], list[float]],
    number: int,
    seats: int,
    images: tuple[Settings, Settings],
    clear: float,
) -> Verdict:
    """One game, since the boards are fair; alone, one each. A margin tells more than a win."""
    if seats == 1:
        margin = play(images[:1])[0] - play(images[1:])[0]
    else:
        lineup = LINEUPS[seats][number % len(LINEUPS[seats])]
        scores = zip(lineup, play([images[side] for side in lineup]), strict=True)
        margin = sum(-score if side else score for side, score in scores) / (seats / 2)
    return Verdict(math.tanh(margin / clear))


def rounded(settings: Settings) -> Settings:
    return {name: float(f"{value:.4g}") for name, value in settings.items()}
