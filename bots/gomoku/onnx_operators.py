"""Adds the layers of a JSON net that each ONNX operator needs."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import onnx

from entrant.bots.gomoku.net_builder import Array
from entrant.bots.gomoku.net_views import UnsupportedError, View, ViewBuilder

FLOAT_TYPES = (onnx.TensorProto.FLOAT, onnx.TensorProto.DOUBLE, onnx.TensorProto.FLOAT16)

MAX_OUTCOMES = 8  # a softmax over no more numbers is a value head's, and is worked out
# A comparison is a ramp this steep, which is exact for whole numbers such as the planes hold.
STEEPNESS = 4096.0
MASKED = 1e4  # stands for any larger constant of a Where, such as the infinity that bars a move

Tensor = View | Array


class Call:
    """One operator, with its operands and attributes."""

    def __init__(self, net: ViewBuilder, node: onnx.NodeProto, operands: list[Any]) -> None:
        self.net, self.name, self.operands = net, node.op_type, operands
        self.attributes = {
            each.name: onnx.helper.get_attribute_value(each) for each in node.attribute
        }

    @property
    def view(self) -> View:
        if not isinstance(self.operands[0], View):
            raise UnsupportedError("with a constant as its first operand")
        return self.operands[0]

    def constant(self, index: int, default: Any = None) -> Any:
        found = self.operands[index] if index < len(self.operands) else None
        if isinstance(found, View):
            raise UnsupportedError("with weights that depend on the board")
        if isinstance(found, np.ndarray) and found.dtype == np.float16:
            return found.astype(np.float32)
        return default if found is None else found

    def per_channel(self, values: Array) -> Array:
        """Reshape values so that they broadcast along the second axis."""
        return np.reshape(values, (-1, *[1] * (self.view.places.ndim - 2)))


def _conv(call: Call) -> View:
    weights, get = call.constant(1), call.attributes.get
    if weights.ndim != 4 or set(get("strides", [1])) != {1}:
        raise UnsupportedError("with a stride" if weights.ndim == 4 else "but in two dimensions")
    outputs, inputs, height, width = weights.shape
    groups, (down, across) = get("group", 1), get("dilations", [1, 1])
    sides = [(height - 1) * down + 1, (width - 1) * across + 1]
    kernel = np.zeros((inputs * groups, *sides, outputs), np.float32)
    for group, members in enumerate(np.split(np.arange(outputs), groups)):
        block = kernel[group * inputs : (group + 1) * inputs, ::down, ::across]
        block[..., members] = weights[members].transpose(1, 2, 3, 0)
    less, more = [(side - 1) // 2 for side in sides], [side // 2 for side in sides]
    automatic = {b"SAME_UPPER": less + more, b"SAME_LOWER": more + less}
    pads = automatic.get(get("auto_pad", b""), get("pads", [0] * 4))
    result = call.net.convolve(call.view, kernel, pads)
    return call.net.affine(result, 1, call.per_channel(call.constant(2, 0)))


def _product(call: Call) -> View:
    view, matrix, get = call.view, call.constant(1), call.attributes.get
    if matrix.ndim != 2:
        raise UnsupportedError("with weights that are no matrix")
    view = View(view.layer, view.places.T) if get("transA") else view
    result = call.net.linear(view, matrix.T if get("transB") else matrix)
    return call.net.affine(result, get("alpha", 1), get("beta", 1) * call.constant(2, 0))


def _batch_norm(call: Call) -> View:
    if call.attributes.get("training_mode"):
        raise UnsupportedError("in training mode; call eval() before the export")
    scale, shift, mean, variance = (call.per_channel(call.constant(n)) for n in range(1, 5))
    factors = scale / np.sqrt(variance + call.attributes.get("epsilon", 1e-5))
    return call.net.affine(call.view, factors, shift - mean * factors)


def _sum(sign: int, call: Call) -> View:
    return _plus(call.net, call.operands[0], sign, call.operands[1])


def _plus(net: ViewBuilder, first: Any, sign: int, second: Any) -> View:
    """Add or subtract. One of the two may be a constant."""
    if not isinstance(second, View):
        return net.affine(first, 1, sign * np.asarray(second, np.float32))
    if not isinstance(first, View):
        return net.affine(second, sign, first)
    return net.combine("add", first, second) if sign > 0 else net.subtract(first, second)


def _multiply(call: Call) -> View:
    return _times(call.net, *call.operands)


def _times(net: ViewBuilder, *factors: Any) -> View:
    view, other = sorted(factors, key=lambda each: not isinstance(each, View))
    if isinstance(other, View):
        return net.combine("multiply", view, other)
    return net.affine(view, other, 0)


def _compare(signs: tuple[int, ...], negated: bool, call: Call) -> View:
    """Give 1 where the first operand less the second has one of these signs, and otherwise 0."""
    net, lead = call.net, _plus(call.net, call.operands[0], -1, call.operands[1])
    found, *others = (net.clip(net.affine(lead, sign * STEEPNESS, -1), 0, 1) for sign in signs)
    found = net.combine("add", found, others[0]) if others else found
    return net.affine(found, -1, 1) if negated else found


def _where(call: Call) -> View:
    net, chosen = call.net, call.view
    yes, no = (
        each if isinstance(each, View) else np.clip(each.astype(np.float32), -MASKED, MASKED)
        for each in call.operands[1:]
    )
    return net.combine("add", _times(net, chosen, yes), _times(net, net.affine(chosen, -1, 1), no))


def _leaky(call: Call) -> View:
    return call.net.leaky(call.view, call.constant(1, call.attributes.get("alpha", 0.01)))


def _elu(call: Call) -> View:
    usual_alpha, usual_gamma = (1.6732632, 1.050701) if call.name == "Selu" else (1, 1)
    alpha, result = call.attributes.get("alpha", usual_alpha), call.net.apply("elu", call.view)
    result = result if alpha == 1 else call.net.leaky(result, alpha)
    gamma = call.attributes.get("gamma", usual_gamma)
    return result if gamma == 1 else call.net.affine(result, gamma, 0)


def _clip(call: Call) -> View:
    get = call.attributes.get
    return call.net.clip(call.view, call.constant(1, get("min")), call.constant(2, get("max")))


def _hard_sigmoid(call: Call) -> View:
    get, usual = call.attributes.get, 1 / 6 if call.name == "HardSwish" else 0.2
    gate = call.net.clip(call.net.affine(call.view, get("alpha", usual), get("beta", 0.5)), 0, 1)
    return call.net.combine("multiply", call.view, gate) if call.name == "HardSwish" else gate


def _gelu(call: Call) -> View:
    net, view = call.net, call.view
    if call.attributes.get("approximate") == b"tanh":
        cubic = _times(net, view, net.affine(_times(net, view, view), 0.044715, 1))
        curve = net.apply("tanh", net.affine(cubic, math.sqrt(2 / math.pi), 0))
    else:
        curve = net.apply("erf", net.affine(view, math.sqrt(0.5), 0))
    return _times(net, view, net.affine(curve, 0.5, 0.5))


def _mish(call: Call) -> View:
    gate = call.net.apply("tanh", call.net.apply("softplus", call.view))
    return call.net.combine("multiply", call.view, gate)


def _concat(call: Call) -> View:
    axis, like = call.attributes["axis"], next(v for v in call.operands if isinstance(v, View))
    views: list[View] = []
    for each in call.operands:
        if isinstance(each, View):
            views.append(each)
            continue
        ground = View(like.layer, like.places.take([0], axis))  # for each plane of a constant
        views += [call.net.affine(ground, 0, p) for p in np.split(each, each.shape[axis], axis)]
    return call.net.concatenate(views, axis)


def _reduce(operation: str, call: Call) -> View:
    shape, get = call.view.places.shape, call.attributes.get
    axes = tuple(call.constant(1, get("axes", range(len(shape)))))
    if call.name.endswith("Pool"):
        if tuple(get("kernel_shape", shape[2:])) != shape[2:] or any(get("pads", [])):
            raise UnsupportedError("other than over the whole board")
        axes = tuple(range(2, len(shape)))
    keep = bool(get("keepdims", 1))
    if operation == "mean" and len(axes) == 1 and not call.net.spans_cells(call.view, axes[0]):
        count = shape[axes[0]]
        shares = np.full((count, 1), 1 if call.name == "ReduceSum" else 1 / count)
        total = call.net.linear(
            View(call.view.layer, np.moveaxis(call.view.places, *axes, -1)), shares
        )
        places = np.moveaxis(total.places, -1, *axes) if keep else total.places[..., 0]
        return View(total.layer, places)
    result = call.net.pool(operation, call.view, axes, keep)
    return call.net.affine(result, call.net.cells, 0) if call.name == "ReduceSum" else result


def _softmax(call: Call) -> View:
    """Convert a softmax. A policy keeps its logits, since the search applies the softmax itself."""
    if 1 < call.view.places.size <= MAX_OUTCOMES:
        logarithm = call.name == "LogSoftmax"
        result = call.net.softmax(call.view, call.attributes.get("axis", -1), logarithm)
        return result._replace(never_positive=logarithm)
    return call.view._replace(after=call.name)


def _undo(before: str, after: str, call: Call) -> View:
    if call.name == "Exp" and call.view.never_positive:  # for x <= 0, e^x is elu(x) + 1
        return call.net.affine(call.net.apply("elu", call.view), 1, 1)
    if call.view.after != before:
        raise UnsupportedError(f"except after {before}")
    return call.view._replace(after=after)


def _cast(call: Call) -> View:
    if call.attributes["to"] == onnx.TensorProto.BOOL:
        call.operands = [call.view, 0]
        return _compare((1, -1), False, call)
    if call.attributes["to"] not in FLOAT_TYPES:
        raise UnsupportedError("to a type that is not floating-point")
    return call.view


def _quantise(call: Call) -> View:
    """Convert a quantising step without its rounding.

    Its clipping stays: it may serve as a ReLU.
    """
    zero = call.constant(2, np.zeros((), np.uint8))
    if zero.dtype.kind not in "iu" or zero.size != 1:
        raise UnsupportedError("other than to whole numbers on one scale")
    scaled = call.net.affine(call.view, 1 / call.constant(1).item(), zero.item())
    return call.net.clip(scaled, np.iinfo(zero.dtype).min, np.iinfo(zero.dtype).max)


def _dequantise(call: Call) -> View:
    scale = call.constant(1).item()
    return call.net.affine(call.view, scale, -scale * np.asarray(call.constant(2, 0)).item())


def _on_integers(operator: Callable[[Call], View], call: Call) -> View:
    weights, zero = call.constant(1).astype(np.float32), np.asarray(call.constant(3, 0))
    zero = zero.reshape(-1, 1, 1, 1) if weights.ndim == 4 else zero
    view = call.net.affine(call.view, 1, -np.asarray(call.constant(2, 0), np.float32))
    call.operands = [view, weights - zero]
    return operator(call)


def _activation(call: Call) -> View:
    return call.net.apply(call.name.lower(), call.view)


OPERATORS: dict[str, Callable[[Call], View]] = {
    "Conv": _conv,
    "Gemm": _product,
    "MatMul": _product,
    "BatchNormalization": _batch_norm,
    "Add": partial(_sum, 1),
    "Sub": partial(_sum, -1),
    "Mul": _multiply,
    "Div": lambda call: call.net.affine(call.view, 1 / call.constant(1), 0),
    "Neg": lambda call: call.net.affine(call.view, -1, 0),
    "Greater": partial(_compare, (1,), False),
    "Less": partial(_compare, (-1,), False),
    "LessOrEqual": partial(_compare, (1,), True),
    "GreaterOrEqual": partial(_compare, (-1,), True),
    "Equal": partial(_compare, (1, -1), True),
    "Not": lambda call: call.net.affine(call.view, -1, 1),
    "And": _multiply,
    "Or": lambda call: call.net.clip(_sum(1, call), None, 1),
    "Where": _where,
    "Concat": _concat,
    **dict.fromkeys(["Relu", "Tanh", "Sigmoid", "Erf", "Softplus"], _activation),
    "LeakyRelu": _leaky,
    "PRelu": _leaky,
    "Elu": _elu,
    "Selu": _elu,
    "Clip": _clip,
    "HardSigmoid": _hard_sigmoid,
    "HardSwish": _hard_sigmoid,
    "Gelu": _gelu,
    "Mish": _mish,
    **dict.fromkeys(
        ["GlobalAveragePool", "AveragePool", "ReduceMean", "ReduceSum"], partial(_reduce, "mean")
    ),
    **dict.fromkeys(["GlobalMaxPool", "MaxPool", "ReduceMax"], partial(_reduce, "max")),
    "Softmax": _softmax,
    "LogSoftmax": _softmax,
    "Exp": partial(_undo, "LogSoftmax", "Softmax"),
    "Log": partial(_undo, "Softmax", "LogSoftmax"),
    "Cast": _cast,
    "QuantizeLinear": _quantise,
    "DequantizeLinear": _dequantise,
    "DynamicQuantizeLinear": lambda call: call.view,  # with the scale 1, and no rounding
    "ConvInteger": partial(_on_integers, _conv),
    "MatMulInteger": partial(_on_integers, _product),
    **dict.fromkeys(["Identity", "Dropout"], lambda call: call.view),
}
