"""Defines Gomoku's networks in PyTorch, and writes them as files that the engine plays."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from entrant.bots.gomoku.convert import from_onnx
from entrant.bots.gomoku.net_builder import packed, require_room
from entrant.bots.gomoku.probe import random_position
from entrant.bots.model import Model, new_model, save_model
from entrant.engines.gomoku.planes import Planes
from entrant.training.gomoku.examples import encode
from entrant.training.networks.export import export_onnx

PRIOR_SHARPNESS = 10  # Q-values lie within 2 of each other, so their own softmax is nearly flat
MEAN_GAIN = 8  # most cells are far from any stone, which makes a mean small beside a maximum
CHECKED_POSITIONS = 8


class DenseNet(nn.Module):
    """Maps three flat planes to a Q-value for each cell, and those to probabilities."""

    planes: Sequence[str] = ("mover", "waiter", "empty")

    def __init__(self, side: int, hidden: Sequence[int]) -> None:
        super().__init__()
        self.side, self.widths = side, [*hidden, side * side]
        layers: list[nn.Module] = []
        for inputs, outputs in pairwise([3 * side * side, *self.widths]):
            layers += [nn.Linear(inputs, outputs), nn.ReLU()]
        self.q_values = nn.Sequential(*layers[:-1])

    def forward(self, planes: Tensor) -> Tensor:
        return torch.softmax(PRIOR_SHARPNESS * self.q_values(planes), dim=1)

    def snapshot(self) -> Model:
        """Return the same net in JSON, quickly enough for every round of games."""
        tensors = {}
        layers = [layer for layer in self.q_values if isinstance(layer, nn.Linear)]
        for number, layer in enumerate(layers, 1):
            factor = PRIOR_SHARPNESS if number == len(self.widths) else 1
            for name, tensor in (("weights", layer.weight.T), ("biases", layer.bias)):
                tensors[f"{name}_{number}"] = packed(factor * tensor.numpy(force=True))
        return new_model("gomoku", "dense", "", view="mover", layers=self.widths, tensors=tensors)


class Block(nn.Module):
    """Adds two convolutions to a skip connection. It starts as the identity, so needs no norm."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.first = nn.Conv2d(channels, channels, 3, padding=1)
        self.second = nn.Conv2d(channels, channels, 3, padding=1)
        nn.init.kaiming_normal_(self.first.weight)
        nn.init.zeros_(self.second.weight)

    def forward(self, features: Tensor) -> Tensor:
        return torch.relu(features + self.second(torch.relu(self.first(features))))


class ResidualNet(nn.Module):
    """Gives logits and a value. The value pools over the cells, so that any board fits."""

    def __init__(self, side: int, planes: Sequence[str], blocks: int, channels: int) -> None:
        super().__init__()
        self.side, self.planes = side, planes
        stem = nn.Conv2d(len(planes), channels, 3, padding=1)
        nn.init.kaiming_normal_(stem.weight)
        self.trunk = nn.Sequential(stem, nn.ReLU(), *(Block(channels) for _ in range(blocks)))
        self.policy = nn.Conv2d(channels, 1, 1)
        self.worth = nn.Sequential(nn.Conv2d(channels, channels, 1), nn.ReLU())
        self.value = nn.Sequential(
            nn.Linear(2 * channels, 2 * channels), nn.ReLU(), nn.Linear(2 * channels, 1)
        )

    def logits(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits of the moves, and of the mover's chance of winning."""
        features = self.trunk(planes)
        worth = self.worth(features)
        pooled = torch.cat([MEAN_GAIN * worth.mean((2, 3)), worth.amax((2, 3))], dim=1)
        return self.policy(features).flatten(1), self.value(pooled)

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        policy, chance = self.logits(planes)
        return policy, torch.tanh(chance / 2)


def require_playable(make: Callable[[], nn.Module]) -> None:
    """Refuse a net too large for the engine, before any memory goes to it."""
    with torch.device("meta"):
        require_room(sum(each.numel() for each in make().parameters()))


def publish(net: DenseNet | ResidualNet, stem: Path, origin: str) -> Model:
    """Write the net as ONNX and as JSON, checking each conversion on a few positions."""
    random, size = Random(0), (net.side, net.side)
    boards = [random_position(size, 3 * n, random) for n in range(CHECKED_POSITIONS)]
    inputs = np.stack([encode(Planes(net.planes), board) for board in boards]).astype(np.float32)
    inputs = np.ascontiguousarray(inputs.transpose(0, 3, 1, 2))
    metadata = {"game": "gomoku", "origin": origin, "view": "mover"}
    metadata["planes"] = ",".join(net.planes)
    path = stem.with_suffix(".onnx")
    if isinstance(net, DenseNet):
        export_onnx(path, net, {"planes": inputs.reshape(len(boards), -1)}, ["policy"], metadata)
    else:
        free = {"planes": {2: "height", 3: "width"}, "policy": {1: "cells"}}
        metadata["output"] = "logits"
        export_onnx(path, net, {"planes": inputs}, ["policy", "value"], metadata, free)
    model = from_onnx(str(path), {})
    save_model(stem.with_suffix(".json"), model)
    return model
