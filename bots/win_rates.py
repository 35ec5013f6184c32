"""Turns a search's score into a win rate, by the curves that a model was calibrated with."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

from entrant.base.errors import InputError
from entrant.base.rules import TurnBoard
from entrant.bots.model import Model, section

KEY = "win_rates"  # in a model file: a curve for each variant of the game
TRAINED_SCALE = 200.0  # every trainer fits a score of 200 to odds of e to 1
NO_FADE = 1e6


class Curve(NamedTuple):
    """A logistic curve that flattens as a game drags on, since long games tend to be drawn."""

    scale: float = TRAINED_SCALE  # the score for odds of e to 1, at the start of a game
    fade: float = NO_FADE  # the ply at which a score counts half as much
    edge: float = 0.0  # the score by which the search underrates the first player

    def win_rate(self, score: int, ply: float, mover: int) -> float:
        logit = (score + self.edge * (1 - 2 * mover)) / self.scale / (1 + (ply / self.fade) ** 2)
        return 0.5 + 0.5 * math.tanh(logit / 2)


class WinRates:
    """Gives the mover's expected result, with a draw as a half. With no curve it gives None."""

    def __init__(self, curves: Mapping[str, Curve] = {}) -> None:
        self._curves = curves

    def of(self, variant: str, score: int, board: TurnBoard) -> float | None:
        """A variant with no curve of its own gets the mean of the others' win rates."""
        curves = [self._curves[variant]] if variant in self._curves else self._curves.values()
        rates = [curve.win_rate(score, board.ply, board.to_move) for curve in curves]
        return sum(rates) / len(rates) if rates else None


def win_rates_of(model: Model, variants: Collection[str], *, trained: bool) -> WinRates:
    """Read a model's curves. Without any, only a ``trained`` kind has scores of a known scale."""
    named = section(model, KEY, variants)
    curves = {name: _curve(name, section(named, name, Curve._fields)) for name in named}
    return WinRates(curves or ({"": Curve()} if trained else {}))


def _curve(variant: str, fields: Model) -> Curve:
    for name, value in fields.items():
        least = -1e9 if name == "edge" else 1e-3
        if type(value) not in (int, float) or not least <= value <= 1e9:
            raise InputError(f'"{KEY}": the {name} of {variant} is a number from {least:g} to 1e9')
    return Curve(**fields)
