"""What tuning by self-play shares between the rule-based bots."""

import math
from collections.abc import Callable, Mapping, Sequence

from entrant.base.errors import InputError, quote
from entrant.bots.planner_model import Range, Settings
from entrant.training.parameters import Parameter, read_parameters
from entrant.training.spsa import Verdict

# Which image has each seat, by turns, so that no seat or neighbour favours either.
LINEUPS: dict[int, list[tuple[int, ...]]] = {
    2: [(0, 1), (1, 0)],
    4: [(0, 1, 1, 0), (0, 0, 1, 1), (0, 1, 0, 1), (1, 0, 0, 1), (1, 1, 0, 0), (1, 0, 1, 0)],
}


def planner_parameters(
    settings: Settings, ranges: Mapping[str, Range], path: str | None
) -> dict[str, Parameter]:
    """Those that the file names, or without one all the settings."""
    if path is None:
        return {name: Parameter(settings[name], *ranges[name], whole=False) for name in ranges}
    parameters = read_parameters(path)
    for name, given in parameters.items():
        if name not in ranges:
            raise InputError(
                f"{path}: {quote(name)} is not a setting; they are {', '.join(ranges)}"
            )
        least, most = max(given.least, ranges[name].least), min(given.most, ranges[name].most)
        if not least <= given.value <= most:
            raise InputError(f"{path}: {name} is a number from {least:g} to {most:g}")
        parameters[name] = given._replace(least=least, most=most, whole=False)
    return parameters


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
