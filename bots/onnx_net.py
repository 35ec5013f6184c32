"""Runs an ONNX file. Import this module late: numpy and onnxruntime take 150 ms to load."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from entrant.base import formats
from entrant.base.errors import InputError, WrongGameError, naming, quote
from entrant.base.files import read_start
from entrant.base.limits import MAX_NET_BYTES
from entrant.bots.model import FORMAT

if TYPE_CHECKING:
    import onnx

_FLOAT_TYPES = {"tensor(float)": np.float32, "tensor(double)": np.float64}
_FLOAT_TYPES["tensor(float16)"] = np.float16

Shape = list[int | str | None]  # a name or None is a free dimension


class OnnxNet:
    """One session, on one thread and with no spinning, so that it never starves an opponent."""

    def __init__(self, path: str, data: bytes | None = None, *, game: str | None = None) -> None:
        """Given ``data``, the path only names it in messages. Metadata must not deny ``game``."""
        self.path = path
        if data is None:
            read_start(path, 1)  # for a plain message. It loads by path: weights may lie beside it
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
        self._check_header(game)

    def _check_header(self, game: str | None) -> None:
        """``version`` is a common key, so it is ours only beside our ``format``."""
        if self.metadata.get("format") == FORMAT:
            with naming(self.path):
                formats.MODEL.require(self.metadata.get("version"))
        named = self.metadata.get("game")
        if game and named and not named.strip().lower().startswith(game):
            raise WrongGameError(
                f"{self.path}: expected a model for {game}, found one for {quote(named)}"
            )

    def shapes(self) -> dict[str, object]:
        """Return the shapes of its inputs and outputs, as ``entrant model info`` shows them."""
        return {"inputs": self.input_shapes, "outputs": self.output_shapes}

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


def probes(shape: Sequence[int]) -> list[NDArray[np.float32]]:
    """Two inputs with which to try a net. Each place is 0 in one of them, and 0.5 in the other.

    An infinite weight gives NaN at a 0, and a net that divides by a sum of inputs is not at fault.
    """
    odd = (np.indices(shape).sum(axis=0) % 2).astype(np.float32)
    return [odd / 2, (1 - odd) / 2]


@contextmanager
def trying(fault: str) -> Iterator[None]:
    """Around a net's first runs, which also warm it. An error of onnxruntime follows ``fault``."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise InputError(f"{fault}: {one_line(error)}") from None


def not_finite(path: str) -> InputError:
    return InputError(f"{path}: the net gave a number that is not finite; are its weights sound?")


def graph_of(path: str) -> "onnx.ModelProto":
    """For converting it. Only that needs the package onnx."""
    try:
        import onnx
    except ImportError:
        raise InputError("converting an ONNX net needs onnx: pip install onnx") from None
    try:
        return onnx.load(path, format="protobuf")
    except Exception as error:  # protobuf's and onnx's errors share no narrower base
        raise InputError(f"onnx cannot read it: {type(error).__name__}") from None


def one_line(error: Exception) -> str:
    return " ".join(str(error).split())[:300]
