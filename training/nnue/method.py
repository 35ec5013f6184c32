"""A game's part in ``entrant train GAME nnue``."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from entrant.base import registry
from entrant.bots.model import Model
from entrant.training.nnue.examples import Examples
from entrant.training.run import Arrays

if TYPE_CHECKING:
    import torch

    from entrant.training.nnue.net import Student


class Method(NamedTuple):
    """Holds a game's functions for workers. Those that play take models' text, nodes and seeds."""

    game: str
    student: Callable[[int, "torch.device"], "Student"]  # by width. Workers start without PyTorch
    load: Callable[[str], Model]  # any file that can play, as JSON
    play: Callable[[str, int, Sequence[str]], Arrays]  # a game for each seed, packed
    examples: Callable[[Arrays], Examples]
    duel: Callable[[str, str, int, Sequence[str]], list[float]]  # the first's mean, by pair


NNUE = registry.Part("nnue", Method, "entrant.training.{}.nnue", "NNUE to train")
