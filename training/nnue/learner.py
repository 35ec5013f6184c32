"""Fits the net to labelled positions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from entrant.bots import nnue
from entrant.bots.model import Model
from entrant.training.networks.checkpoint import Parts
from entrant.training.networks.export import export_onnx
from entrant.training.nnue.examples import Positions
from entrant.training.nnue.method import Method

MAX_DECAY = 0.01  # for each step
WARM_UP_STEPS = 30
JUDGED = 65_536  # held-out positions
EXPORT_CHECKS = 256

Losses = dict[str, torch.Tensor]


class Learner:
    def __init__(self, method: Method, teacher: Model, width: int, device: torch.device) -> None:
        """Make a net, with the teacher's weights if that is a net of this width."""
        self._game = method.game
        self._net = net = method.student(width, device)
        if teacher["kind"] == nnue.KIND and teacher["width"] == width:
            net.start_from(teacher)
        self.batch = net.batch
        layers = [each for each in net.parameters() if each is not net.terms]
        groups: list[dict[str, Any]] = [
            {"params": [net.terms]},
            {"params": layers, "weight_decay": 0.0},
        ]
        self._optimiser = torch.optim.AdamW(groups, net.rate, fused=True)
        self.parts: Parts = {"net": net, "optimiser": self._optimiser}

    def step(self, learnt: Positions, random: np.random.Generator, done: int, steps: int) -> Losses:
        """Take a step. In each generation the rate warms up briefly, and then falls to nothing.

        The losses stay tensors, so that a GPU works on while the next batch is made.
        """
        net, count = self._net, len(learnt.kept)
        for group in self._optimiser.param_groups:
            group["lr"] = net.rate * min((done + 1) / WARM_UP_STEPS, 1 - done / steps)
        decay = min(net.decay * net.batch / count, MAX_DECAY)
        self._optimiser.param_groups[0]["weight_decay"] = decay / net.rate
        picks = learnt.kept[random.integers(count, size=min(net.batch, count))]
        losses = net.losses(learnt.examples, picks)
        self._optimiser.zero_grad()
        torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
        self._optimiser.step()
        net.keep_in_range()
        return {name: loss.detach() for name, loss in losses.items()}

    def measures(self, steps: Sequence[Losses], held_out: Positions) -> dict[str, float]:
        picks = held_out.kept[-JUDGED:]
        if not len(picks):
            return _means(steps, "")
        with torch.no_grad():
            batches = np.array_split(picks, -(-len(picks) // self.batch))
            judged = [self._net.losses(held_out.examples, batch) for batch in batches]
        return _means(steps, "") | _means(judged, "held-out ")

    def export(self, path: Path, checks: Positions, origin: str) -> None:
        export = self._net.exported(checks.examples, checks.kept[-EXPORT_CHECKS:])
        metadata = {"game": self._game, "origin": origin}
        export_onnx(path, export.net, export.inputs, export.outputs, metadata, export.free_axes)


def _means(batches: Sequence[Losses], prefix: str) -> dict[str, float]:
    return {
        prefix + name: torch.stack([each[name] for each in batches]).mean().item()
        for name in batches[0]
    }
