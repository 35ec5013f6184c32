"""Fits the net to labelled positions."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from entrant.training.networks.checkpoint import Parts
from entrant.training.networks.export import export_onnx
from entrant.training.nnue.method import Examples, Method

MOST_DECAY = 0.01  # for each step
WARM_UP_STEPS = 30
JUDGED = 65_536  # held-out positions
EXPORT_CHECKS = 256

Losses = dict[str, torch.Tensor]


class Positions(NamedTuple):
    examples: Examples
    kept: NDArray[np.intp]  # the rows to learn from


class Learner:
    def __init__(self, method: Method, width: int, device: torch.device) -> None:
        self._game = method.game
        self._net = net = method.student(width, device)
        self.batch = net.batch
        self._chunk = net.chunk if device.type == "cpu" else net.batch
        layers = [each for each in net.parameters() if each is not net.terms]
        groups: list[dict[str, Any]] = [
            {"params": [net.terms]},
            {"params": layers, "weight_decay": 0.0},
        ]
        self._optimiser = torch.optim.AdamW(groups, net.rate, fused=True)
        self.parts: Parts = {"net": net, "optimiser": self._optimiser}

    def step(self, learnt: Positions, random: np.random.Generator, done: int, steps: int) -> Losses:
        """In each generation the rate rises briefly, and then falls to nothing.

        The losses stay tensors, so that a GPU works on while the next batch is made.
        """
        net, count = self._net, len(learnt.kept)
        for group in self._optimiser.param_groups:
            group["lr"] = net.rate * min((done + 1) / WARM_UP_STEPS, 1 - done / steps)
        decay = min(net.decay * net.batch / count, MOST_DECAY)
        self._optimiser.param_groups[0]["weight_decay"] = decay / net.rate
        picks = learnt.kept[random.integers(count, size=min(net.batch, count))]
        self._optimiser.zero_grad()
        table = net.table()
        leaf, chunks, losses = table.detach().requires_grad_(), self._chunks(picks), []
        for chunk in chunks:
            losses.append(net.losses(leaf, learnt.examples, chunk))
            total = torch.stack(list(losses[-1].values())).sum()
            (total / len(chunks)).backward()  # type: ignore[no-untyped-call]
        table.backward(leaf.grad)  # type: ignore[no-untyped-call]
        self._optimiser.step()
        net.keep_in_range()
        return _mean(losses)

    def measures(self, steps: Sequence[Losses], held_out: Positions) -> dict[str, float]:
        found = _mean(steps)
        if len(picks := held_out.kept[-JUDGED:]):
            with torch.no_grad():
                judge = partial(self._net.losses, self._net.table(), held_out.examples)
                judged = _mean(list(map(judge, self._chunks(picks))))
            found |= {f"held-out {name}": loss for name, loss in judged.items()}
        return {name: loss.item() for name, loss in found.items()}

    def _chunks(self, picks: NDArray[np.intp]) -> list[NDArray[np.intp]]:
        return np.array_split(picks, -(-len(picks) // self._chunk))

    def export(self, path: Path, checks: Positions, origin: str) -> None:
        export = self._net.exported(checks.examples, checks.kept[-EXPORT_CHECKS:])
        metadata = {"game": self._game, "origin": origin}
        export_onnx(path, export.net, export.inputs, export.outputs, metadata, export.free_axes)


def _mean(batches: Sequence[Losses]) -> Losses:
    return {
        name: torch.stack([each[name].detach() for each in batches]).mean() for name in batches[0]
    }
