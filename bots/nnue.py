"""Loads any game's NNUE (efficiently updatable neural network).

docs/design/nnue.md gives its tensors.
"""

from array import array
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from entrant.base.errors import InputError
from entrant.bots.model import Model, section, unpack_tensor
from entrant.engines.core.nnue import HIDDEN_UNITS, WIDTHS, Network, decode_base64

KIND = "nnue"

Layout = Mapping[str, tuple[str, tuple[int, ...]]]  # each tensor's type and shape


def layout(inputs: int, width: int, units: int = HIDDEN_UNITS) -> Layout:
    """Name the tensors, in the order that a Network takes them."""
    return {
        "rows": ("int16", (inputs, width)),  # the feature weights, which accumulators sum
        "biases": ("int16", (width // 2,)),
        "hidden_weights": ("int8", (units, width)),  # after SCReLU
        "hidden_biases": ("int32", (units,)),
        "output_weights": ("int16", (units,)),
        "output_bias": ("int32", (1,)),
    }


def unpacked(model: Model, layout_at: Callable[[int], Layout]) -> "list[array[Any]]":
    """Decode and check a model's tensors. ``layout_at`` takes the model's width."""
    width = model.get("width")
    if type(width) is not int or width not in WIDTHS:
        raise InputError(f'"width" must be a multiple of {WIDTHS.step}, up to {WIDTHS[-1]}')
    tensors = section(model, "tensors", forms := layout_at(width))
    return [unpack_tensor(tensors, name, *form, decode_base64) for name, form in forms.items()]


def network_from(tensors: "Sequence[array[Any]]", kernels: str | None) -> Network:
    """Make the network. A game may have tensors of its own after those of ``layout``."""
    features, biases, *layers = tensors
    return Network(features, biases, layers[0], layers[1], layers[2], layers[3], kernels)


def network_of(model: Model, inputs: int, kernels: str | None = None) -> Network:
    return network_from(unpacked(model, lambda width: layout(inputs, width)), kernels)
