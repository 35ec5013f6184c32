"""Quantises the ONNX form of an NNUE into its JSON form."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from entrant.base.errors import InputError
from entrant.bots.model import Model, new_model, pack_tensor
from entrant.bots.nnue import KIND, Layout
from entrant.bots.onnx_net import OnnxNet, graph_of, trying

# In score units, of which 200 are a logit. Rounding the int8 layer makes most of the difference.
MAX_MEAN_ERROR, MAX_ERROR = 8, 40


class Form(NamedTuple):
    """A game's net. Its two functions of scores give them for the same sample positions."""

    game: str
    layout: Callable[[int], Layout]  # by width
    scales: Mapping[str, int]
    integer_scores: Callable[[Model], Sequence[float]]
    exact_scores: Callable[[OnnxNet], Sequence[float]]
    kind: str = KIND


def from_onnx(net: OnnxNet, form: Form) -> Model:
    """Quantise its named weights, and check that the result agrees with it on the samples."""
    named = graph_of(net.path).graph.initializer
    from onnx.numpy_helper import to_array

    weights = {tensor.name: to_array(tensor) for tensor in named}
    origin = net.metadata.get("origin", f"converted from {os.path.basename(net.path)}")
    model = new_model(form.game, form.kind, origin, **_quantised(weights, form))
    errors = differences(model, net, form)
    if not (errors.mean() <= MAX_MEAN_ERROR and errors.max() <= MAX_ERROR):
        raise InputError(
            f"cannot convert it: its scores would differ from onnxruntime's by {errors.mean():.1f} "
            f"on average and by up to {errors.max():.0f}; the limits are {MAX_MEAN_ERROR} "
            f"and {MAX_ERROR}"
        )
    return model


def differences(model: Model, net: OnnxNet, form: Form) -> NDArray[np.float64]:
    scores = np.array(form.integer_scores(model), np.float64)
    with trying("it does not run"):
        return np.abs(scores - np.array(form.exact_scores(net), np.float64))


def _quantised(weights: Mapping[str, NDArray[Any]], form: Form) -> Model:
    if missing := [name for name in form.scales if name not in weights]:
        raise InputError(f"cannot convert it: it has no weights named {', '.join(missing)}")
    width, tensors = 2 * weights["biases"].size, {}
    for name, (dtype, shape) in form.layout(width).items():
        scale, most = form.scales[name], np.iinfo(dtype).max
        values = np.rint(weights[name].astype(float) * scale)
        if values.shape != shape:
            raise InputError(
                f"{name}: expected the shape {list(shape)}, found {list(values.shape)}"
            )
        if not (np.abs(values) <= most).all():
            raise InputError(f"{name}: a weight lies beyond {most / scale:.2f} from zero")
        tensors[name] = pack_tensor(values.astype(dtype).ravel().tolist(), dtype, shape)
    return {"width": width, "tensors": tensors}
