"""Holds the code that the games' PyTorch trainers share.

Its modules import torch, so a command calls ``require_torch`` first and imports them after.
"""

from importlib import import_module

from entrant.base.errors import InputError


def require_torch() -> None:
    try:
        for module in ("onnx", "torch"):
            import_module(module)
    except ImportError:
        raise InputError(
            "training a network needs PyTorch and onnx: pip install 'entrant[train]'"
        ) from None
