"""The interface between the NNUE trainer and a net that it trains."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import NDArray
from torch import Tensor
from torch.nn import Module
from torch.optim import AdamW, Optimizer

from entrant.bots.model import Model, save_model
from entrant.training.nnue.examples import Examples, Positions

WARM_UP_STEPS = 30

Losses = dict[str, Tensor]  # by name. Training lowers their sum


class Step(NamedTuple):
    """Places a step of learning within its generation."""

    done: int  # steps before this one
    total: int  # steps in the generation
    positions: int  # in the window


class Student(Module):
    """A net in floating point, as it learns.

    A subclass sets ``batch`` and defines ``model``. It also defines either ``losses``, or both
    ``prepare`` and ``losses_of``, which lets other threads make its batches ahead of time.
    """

    batch: int  # positions in a step
    rate = 0.002  # the highest learning rate
    warm_up = WARM_UP_STEPS

    def prepare(self, examples: Examples, picks: NDArray[Any]) -> Any:
        """Make a batch of the picked rows. Several threads call this at once, during learning.

        It must use no weights and none of PyTorch's random numbers.
        """
        return examples, picks

    def losses_of(self, batch: Any) -> Losses:
        """Return the losses of a batch that ``prepare`` made."""
        return self.losses(*batch)

    def losses(self, examples: Examples, picks: NDArray[Any]) -> Losses:
        """Return the losses of the picked rows."""
        return self.losses_of(self.prepare(examples, picks))

    def can_start_from(self, model: Model) -> bool:
        """Tell whether ``start_from`` can take this teacher's weights."""
        return False

    def start_from(self, model: Model) -> None:
        """Take the teacher's weights."""
        raise NotImplementedError

    def optimiser(self) -> Optimizer:
        """Make the optimiser. A group may have the key ``pace``, which scales its learning rate."""
        return AdamW(self.parameters(), self.rate)

    def schedule(self, optimiser: Optimizer, step: Step) -> None:
        """Set the rates for a step. In each generation they warm up, and then fall to zero."""
        share = min((step.done + 1) / self.warm_up, 1 - step.done / step.total)
        for group in optimiser.param_groups:
            group["lr"] = self.rate * share * group.get("pace", 1)

    def keep_in_range(self) -> None:
        """Clip the weights to what the integer net can hold. It is called after each step."""

    def model(self, origin: str) -> Model:
        """Return the net as a JSON model."""
        raise NotImplementedError

    def export(self, path: Path, checks: Positions, metadata: Mapping[str, str]) -> Path:
        """Write a file that ``Method.load`` reads, and return its path. By default it is ``model``.

        An export to ONNX goes to ``path`` itself, and may be checked on the positions ``checks``.
        """
        save_model(path := path.with_suffix(".json"), self.model(metadata["origin"]))
        return path
