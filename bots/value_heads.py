"""Reads an ONNX net's value: one number, or the chances of a win, a draw and a loss."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entrant.base.errors import InputError, quote

VALUE_SIZES = (1, 2, 3)
VALUE_NAMES = ("value", "wdl", "outcome", "winrate")  # parts of an output's name
_WORTHS = {"win": 1.0, "draw": 0.0, "loss": -1.0}


def worths(outcomes: str, count: int) -> NDArray[np.float32]:
    """Give the value of each of a head's outcomes. A head of two has no draw."""
    names = [name for name in outcomes.split(",") if count == 3 or name != "draw"]
    return np.array([_WORTHS[name] for name in names], np.float32)


def are_probabilities(numbers: NDArray[Any]) -> bool:
    return bool(numbers.min() >= 0 and abs(numbers.sum(dtype=np.float64) - 1) < 0.05)


def expected_value(head: NDArray[Any], outcomes: str) -> float:
    """Return the value, from -1 to 1, of probabilities, their logarithms or logits."""
    chances = head.astype(np.float32).ravel()
    if not are_probabilities(chances):
        chances = np.exp(chances - chances.max())
    return float(chances @ worths(outcomes, chances.size) / chances.sum())


def pick_output(
    names: Sequence[str], fitting: Sequence[int], key: str, asked: str | None, hints: Sequence[str]
) -> int | None:
    """Choose among the outputs of a fitting size: as ``asked``, by name, or else the first."""
    if asked is None:
        hinted = (at for hint in hints for at in fitting if hint in names[at].lower())
        return next(hinted, fitting[0] if fitting else None)
    for at in fitting:
        if names[at] == asked:
            return at
    choices = ", ".join(quote(names[at]) for at in fitting) or "none"
    raise InputError(f"{key} names an output of a fitting size ({choices}), not {quote(asked)}")
