"""Turns a JSON model into a compiled policy-value net.

docs/reference/gomoku-models.md gives the format.
"""

import math
from array import array
from collections.abc import Mapping
from typing import Any

from entrant.base.errors import InputError, quote, reading
from entrant.base.unread import warn_of_unknown
from entrant.bots.gomoku.conventions import ONNX_OPTIONS, convention, name_planes, planes_asked
from entrant.bots.model import Model, section, unpack_tensor
from entrant.engines.gomoku.board import SIZES
from entrant.engines.gomoku.network import OPERATIONS, Network
from entrant.engines.gomoku.notation import Point
from entrant.engines.gomoku.planes import Planes
from entrant.engines.gomoku.policy_value import NetworkPolicyValue

MAX_DENSE_LAYERS = 8
_TENSORS = ("weights", "biases", "scales")
_TENSORS_OF = {"conv": _TENSORS, "dense": _TENSORS, "scale": _TENSORS[:2], "leaky": _TENSORS[:1]}
_KEYS_OF = {"conv": ("channels", "kernel"), "dense": ("channels",)}


def policy_value_net(
    model: Model, options: Mapping[str, str] = {}, *, portable: bool = False
) -> NetworkPolicyValue:
    """Load a model of the kind ``network`` or ``dense``. ``options`` overrule its conventions."""
    if given := [key for key in ONNX_OPTIONS if key in options]:
        raise InputError(f"the option {given[0]} is for an ONNX net; convert that with it")
    if model["kind"] == "dense":
        return _dense_net(model, options, portable)
    network = Network(_planes(model, options), _size(model), portable)
    layers = model.get("layers")
    if not (isinstance(layers, list) and all(isinstance(layer, dict) for layer in layers)):
        raise InputError('"layers" must be a list of JSON objects')
    tensors = _tensors(model, len(layers))
    for number, layer in enumerate(layers, 1):
        with reading(f"layer {number}"):
            _append(network, layer, tensors, number)
    with reading("policy_layer and value_layer"):
        value = model.get("value_layer")
        if value is not None and convention("value", options, model) == "waiter":
            network.append("scale", [value], weights=array("f", [-1]), biases=array("f", [0]))
            value = len(layers) + 1
        return NetworkPolicyValue(
            network,
            model["policy_layer"],
            value,
            convention("output", options, model) == "probabilities" and not model.get("softmax"),
            convention("value", options, model) == "black",
        )


def warn_of_unused(path: str, model: Model) -> None:
    """Warn of the keys and tensors that no layer reads, in a model that makes a net."""
    used = set()
    for number, layer in enumerate(model["layers"], 1):
        if model["kind"] == "dense":
            used |= {f"weights_{number}", f"biases_{number}"}
            continue
        keys = ("operation", "of", *_KEYS_OF.get(_operation(layer), ()))
        warn_of_unknown(f"{path}: layer {number}", layer, keys)
        used |= {f"{name}_{number}" for name in _TENSORS_OF.get(_operation(layer), ())}
    warn_of_unknown(path, model["tensors"], used, "tensor")


def _operation(layer: Model) -> str:
    return str(layer["operation"]).strip().lower()


def _planes(model: Model, options: Mapping[str, str]) -> Planes:
    names = model.get("planes")
    if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
        raise InputError('"planes" must be a list of names')
    view = convention("view", options, model)
    if planes_asked(options, " ".join(names)):
        return name_planes(options.get("planes"), view, len(names))
    return Planes(name.strip().lower() for name in names)


def _size(model: Model) -> Point | None:
    match model.get("size"):
        case None:
            return None
        case [int(width), int(height)] if width in SIZES and height in SIZES:
            return width, height
    raise InputError(f'"size" is null, or a width and a height from {SIZES[0]} to {SIZES[-1]}')


def _tensors(model: Model, layers: int) -> Model:
    names = [f"{name}_{number}" for number in range(1, layers + 1) for name in _TENSORS]
    return section(model, "tensors", names)


def _floats(tensors: Model, name: str, shape: list[int]) -> "array[float]":
    values = unpack_tensor(tensors, name, "float32", shape)
    if not math.isfinite(sum(values)):
        raise InputError(f"tensor {name} holds a number that is not finite")
    return values


def _append(network: Network, layer: Model, tensors: Model, number: int) -> None:
    operation, operands = _operation(layer), layer["of"]
    if operation not in OPERATIONS:
        raise InputError(f"the operation {quote(operation)} is not one of {', '.join(OPERATIONS)}")
    _, inputs = network.shape(operands[0])
    kernel = list(layer["kernel"]) if operation == "conv" else []
    weights, biases, scales = (f"{name}_{number}" for name in _TENSORS)
    shape = [*kernel, inputs, layer["channels"]] if operation in ("conv", "dense") else [inputs]
    found: dict[str, array[Any]] = {}
    if operation in ("conv", "dense", "scale"):
        found["biases"] = _floats(tensors, biases, shape[-1:])
    if operation in ("conv", "dense") and scales in tensors:
        found["weights"] = unpack_tensor(tensors, weights, "int16", shape)
        found["scales"] = _floats(tensors, scales, shape[-1:])
    elif operation in ("conv", "dense", "scale", "leaky"):
        found["weights"] = _floats(tensors, weights, shape)
    network.append(operation, operands, kernel or (1, 1), **found)


def _dense_net(model: Model, options: Mapping[str, str], portable: bool) -> NetworkPolicyValue:
    widths = model.get("layers")
    if not (
        isinstance(widths, list)
        and 0 < len(widths) <= MAX_DENSE_LAYERS
        and all(type(width) is int and width > 0 for width in widths)
    ):
        raise InputError(f'"layers" must list the widths of 1 to {MAX_DENSE_LAYERS} layers')
    cells, side = widths[-1], math.isqrt(widths[-1])
    if side not in SIZES or side * side != cells:
        raise InputError(f"expected a last layer as wide as a square board, found {cells}")
    planes = name_planes(options.get("planes"), convention("view", options, model), 3)
    network, tensors = Network(planes, (side, side), portable), _tensors(model, len(widths))
    for number, (inputs, outputs) in enumerate(zip([3 * cells, *widths], widths, strict=False), 1):
        weights = _floats(tensors, f"weights_{number}", [inputs, outputs])
        biases = _floats(tensors, f"biases_{number}", [outputs])
        if number == 1:
            weights = _by_cell(weights, cells, outputs)
        network.append("flatten" if number == 1 else "relu", [2 * number - 2])
        network.append("dense", [2 * number - 1], weights=weights, biases=biases)
    return NetworkPolicyValue(network, 2 * len(widths), None, False, False)


def _by_cell(weights: "array[float]", cells: int, width: int) -> "array[float]":
    """Reorder a dense layer's rows from plane by plane to cell by cell, as ``flatten`` has them."""
    reordered = array("f")
    for cell in range(cells):
        for row in range(cell, 3 * cells, cells):
            reordered += weights[row * width : (row + 1) * width]
    return reordered
