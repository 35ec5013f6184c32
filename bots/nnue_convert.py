"""Quantises the ONNX form of an ``nnue`` net into its JSON form."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entrant.base.errors import InputError
from entrant.bots.model import Model, new_model, pack_tensor
from entrant.bots.nnue import KIND, layout, network_of
from entrant.bots.onnx_net import OnnxNet, one_line
from entrant.engines.core.nnue import LOGIT, SCALES

# In score units, of which 200 are a logit. Rounding the int8 layer makes most of the difference.
MOST_MEAN_ERROR, MOST_ERROR = 8, 40

Inputs = Sequence[Sequence[Sequence[int]]] | NDArray[Any]  # by position, side and place


def from_onnx(net: OnnxNet, game: str, inputs: int, samples: Inputs) -> Model:
    """Its weights are known by their names. The result must agree with it on ``samples``."""
    try:
        import onnx
    except ImportError:
        raise InputError("converting an ONNX net needs onnx: pip install onnx") from None
    named = onnx.load(net.path, format="protobuf").graph.initializer
    weights = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in named}
    origin = net.metadata.get("origin", f"converted from {os.path.basename(net.path)}")
    model = new_model(game, KIND, origin, **_quantised(weights, inputs))
    errors = differences(model, net, inputs, samples)
    if not (errors.mean() <= MOST_MEAN_ERROR and errors.max() <= MOST_ERROR):
        raise InputError(
            f"cannot convert it: its scores would differ from onnxruntime's by {errors.mean():.1f} "
            f"on average and by up to {errors.max():.0f}; the limits are {MOST_MEAN_ERROR} "
            f"and {MOST_ERROR}"
        )
    return model


def differences(model: Model, net: OnnxNet, inputs: int, samples: Inputs) -> NDArray[np.float64]:
    network, given = network_of(model, inputs), np.asarray(samples)
    try:
        exact = [net.run(position[None])[0].item() * LOGIT for position in given]
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise InputError(f"it does not run: {one_line(error)}") from None
    return np.abs(np.subtract([network.score(*position) for position in given.tolist()], exact))


def _quantised(weights: Mapping[str, NDArray[Any]], inputs: int) -> Model:
    if missing := [name for name in SCALES if name not in weights]:
        raise InputError(f"cannot convert it: it has no weights named {', '.join(missing)}")
    width, tensors = 2 * weights["biases"].size, {}
    for name, (dtype, shape) in layout(inputs, width).items():
        values, most = np.rint(weights[name].astype(float) * SCALES[name]), np.iinfo(dtype).max
        if values.shape != shape:
            raise InputError(
                f"{name}: expected the shape {list(shape)}, found {list(values.shape)}"
            )
        if not (np.abs(values) <= most).all():
            raise InputError(f"{name}: a weight lies beyond {most / SCALES[name]:.2f} from zero")
        tensors[name] = pack_tensor(values.astype(dtype).ravel().tolist(), dtype, shape)
    return {"width": width, "tensors": tensors}
