"""A game's part in ``entrant train GAME nnue``."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from entrant.base import registry
from entrant.base.errors import reading
from entrant.bots.model import Model
from entrant.training.nnue.examples import Examples
from entrant.training.run import Arrays

if TYPE_CHECKING:
    import torch

    from entrant.training.nnue.net import Student

Result = TypeVar("Result")


class Method(NamedTuple):
    """Holds a game's functions for workers. Those that play take models' text, nodes and seeds."""

    game: str
    student: Callable[[int, "torch.device"], "Student"]  # by width. Workers start without PyTorch
    load: Callable[[str], Model]  # any file that can play, as JSON
    play: Callable[[str, int, Sequence[str]], Arrays]  # a game for each seed, packed
    examples: Callable[[Arrays], Examples]
    duel: Callable[[str, str, int, Sequence[str]], list[float]]  # the first's mean, by pair


NNUE = registry.Part("nnue", Method, "entrant.training.{}.nnue", "NNUE to train")


def on_seeds(work: Callable[[list[str]], Result], task: tuple[object, list[str]]) -> Result:
    """Do a worker's task of playing. It is here since the trainer's module imports PyTorch."""
    return work(task[1])


def on_games(examples_of: Callable[[Arrays], Examples], task: tuple[str, Arrays]) -> Examples:
    """Do a worker's task of reading, and name the file if its games are damaged."""
    with reading(task[0]):
        return examples_of(task[1])
