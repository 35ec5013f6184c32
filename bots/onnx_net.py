"""Runs an ONNX file. Import this module late: numpy and onnxruntime take 150 ms to load."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from entrant.base.errors import InputError, quote
from entrant.base.files import read_start
from entrant.base.limits import MAX_NET_BYTES

_FLOAT_TYPES = {"tensor(float)": np.float32, "tensor(double)": np.float64}
_FLOAT_TYPES["tensor(float16)"] = np.float16

Shape = list[int | str | None]  # a name or None is a free dimension


class OnnxNet:
    """One session, on one thread and with no spinning, so that it never starves an opponent."""

    def __init__(self, path: str, data: bytes | None = None) -> None:
        """Given ``data``, the path only names it in messages."""
        self.path = path
        if data is None:
            read_start(
                path, 1
            )  # for a plain message; weights may lie beside it, so it loads by path
            if os.path.getsize(path) > MAX_NET_BYTES:
                raise InputError(f"{path}: larger than the limit of {MAX_NET_BYTES >> 20} MB")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.inter_op.allow_spinning", "0")
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(
                path if data is None else data, options, ["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise InputError(f"{path}: not a usable ONNX model: {one_line(error)}") from None
        inputs = self._session.get_inputs()
        if any(tensor.type not in _FLOAT_TYPES for tensor in inputs):
            found = ", ".join(tensor.type for tensor in inputs)
            raise InputError(f"{path}: expected floating-point inputs, found {found}")
        self._inputs = [(tensor.name, _FLOAT_TYPES[tensor.type]) for tensor in inputs]
        self.input_shapes: list[Shape] = [tensor.shape for tensor in inputs]
        self.output_shapes: list[Shape] = [tensor.shape for tensor in self._session.get_outputs()]
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def conventions(
        self, given: Mapping[str, str], choices: Mapping[str, Sequence[str]]
    ) -> dict[str, str]:
        """What shapes cannot tell: from ``given``, else the metadata, else the first choice."""
        settled = {}
        for key, allowed in choices.items():
            value = settled[key] = given.get(key, self.metadata.get(key, allowed[0])).lower()
            if value not in allowed:
                raise InputError(
                    f"{self.path}: {key} is {' or '.join(allowed)}, not {quote(value)}"
                )
        return settled

    def run(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        feed = {
            name: values.astype(dtype, copy=False)
            for (name, dtype), values in zip(self._inputs, inputs, strict=True)
        }
        return list(self._session.run(None, feed))


def one_line(error: Exception) -> str:
    return " ".join(str(error).split())[:300]
