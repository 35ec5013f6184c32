"""Keeps networks and their optimisers in a run's checkpoint, as JSON and plain arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from entrant.base.errors import InputError
from entrant.training.run import Arrays, Json, Run

_KEY = "torch"

Parts = Mapping[str, torch.nn.Module | torch.optim.Optimizer]


def save_parts(run: Run, parts: Parts, state: Json, arrays: Arrays | None = None) -> None:
    """Save as ``run.save(state, arrays)`` does, with the parts and PyTorch's random state too."""
    tensors: dict[str, NDArray[Any]] = {}
    states = {name: part.state_dict() for name, part in parts.items()}
    layout = _flatten([states, torch.get_rng_state()], tensors)
    run.save({**state, _KEY: layout}, {**(arrays or {}), **tensors})


def restore_parts(run: Run, parts: Parts) -> None:
    """Load what ``save_parts`` last saved under these names. A new run leaves them as they are."""
    if not run.state:
        return
    tensors = run.load_arrays()
    try:
        states, random_state = _rebuild(run.state[_KEY], tensors)
        for name, part in parts.items():
            part.load_state_dict(states[name])
        torch.set_rng_state(random_state)
    except (AttributeError, LookupError, RuntimeError, TypeError, ValueError):
        raise InputError(f"{run.checkpoint}: its networks do not fit this run") from None


def _flatten(value: Any, tensors: dict[str, NDArray[Any]]) -> Any:
    """Turn a state into JSON that names each tensor, and move the tensors to ``tensors``."""
    if isinstance(value, torch.Tensor):
        name = f"{_KEY}-{len(tensors)}"
        tensors[name] = value.numpy(force=True)
        return {"tensor": name}
    if isinstance(value, Mapping):  # as pairs, since an optimiser's keys are integers
        return {"pairs": [[key, _flatten(item, tensors)] for key, item in value.items()]}
    if isinstance(value, list | tuple):
        return [_flatten(item, tensors) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _rebuild(value: Any, tensors: Arrays) -> Any:
    if isinstance(value, list):
        return [_rebuild(item, tensors) for item in value]
    if not isinstance(value, dict):
        return value
    if "pairs" in value:
        return {key: _rebuild(item, tensors) for key, item in value["pairs"]}
    return torch.tensor(tensors[value["tensor"]])
