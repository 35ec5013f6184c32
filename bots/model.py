"""The JSON model format that all games share."""

import binascii
import json
import math
import os
import sys
from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import permutations
from typing import Any

from entrant.base import formats
from entrant.base.errors import InputError, WrongGameError, quote
from entrant.base.files import FilePath, json_fault, read_start, write_atomically
from entrant.base.limits import MAX_MODEL_VALUES
from entrant.base.settings_file import require_few_values
from entrant.base.unread import hint, noting_repeats, warn_of_unknown

FORMAT = "entrant-model"
_NOT_A_MODEL = f'not a model: it lacks "format": "{FORMAT}"'
_HEADER = ("format", "version", "game", "kind", "origin", "comment")
_TENSOR_KEYS = ("dtype", "shape", "data")
_TYPE_CODES = {"int8": "b", "int16": "h", "int32": "i", "float32": "f", "float64": "d"}
_ONNX_FIRST_BYTE = b"\x08"  # protobuf field 1, ir_version

Model = dict[str, Any]


def new_model(game: str, kind: str, origin: str, **fields: object) -> Model:
    """Make a model with its header. ``origin`` says where the weights came from."""
    header = {"format": FORMAT, "version": formats.MODEL.version, "game": game, "kind": kind}
    return {**header, "origin": origin, **fields}


def credited(model: Model, part: str, command: str) -> Model:
    """Return the model with an origin that names the command which made a part of it."""
    origin = str(model.get("origin"))
    return model if command in origin else model | {"origin": f"{origin}; {part} by {command}"}


def parse_model(text: str, path: str = "the model") -> Model:
    """Check the header only; each kind checks its own fields. ``path`` is for warnings."""
    if not text.lstrip():
        raise InputError("the file is empty")
    if not text.lstrip().startswith(("{", "[")):
        raise WrongGameError(f"expected a JSON model, found {quote(text.split(None, 1)[0])}")
    if FORMAT in text or text.lstrip().startswith("["):  # any other object may be a game's own file
        require_few_values(text, MAX_MODEL_VALUES)
    if FORMAT not in text and len(text) > MAX_MODEL_VALUES:  # too long to parse for a better cause
        raise WrongGameError(_NOT_A_MODEL)
    try:
        hook = noting_repeats(path)
        model = json.loads(
            text, parse_float=_finite, parse_constant=_finite, object_pairs_hook=hook
        )
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: not valid JSON: {json_fault(error)}") from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply or holds too long a number") from None
    if not isinstance(model, dict) or model.get("format") != FORMAT:
        raise WrongGameError(_NOT_A_MODEL)
    model = formats.MODEL.upgrade(model) | {"version": formats.MODEL.version}  # which may be 1.0
    for key in ("game", "kind"):
        if not isinstance(model.get(key), str):
            raise InputError(f'the model names no "{key}"')
        model[key] = model[key].strip().lower()
    return model


def require_kind(model: Model, game: str, kinds: Sequence[str]) -> None:
    if model["game"] != game:
        raise WrongGameError(f"expected a model for {game}, found one for {quote(model['game'])}")
    if model["kind"] not in kinds:
        raise InputError(f"expected the kind {' or '.join(kinds)}, found {quote(model['kind'])}")


def warn_of_unknown_keys(path: str, model: Model, keys: Iterable[str]) -> None:
    """Warn of any key that is neither the header's, a tensor's, nor one of its kind's ``keys``."""
    warn_of_unknown(path, model, (*_HEADER, *keys))
    if isinstance(tensors := model.get("tensors"), dict):
        found = (key for each in tensors.values() if isinstance(each, dict) for key in each)
        warn_of_unknown(f"{path}: tensors", dict.fromkeys(found), _TENSOR_KEYS)


# The orders that a net's head of three numbers may have, the usual one first.
OUTCOMES = tuple(map(",".join, permutations(("win", "draw", "loss"))))


def is_onnx(path: str) -> bool:
    if path.lower().endswith(".onnx"):
        return True
    return os.path.isfile(path) and read_start(path, 1) == _ONNX_FIRST_BYTE  # a pipe reads once


def header_facts(model: Model) -> dict[str, object]:
    return {key: model[key] for key in ("game", "kind", "version", "origin") if key in model}


def tensor_facts(model: Model) -> dict[str, object]:
    """Return a model's header and the shape of each tensor."""
    shapes = {name: tensor["shape"] for name, tensor in model["tensors"].items()}
    return header_facts(model) | {"tensors": shapes}


def _finite(text: str) -> float:
    if not math.isfinite(float(text)):
        raise InputError(f"{quote(text)} is not a finite number")
    return float(text)


def model_text(model: Model) -> str:
    return json.dumps(model, indent=1, allow_nan=False) + "\n"


def save_model(path: FilePath, model: Model) -> None:
    write_atomically(path, model_text(model))


def section(parent: Model, key: str, allowed: Iterable[str]) -> Model:
    """Return the JSON object under ``key``, empty if absent. A misspelt name in it is an error."""
    found = parent.get(key, {})
    if not isinstance(found, dict):
        raise InputError(f'"{key}" must be a JSON object')
    allowed = list(allowed)
    for name in found:
        if name not in allowed:
            takes = ", ".join(allowed)
            raise InputError(f'"{key}" has {quote(name)}; it takes {takes}{hint(name, allowed)}')
    return found


def pack_tensor(values: Iterable[float], dtype: str, shape: Sequence[int]) -> Model:
    data = array(_TYPE_CODES[dtype], values)
    if sys.byteorder == "big":
        data.byteswap()
    text = binascii.b2a_base64(data.tobytes(), newline=False).decode()
    return {"dtype": dtype, "shape": list(shape), "data": text}


def unpack_tensor(
    tensors: Model,
    name: str,
    dtype: str,
    shape: Sequence[int],
    decode: Callable[[str], bytes | bytearray] = binascii.a2b_base64,
) -> "array[Any]":
    """Return the flat values of a tensor that must have this type and shape."""
    tensor = tensors.get(name)
    expected = f"tensor {name}: expected {dtype} {list(shape)}"
    if not isinstance(tensor, dict):
        raise InputError(f"{expected}, found none")
    if (tensor.get("dtype"), tensor.get("shape")) != (dtype, list(shape)):
        raise InputError(f"{expected}, found {tensor.get('dtype')} {tensor.get('shape')}")
    values = array(_TYPE_CODES[dtype])
    try:
        values.frombytes(decode(tensor.get("data", "")))
    except (TypeError, ValueError):
        raise InputError(f"tensor {name}: its data is not base64 of {dtype} values") from None
    if len(values) != math.prod(shape):
        raise InputError(f"{expected}, which is {math.prod(shape)} values, found {len(values)}")
    if sys.byteorder == "big":
        values.byteswap()
    return values
