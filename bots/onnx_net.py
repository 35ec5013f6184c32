"""Runs an ONNX file. Import this module late: numpy and onnxruntime take 150 ms to load."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from entrant.base import formats
from entrant.base.errors import InputError, WrongGameError, naming, quote
from entrant.base.files import FilePath, read_start, write_atomically
from entrant.base.limits import MAX_NET_BYTES
from entrant.bots.model import FORMAT

if TYPE_CHECKING:
    import onnx

try:
    import onnxruntime
except ImportError as error:  # it has no wheel for some systems, where entrant installs without it
    raise InputError(
        f"an ONNX model needs onnxruntime ({error}); run pip install onnxruntime, with an older "
        "Python if it has no wheel for this one; JSON models and the built-in bots need none"
    ) from None

_FLOAT_TYPES = {"tensor(float)": np.float32, "tensor(double)": np.float64}
_FLOAT_TYPES["tensor(float16)"] = np.float16
_WHOLE_TYPES = ("bool", "uint8", "int8", "uint16", "int16", "int32", "int64")
_TYPES: dict[str, Any] = _FLOAT_TYPES | {f"tensor({n})": np.dtype(n) for n in _WHOLE_TYPES}
_TOO_NEW = {
    "opset": re.compile(r"Opset (\d+) is under development.* till opset (\d+)"),
    "IR version": re.compile(r"IR version: (\d+), max supported IR version: (\d+)"),
}
_MAX_ERROR_CHARS = 600

Shape = list[int | str | None]  # a name or None is a free dimension


class OnnxNet:
    """Runs an ONNX net on one thread and with no spinning, so that it never starves an opponent."""

    def __init__(self, path: str, data: bytes | None = None, *, game: str | None = None) -> None:
        """Load a net from ``data`` if that is given, or else from ``path``.

        A net whose metadata names another game than ``game`` is refused.
        """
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
            raise InputError(f"{path}: not a usable ONNX model: {_refusal(error)}") from None
        inputs = self._session.get_inputs()
        if any(tensor.type not in _TYPES for tensor in inputs):
            found = ", ".join(tensor.type for tensor in inputs)
            raise InputError(f"{path}: expected inputs of numbers, found {found}")
        self._inputs = [(tensor.name, np.dtype(_TYPES[tensor.type])) for tensor in inputs]
        self.input_names: list[str] = [tensor.name for tensor in inputs]
        self.input_shapes: list[Shape] = [tensor.shape for tensor in inputs]
        self.output_shapes: list[Shape] = [tensor.shape for tensor in self._session.get_outputs()]
        self.output_names: list[str] = [tensor.name for tensor in self._session.get_outputs()]
        self.batch = _fixed_batch(self.input_shapes)  # or 0, if it takes single positions
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        self._check_header(game)

    def _check_header(self, game: str | None) -> None:
        """Refuse metadata of another game, or of a version that we cannot read.

        ``version`` is a common key, so it counts only beside our own ``format``.
        """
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
        """Settle what shapes cannot tell, by ``given``, the metadata, or the first choice."""
        settled = {}
        for key, allowed in choices.items():
            value = settled[key] = given.get(key, self.metadata.get(key, allowed[0])).lower()
            if value not in allowed:
                raise InputError(
                    f"{self.path}: {key} is {' or '.join(allowed)}, not {quote(value)}"
                )
        return settled

    def require_holding(self, number: float) -> None:
        """Raise InputError if an input is of a type that cannot hold this number."""
        for _, dtype in self._inputs:
            self._cast(np.array([number]), dtype)

    def run(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        """Run the net. Fewer rows than its fixed batch are repeated, and the copies left out."""
        rows = len(inputs[0])
        if rows < self.batch:
            outputs = self.run(*(np.resize(each, (self.batch, *each.shape[1:])) for each in inputs))
            return [
                each[: len(each) * rows // self.batch] if each.ndim else each for each in outputs
            ]
        feed = {
            name: self._cast(values, dtype)
            for (name, dtype), values in zip(self._inputs, inputs, strict=True)
        }
        return list(self._session.run(None, feed))

    def _cast(self, values: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
        cast = values.astype(dtype, copy=False)
        if dtype.kind != "f" and not np.array_equal(cast, values):
            lost = values[cast != values].flat[0]
            raise InputError(
                f"{self.path}: its input is {dtype}, which cannot hold a number such as {lost:g}; "
                "export it with a floating-point input"
            )
        return cast


def _fixed_batch(shapes: Sequence[Shape]) -> int:
    firsts = {shape[0] if len(shape) > 1 else None for shape in shapes}
    first = firsts.pop() if len(firsts) == 1 else None
    return first if isinstance(first, int) and first > 1 else 0


def _refusal(error: Exception) -> str:
    """Say why onnxruntime does not load a file."""
    for what, pattern in _TOO_NEW.items():
        if found := pattern.search(" ".join(str(error).split())):
            return (
                f"it has {what} {found[1]}, but onnxruntime {onnxruntime.__version__} takes at "
                f"most {found[2]}; export it again with an older {what} (in PyTorch, with "
                "opset_version=17), or run pip install --upgrade onnxruntime"
            )
    return one_line(error)


def probes(shape: Sequence[int]) -> list[NDArray[np.float32]]:
    """Make two test inputs for a net. Each place is 0 in one of them, and 0.5 in the other.

    The zeros expose an infinite weight, which gives NaN. No input is all zeros, so a net that
    divides by a sum of its inputs still passes.
    """
    odd = (np.indices(shape).sum(axis=0) % 2).astype(np.float32)
    return [odd / 2, (1 - odd) / 2]


@contextmanager
def trying(fault: str) -> Iterator[None]:
    """Turn an error of onnxruntime in a net's first runs into an InputError after ``fault``."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise InputError(f"{fault}: {one_line(error)}") from None


def not_finite(path: str) -> InputError:
    return InputError(f"{path}: the net gave a number that is not finite; are its weights sound?")


def graph_of(path: str) -> "onnx.ModelProto":
    """Load an ONNX file's graph for conversion, which alone needs the package onnx."""
    try:
        import onnx
    except ImportError:
        raise InputError("converting an ONNX net needs onnx: pip install onnx") from None
    try:
        return onnx.load(path, format="protobuf")
    except Exception as error:  # protobuf's and onnx's errors share no narrower base
        raise InputError(f"onnx cannot read it: {type(error).__name__}") from None


def save_with_metadata(path: str, out: FilePath, metadata: Mapping[str, str]) -> None:
    """Write a copy of a net that holds these keys too."""
    model = graph_of(path)
    kept = [each for each in model.metadata_props if each.key not in metadata]
    pairs = [*((each.key, each.value) for each in kept), *metadata.items()]
    del model.metadata_props[:]
    for key, value in pairs:
        model.metadata_props.add(key=key, value=value)
    write_atomically(out, model.SerializeToString())


def one_line(error: Exception) -> str:
    """Shorten an error of onnxruntime's, which gives its reason last."""
    text, half = " ".join(str(error).split()), _MAX_ERROR_CHARS // 2
    return text if len(text) <= _MAX_ERROR_CHARS else f"{text[:half]} ... {text[-half:]}"
