"""Collects the layers of a JSON net."""

import base64
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from entrant.base.errors import InputError
from entrant.base.limits import MAX_JSON_NET_WEIGHTS
from entrant.bots.model import Model

# A larger net gets 16-bit weights, which halves its file.
MAX_FLOAT_WEIGHTS = 250_000
INT16_STEPS = 32767

Array = NDArray[Any]


class Layer(NamedTuple):
    operation: str
    of: tuple[int, ...]
    spatial: bool  # whether it has a row of channels for each cell, or a single row
    channels: int
    weights: Array | None = None  # the last axis is the channels
    biases: Array | None = None


class NetBuilder:
    """Collects a net's layers, which are known by their numbers. The input planes are layer 0."""

    def __init__(self, planes: int, cells: int) -> None:
        self.cells = cells
        self.layers = [Layer("planes", (), True, planes)]

    def add(self, operation: str, *of: int, weights: Array | None = None) -> int:
        """Add a layer of any operation but those of ``weigh`` and ``scale``; return its number."""
        operands = [self.layers[number] for number in of]
        channels = operands[0].channels * (self.cells if operation == "flatten" else 1)
        channels += operands[1].channels if operation == "join" else 0
        spatial = any(each.spatial for each in operands)
        spatial &= operation not in ("flatten", "mean", "max")
        return self._append(Layer(operation, of, spatial, channels, weights))

    def flatten(self, number: int) -> int:
        return self.add("flatten", number) if self.layers[number].spatial else number

    def weigh(self, number: int, weights: Array, biases: Array) -> int:
        """Add a convolution, by ``[height, width, inputs, outputs]``, or else a dense layer."""
        spatial = weights.ndim == 4
        operation = "conv" if spatial else "dense"
        return self._append(Layer(operation, (number,), spatial, len(biases), weights, biases))

    def scale(self, number: int, factors: Array, shifts: Array) -> int:
        """Scale and shift each channel, as batch norm does, folding that into any weights."""
        layer = self.layers[number]
        if layer.weights is None or layer.biases is None:
            layer = Layer("scale", (number,), layer.spatial, layer.channels, factors, shifts)
            return self._append(layer)
        biases = layer.biases * factors + shifts
        return self._append(layer._replace(weights=layer.weights * factors, biases=biases))

    def _append(self, layer: Layer) -> int:
        self.layers.append(layer)
        return len(self.layers) - 1

    def fields(self, policy: int, value: int | None) -> Model:
        """Return the model's layers and tensors, without those that neither output needs."""
        needed = {0, policy, value or 0}
        for number in reversed(range(len(self.layers))):
            needed.update(self.layers[number].of if number in needed else ())
        renumbered = {old: new for new, old in enumerate(sorted(needed))}
        kept = [self.layers[number] for number in renumbered][1:]
        weights = sum(each.weights.size for each in kept if each.weights is not None)
        require_room(weights)
        layers: list[Model] = []
        tensors: Model = {}
        for number, layer in enumerate(kept, 1):
            entry: Model = {"operation": layer.operation, "of": [renumbered[n] for n in layer.of]}
            arrays = {"weights": layer.weights, "biases": layer.biases}
            if layer.weights is not None and layer.weights.ndim > 1:
                entry["channels"] = layer.channels
                if layer.spatial:
                    entry["kernel"] = list(layer.weights.shape[:2])
                if weights > MAX_FLOAT_WEIGHTS:
                    arrays["weights"], arrays["scales"] = _quantised(layer.weights)
            layers.append(entry)
            tensors |= {f"{k}_{number}": packed(v) for k, v in arrays.items() if v is not None}
        return {
            "layers": layers,
            "policy_layer": renumbered[policy],
            "value_layer": None if value is None else renumbered[value],
            "tensors": tensors,
        }


def require_room(weights: int) -> None:
    if weights > MAX_JSON_NET_WEIGHTS:
        raise InputError(f"the net has {weights:,} weights; the limit is {MAX_JSON_NET_WEIGHTS:,}")


def _quantised(weights: Array) -> tuple[Array, Array]:
    largest = np.abs(weights).reshape(-1, weights.shape[-1]).max(axis=0)
    scales = np.where(largest > 1e-30, largest / INT16_STEPS, 1).astype(np.float32)
    return np.rint(weights / scales).astype(np.int16), scales


def packed(values: Array) -> Model:
    """Pack a tensor as ``pack_tensor`` does, but quickly enough for millions of weights."""
    dtype, code = ("int16", "<i2") if values.dtype == np.int16 else ("float32", "<f4")
    data = base64.b64encode(values.astype(code).tobytes()).decode()
    return {"dtype": dtype, "shape": list(values.shape), "data": data}
