"""A game's part in ``entrant train GAME nnue``."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from entrant.bots.model import Model
from entrant.training.run import Arrays

if TYPE_CHECKING:
    import torch

    from entrant.training.nnue.net import Student


# Arrays with a row for each position, so that those of several files join end to end. The rows
# that ``kept`` marks are learnt from, and ``labels`` are the mover's expected results, 0 to 1.
Examples = Arrays


class Part(NamedTuple):
    """Rows that are alike in some way learn a term together, so rare ones lean on common ones."""

    rows: NDArray[np.intp]
    keys: NDArray[Any]  # an array for each row; equal keys share the term
    pace: float | NDArray[Any]  # how fast the term learns, from 0 to 1


class Method(NamedTuple):
    """Its functions run on workers. Those that play take models' text, nodes and seeds."""

    game: str
    student: Callable[[int, "torch.device"], "Student"]  # by width. Workers start without PyTorch
    load: Callable[[str], Model]  # any file that can play, as JSON
    play: Callable[[str, int, Sequence[str]], Arrays]  # a game for each seed, packed
    examples: Callable[[Arrays], Examples]
    duel: Callable[[str, str, int, Sequence[str]], list[float]]  # the first's mean, by pair
