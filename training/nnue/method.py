"""A game's part in ``entrant train GAME nnue``."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from entrant.base import registry
from entrant.bots.model import Model
from entrant.training.nnue.examples import Examples
from entrant.training.nnue.starts import Starter
from entrant.training.run import Arrays

if TYPE_CHECKING:
    import torch

    from entrant.training.nnue.student import Student

MakeStudent = Callable[[int, "torch.device"], "Student"]  # from a width and a device


class Method(NamedTuple):
    """Holds a game's functions. Workers import its module, which must not import PyTorch.

    The functions that search take each model as JSON text, and then the nodes for a move. Games
    are packed in arrays that can be joined along their first axis, and depend only on their seeds.
    """

    game: str
    student: MakeStudent  # for a model of the kind ``nnue``
    load: Callable[[str], Model]  # reads any file that the search can play with
    play: Callable[[str, int, Sequence[str]], Arrays]  # plays a game for each seed
    examples: Callable[[Arrays], Examples]  # labels the positions of packed games
    duel: Callable[[str, str, int, Sequence[str]], list[float]]  # the first model's score per pair
    relabel: Callable[[str, int, Arrays], Arrays] | None = None  # searches packed games again
    other_students: Mapping[str, MakeStudent] = {}  # by the kind of model that each makes
    other_examples: Mapping[str, Callable[[Arrays], Examples]] = {}  # leaner ones, by kind
    starter: Starter | None = None


NNUE = registry.Part("nnue", Method, "entrant.training.{}.nnue", "NNUE to train")
