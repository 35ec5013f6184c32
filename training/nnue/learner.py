"""Fits the net to labelled positions."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from entrant.training.networks.checkpoint import Parts
from entrant.training.networks.export import export_onnx
from entrant.training.nnue.method import Examples, Method
from entrant.training.nnue.net import Learning

BATCH = 4096
RATE = 0.002
DECAY = 1.6  # for each pass over the positions, so that more of them outweigh it
MOST_DECAY = 0.01  # for each step
WARM_UP_STEPS = 30
JUDGED = 65_536  # held-out positions
EXPORT_CHECKS = 256


class Learner:
    def __init__(self, method: Method, width: int, device: torch.device) -> None:
        self._game, self._device = method.game, device
        self._net = net = Learning(method.inputs, method.parts(), width, device)
        layers = [each for each in net.parameters() if each is not net.terms]
        groups: list[dict[str, Any]] = [
            {"params": [net.terms]},
            {"params": layers, "weight_decay": 0.0},
        ]
        self._optimiser = torch.optim.AdamW(groups, RATE, fused=True)
        self.parts: Parts = {"net": net, "optimiser": self._optimiser}

    def step(self, examples: Examples, random: np.random.Generator, done: int, steps: int) -> float:
        """In each generation the rate rises briefly, and then falls to nothing."""
        for group in self._optimiser.param_groups:
            group["lr"] = RATE * min((done + 1) / WARM_UP_STEPS, 1 - done / steps)
        decay = min(DECAY * BATCH / len(examples.labels), MOST_DECAY)
        self._optimiser.param_groups[0]["weight_decay"] = decay / RATE
        batch = random.integers(len(examples.labels), size=min(BATCH, len(examples.labels)))
        loss = self._loss(Examples(examples.inputs[batch], examples.labels[batch]))
        self._optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        self._optimiser.step()
        self._net.keep_in_range()
        return loss.item()

    def judge(self, examples: Examples) -> float:
        with torch.no_grad():
            return self._loss(Examples(examples.inputs[-JUDGED:], examples.labels[-JUDGED:])).item()

    def export(self, path: Path, examples: Examples, origin: str) -> None:
        inputs = {"inputs": examples.inputs[-EXPORT_CHECKS:].astype(np.float32)}
        metadata = {"game": self._game, "origin": origin}
        export_onnx(path, self._net.exported(), inputs, ["logit"], metadata)

    def _loss(self, batch: Examples) -> torch.Tensor:
        """The cross-entropy beyond the labels' own, so that a perfect net would have none."""
        labels = torch.from_numpy(batch.labels).to(self._device)
        loss = functional.binary_cross_entropy_with_logits(self._net(batch.inputs), labels)
        return loss - functional.binary_cross_entropy(labels, labels)
