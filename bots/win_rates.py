"""Turns a search's score into a win rate, by the curves that a model was calibrated with."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from entrant.base.errors import InputError
from entrant.bots.model import Model, section

KEY = "win_rates"  # in a model file: a curve for each variant of the game
TRAINED_SCALE = 200.0  # every trainer fits a score of 200 to odds of e to 1
NO_FADE = 1e6
RANGES = {
    "scale": (0.001, 1e9),
    "fade": (1, NO_FADE),
    "power": (0.1, 10),
    "edge": (-100, 100),
    "tempo": (-100, 100),
}


class Curve(NamedTuple):
    """A logistic curve that flattens as a game drags on, since long games tend to be drawn."""

    scale: float = TRAINED_SCALE  # the score for odds of e to 1, at the start of a game
    fade: float = NO_FADE  # the ply at which a score counts half as much
    power: float = 1.0  # above 1, great scores say more than their size suggests
    edge: float = 0.0  # the logit by which the search underrates the first player
    tempo: float = 0.0  # and the side to move

    def win_rate(self, score: int, ply: float, mover: int) -> float:
        logit = math.copysign(abs(score / self.scale) ** self.power, score)
        logit = (logit + self.edge * (1 - 2 * mover) + self.tempo) / (1 + (ply / self.fade) ** 2)
        return 0.5 + 0.5 * math.tanh(logit / 2)


class WinRates:
    """Converts scores to the mover's expected result, or to None if the model has no curve."""

    def __init__(self, curves: Mapping[str, Curve] = {}) -> None:
        self._curves = curves

    def of(self, variant: str, score: int, ply: float, mover: int) -> float | None:
        """Convert a score to a win rate, or return None if the model has no curves.

        A variant with no curve of its own gets the mean of the others' win rates.
        """
        curves = [self._curves[variant]] if variant in self._curves else self._curves.values()
        rates = [curve.win_rate(score, ply, mover) for curve in curves]
        return sum(rates) / len(rates) if rates else None


def win_rates_of(model: Model, variants: Collection[str], *, trained: bool) -> WinRates:
    """Read a model's curves. Without any, only a ``trained`` kind has scores of a known scale."""
    named = section(model, KEY, variants)
    curves = {name: _curve(name, section(named, name, Curve._fields)) for name in named}
    return WinRates(curves or ({"": Curve()} if trained else {}))


def _curve(variant: str, fields: Model) -> Curve:
    for name, value in fields.items():
        least, most = RANGES[name]
        if type(value) not in (int, float) or not least <= value <= most:
            span = f"from {least:.10g} to {most:.10g}"
            raise InputError(f'"{KEY}": the {name} of {variant} is a number {span}')
    return Curve(**fields)
