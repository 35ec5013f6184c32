"""Exports a trained network as an ONNX file, and checks that the two agree."""

import copy
import io
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray

from entrant.base import formats
from entrant.base.errors import CheckFailedError
from entrant.base.files import FilePath, write_atomically
from entrant.bots.model import FORMAT
from entrant.bots.onnx_net import OnnxNet

OPSET = 17
TOLERANCE = 1e-3  # of an output's largest value, or of 1


def export_onnx(
    path: FilePath,
    net: torch.nn.Module,
    inputs: Mapping[str, NDArray[np.float32]],
    outputs: Sequence[str],
    metadata: Mapping[str, str],
    free_axes: Mapping[str, Mapping[int, str]] | None = None,
) -> float:
    """Write the file if onnxruntime gives what the net gives; return the largest difference.

    ``inputs`` names the net's inputs in order, each with a batch of real examples. The graph is
    traced on the first example alone and checked on all. The batch axis is free, and so are
    ``free_axes``, by tensor name. ``metadata`` should name the ``game`` and the ``origin``.
    """
    net = copy.deepcopy(net).cpu().eval()
    tensors = [torch.tensor(values) for values in inputs.values()]
    axes = {name: {0: "batch", **(free_axes or {}).get(name, {})} for name in [*inputs, *outputs]}
    traced = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about tracing, whose result is checked below
        torch.onnx.export(
            net,
            tuple(tensor[:1] for tensor in tensors),
            traced,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=axes,
            opset_version=OPSET,
            dynamo=False,  # the other exporter needs onnxscript, and many seconds
        )
    model = onnx.load_from_string(traced.getvalue())
    header = {"format": FORMAT, "version": str(formats.MODEL.version)}
    onnx.helper.set_model_props(model, {**header, **metadata})
    data = model.SerializeToString()
    with torch.no_grad():
        result = net(*tensors)
    expected = [each.numpy() for each in (result if isinstance(result, tuple | list) else [result])]
    exported = OnnxNet(str(path), data)  # which lacks any input that the net leaves unused
    found = exported.run(*(inputs[name] for name in exported.input_names))
    pairs = zip(outputs, expected, found, strict=True)
    difference = max(_difference(f"{path}: not written: {name}", *pair) for name, *pair in pairs)
    write_atomically(path, data)
    return difference


def _difference(place: str, expected: NDArray[Any], found: NDArray[Any]) -> float:
    if not np.isfinite(expected).all():
        raise CheckFailedError(f"{place} is not finite; train with a lower learning rate")
    if found.shape != expected.shape:
        raise CheckFailedError(f"{place} has the shape {found.shape}, not {expected.shape}")
    difference = float(np.abs(found - expected).max())
    if not difference <= TOLERANCE * max(1.0, float(np.abs(expected).max())):
        raise CheckFailedError(f"{place} differs from the trained network's by {difference:.3g}")
    return difference
