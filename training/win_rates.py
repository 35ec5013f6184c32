"""Fits the curves that turn a model's scores into win rates, and checks them on other games."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from entrant.arena.executors import Pool
from entrant.base.errors import InputError
from entrant.bots.win_rates import NO_FADE, Curve
from entrant.training.self_play_scores import MAX_GAMES, Sample, play_games

BATCH_GAMES = 10
POWERS = (0.7, 0.85, 1.0, 1.1, 1.2, 1.3, 1.45, 1.6)
FADES = (20, 30, 40, 50, 60, 70, 80, 100, 120, 150, 200, 300, NO_FADE)
LEAST_SLOPE = 0.001
NEWTON_STEPS = 8
Floats = NDArray[np.float64]


class SelfPlay(NamedTuple):
    """Says which games to play. A check never plays a calibration's games, whatever its seed."""

    game: str
    model: str
    variants: Sequence[str]
    games: int  # of each variant
    nodes: int
    seed: int
    checking: bool


class Tenth(NamedTuple):
    """Sums up the positions whose win rates lie in one tenth of the range."""

    start: float
    positions: int
    games: int
    predicted: float
    actual: float


def play(
    plan: SelfPlay, pool: Pool, advance: Callable[[int], None]
) -> dict[str, list[list[Sample]]]:
    """Play each variant's games. The result is the same with any number of workers."""
    first = MAX_GAMES * (2 * (plan.seed % 2**32) + 1 + plan.checking)
    seeds, starts = range(first, first + plan.games), range(0, plan.games, BATCH_GAMES)
    tasks = [(name, seeds[at : at + BATCH_GAMES]) for name in plan.variants for at in starts]
    batches = {}
    for task, batch in pool.as_finished(partial(_play_batch, plan), tasks, ahead=1):
        batches[task] = batch
        advance(sum(map(len, batches.values())))
    return {
        variant: [game for task in tasks if task[0] == variant for game in batches[task]]
        for variant in plan.variants
    }


def _play_batch(plan: SelfPlay, task: tuple[str, Sequence[int]]) -> list[list[Sample]]:
    return play_games(plan.game, plan.model, task[0], plan.nodes, task[1])


def fit_curve(variant: str, games: Sequence[Sequence[Sample]]) -> Curve:
    """Find the likeliest curve, by a logistic regression for each power and each fade."""
    rows = [(s.score, 1 - 2 * s.mover, s.ply, s.result) for game in games for s in game]
    scores, sides, plies, results = np.array(rows, np.float64).reshape(-1, 4).T
    unit = float(np.abs(scores).mean()) if scores.any() else 1.0
    fits = []
    for power in POWERS:
        shaped = np.sign(scores) * np.abs(scores / unit) ** power
        inputs = np.stack([shaped, sides, np.ones_like(sides)])
        for fade in FADES:
            fits.append((*_regress((inputs / (1 + (plies / fade) ** 2)).T, results), power, fade))
    _, (slope, edge, tempo), power, fade = min(fits, key=lambda fit: fit[0])
    if slope < LEAST_SLOPE:
        raise InputError(f"in these {variant} games a higher score won no more; play more games")
    scale = float(f"{unit / slope ** (1 / power):.4g}")
    return Curve(scale, fade, power, round(float(edge), 3), round(float(tempo), 3))


def _regress(inputs: Floats, results: Floats) -> tuple[float, Floats]:
    """Return the loss and the weights, by Newton's method. A slight prior keeps them finite."""
    weights, prior = np.zeros(inputs.shape[1]), np.eye(inputs.shape[1])
    for _ in range(NEWTON_STEPS):
        rates = 0.5 + 0.5 * np.tanh(inputs @ weights / 2)
        curvature = (inputs.T * rates * (1 - rates)) @ inputs + prior
        weights += np.linalg.solve(curvature, inputs.T @ (results - rates) - weights)
    logits = inputs @ weights
    return float(np.sum(np.logaddexp(0, logits) - results * logits)), weights


def tenths(games: Sequence[Sequence[Sample]]) -> list[Tenth]:
    """Compare the win rates with the results, in each tenth that has any position."""
    groups: dict[int, list[tuple[int, float, float]]] = {}
    for number, game in enumerate(games):
        for sample in game:
            if sample.win_rate is None:
                raise InputError("this model gives no win rates; calibrate it first")
            tenth = min(int(10 * sample.win_rate), 9)
            groups.setdefault(tenth, []).append((number, sample.win_rate, sample.result))
    found = []
    for tenth, rows in sorted(groups.items()):
        numbers, rates, results = zip(*rows, strict=True)
        means = (round(sum(values) / len(rows), 4) for values in (rates, results))
        found.append(Tenth(tenth / 10, len(rows), len(set(numbers)), *means))
    return found
