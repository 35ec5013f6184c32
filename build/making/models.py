"""The files that make up a model."""

import re
from pathlib import Path

from entrant.base.errors import InputError, quote
from entrant.base.files import own_form, read_own
from entrant.base.limits import MAX_NET_BYTES
from entrant.bots.model import is_onnx
from entrant.build.tools import Files, read_file

# How protobuf spells the place of a tensor that is kept outside; PyTorch does so by default.
_OUTSIDE = re.compile(rb"\n\x08location\x12([\x01-\x7f])")


def model_files(path: str, *, text: bool = False) -> Files:
    """Read a model, and after it any files in which an ONNX net keeps its weights.

    With ``text``, any other model is put in the form that a bundle reads without a library.
    """
    model = Path(path)
    if text and not is_onnx(path):
        return {model.name: own_form(path, read_own(path))}
    if model.is_file() and model.stat().st_size > MAX_NET_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_NET_BYTES >> 20} MB")
    data = read_file(model)
    files = {model.name: data}
    if is_onnx(path):
        for found in _OUTSIDE.finditer(data):
            name = data[found.end() : found.end() + found[1][0]].decode(errors="replace")
            if Path(name).is_absolute() or ".." in Path(name).parts:
                raise InputError(f"{path}: its weights, {quote(name)}, lie outside its folder")
            if name not in files:
                files[name] = read_file(model.parent / name)
    return files
