"""Networks, their optimisers and a run's progress, in one file that is replaced atomically.

The file is NumPy's ``.npz``: plain arrays, and JSON that says where each belongs. It holds no
pickle, and has a checksum for every array.
"""

import io
import json
import os
import zipfile
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from entrant.base.errors import InputError, quote
from entrant.base.files import FilePath, write_atomically

FORMAT, VERSION = "entrant-checkpoint", 1
_HEADER = "header"

Part = torch.nn.Module | torch.optim.Optimizer
Arrays = dict[str, NDArray[Any]]


class Checkpoint(NamedTuple):
    path: str
    progress: dict[str, Any]
    states: dict[str, Any]
    random_state: torch.Tensor

    def restore(self, parts: Mapping[str, Part]) -> None:
        """Load the parts of these names, and PyTorch's random numbers on the processor."""
        for name, part in parts.items():
            try:
                part.load_state_dict(self.states[name])
            except (KeyError, RuntimeError, TypeError, ValueError):
                raise InputError(
                    f"{self.path}: its {name} does not fit this run's settings"
                ) from None
        torch.set_rng_state(self.random_state)


def save_checkpoint(path: FilePath, parts: Mapping[str, Part], progress: Mapping[str, Any]) -> None:
    """``progress`` holds JSON's types and NumPy arrays, nested in any way. Tuples become lists."""
    arrays: Arrays = {}
    states = {name: part.state_dict() for name, part in parts.items()}
    content = _flatten([dict(progress), states, torch.get_rng_state()], arrays)
    header = json.dumps({"format": FORMAT, "version": VERSION, "content": content})
    arrays[_HEADER] = np.frombuffer(header.encode(), np.uint8)
    data = io.BytesIO()
    np.savez(data, **arrays)  # type: ignore[arg-type]
    write_atomically(path, data.getvalue())


def load_checkpoint(path: FilePath) -> Checkpoint | None:
    """None if there is no such file yet."""
    if not os.path.exists(path):
        return None
    try:
        with open(path, "rb") as file, np.load(file, allow_pickle=False) as arrays:
            header = json.loads(arrays[_HEADER].tobytes())
            if (header["format"], header["version"]) != (FORMAT, VERSION):
                raise InputError(
                    f"{path}: checkpoint version {quote(header['version'])}; "
                    f"this release reads version {VERSION}"
                )
            return Checkpoint(os.fspath(path), *_rebuild(header["content"], arrays))
    except InputError:
        raise
    except (OSError, EOFError, LookupError, TypeError, ValueError, zipfile.BadZipFile):
        raise InputError(f"{path}: damaged, or not a checkpoint; move it to start afresh") from None


def _flatten(value: Any, arrays: Arrays) -> Any:
    """As JSON in which an object has one key, its type. Arrays move to ``arrays``."""
    if isinstance(value, torch.Tensor | np.ndarray):
        name, is_tensor = str(len(arrays)), isinstance(value, torch.Tensor)
        arrays[name] = value.numpy(force=True) if isinstance(value, torch.Tensor) else value
        return {"tensor" if is_tensor else "array": name}
    if isinstance(value, Mapping):  # as pairs, since an optimiser's keys are integers
        return {"pairs": [[key, _flatten(item, arrays)] for key, item in value.items()]}
    if isinstance(value, list | tuple):
        return [_flatten(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _rebuild(value: Any, arrays: Mapping[str, NDArray[Any]]) -> Any:
    if isinstance(value, list):
        return [_rebuild(item, arrays) for item in value]
    if not isinstance(value, dict):
        return value
    if "pairs" in value:
        return {key: _rebuild(item, arrays) for key, item in value["pairs"]}
    if "tensor" in value:
        return torch.tensor(arrays[value["tensor"]])
    return arrays[value["array"]]
