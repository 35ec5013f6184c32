"""Tells a policy that was trained in one of our environments from any other ONNX net."""

import json
import mmap
from typing import TYPE_CHECKING, Any

from entrant.base import formats
from entrant.base.errors import reading

if TYPE_CHECKING:
    from entrant.bots.onnx_net import OnnxNet

KEY = "entrant_environment"  # in its metadata: the version of the spaces, and the options
KIND = "policy"


def is_trained(path: str) -> bool:
    """Look for the key without loading the net, which its own kind would then do again."""
    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return data[:1] == b"\x08" and data.rfind(KEY.encode()) >= 0
    except (OSError, ValueError):  # whatever reads it next says why it cannot be read
        return False


def trained_options(net: "OnnxNet") -> dict[str, Any]:
    """Read the options of the environment in which a net was trained."""
    with reading(f"{net.path}: {KEY}"):
        return dict(formats.ENVIRONMENT.upgrade(json.loads(net.metadata[KEY]))["options"])
