"""Exports a PyTorch policy with the metadata by which the bots play it."""

import copy
import json
import os
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from entrant.base import formats
from entrant.base.errors import CheckFailedError, InputError
from entrant.base.files import FilePath, write_atomically
from entrant.base.options import checked_value, one_of
from entrant.bots.games import make_bot
from entrant.bots.interface import BotConfig
from entrant.bots.onnx_net import OnnxNet, one_line
from entrant.bots.trained import CONVENTIONS
from entrant.bots.trained_file import KEY
from entrant.envs.games import ENVIRONMENT
from entrant.envs.running import Games
from entrant.envs.spaces import batch_of_actions
from entrant.training.networks.export import TOLERANCE, export_onnx

EXAMPLES, STEPS_APART = 8, 7

Arrays = dict[str, NDArray[np.float32]]


class _ByPosition(torch.nn.Module):
    """Takes each array as an argument of its own, and gives flat logits and perhaps a value."""

    def __init__(self, module: torch.nn.Module, names: list[str]) -> None:
        super().__init__()
        self.module, self.names = module, names

    def forward(self, *arrays: torch.Tensor) -> tuple[torch.Tensor, ...]:
        named = dict(zip(self.names, arrays, strict=True))
        result = self.module(named if len(arrays) > 1 else arrays[0])
        logits, *values = result if isinstance(result, tuple | list) else [result]
        if not all(isinstance(each, torch.Tensor) for each in (logits, *values)) or values[1:]:
            raise InputError("the module must return a tensor of logits, or that and one of values")
        return logits.flatten(1), *(value.reshape(-1, 1) for value in values)

    def logits(self, arrays: Arrays) -> NDArray[np.float32]:
        with torch.no_grad():
            return np.asarray(self(*map(torch.tensor, arrays.values()))[0].numpy())


def export(
    module: torch.nn.Module, path: FilePath, game: str, options: Mapping[str, Any], choice: str
) -> float:
    part = ENVIRONMENT.of(game)
    if Path(path).suffix.lower() != ".onnx":
        raise InputError(f"{path}: a policy's name ends in .onnx")
    choice = checked_value("choice", one_of(part.ways_to_choose or CONVENTIONS["choice"]), choice)
    examples, size = _examples(game, options)
    net = _ByPosition(copy.deepcopy(module), list(examples)).cpu().eval()
    with torch.no_grad():
        outputs = net(*map(torch.tensor, examples.values()))
    if outputs[0].shape != (EXAMPLES, size) or outputs[-1].shape[0] != EXAMPLES:
        found = [list(each.shape) for each in outputs]
        raise InputError(
            f"expected {size} logits and at most one value for each of {EXAMPLES} observations, "
            f"found the shapes {found}"
        )
    names = ["logits", "value"][: len(outputs)]
    spaces = {"version": formats.ENVIRONMENT.version, "options": options}
    metadata = {"game": game, "origin": "trained in an environment", "choice": choice}
    metadata |= {KEY: json.dumps(spaces), **part.metadata(options)}
    other = _on_another_size(net, game, options, examples)
    free = {"board": {2: "height", 3: "width"}, "logits": {1: "choices"}}
    with TemporaryDirectory() as folder:  # nothing replaces the user's file until all is checked
        trial = os.path.join(folder, os.path.basename(path))
        try:
            difference = export_onnx(trial, net, examples, names, metadata, free if other else {})
            if other and not _agrees(trial, net, other):
                difference = export_onnx(trial, net, examples, names, metadata)
            make_bot(game, BotConfig(model=trial))
        except (CheckFailedError, InputError) as error:
            raise type(error)(str(error).replace(trial, str(path))) from None
        except torch.onnx.OnnxExporterError as error:
            raise InputError(f"{path}: PyTorch cannot export it: {one_line(error)}") from None
        write_atomically(path, Path(trial).read_bytes())
    return difference


def _examples(game: str, options: Mapping[str, Any]) -> tuple[Arrays, int]:
    """Return observations from a random game, and the length of a mask."""
    games = Games(game, options, None)
    actions, steps = batch_of_actions(games.action_space, games.rows), [games.reset(0)]
    actions.seed(0)
    while len(steps) < EXAMPLES * STEPS_APART:
        steps.append(games.step(actions.sample(steps[-1].mask)))
    kept = steps[::STEPS_APART]
    stacked = {name: np.stack([step.arrays[name][0] for step in kept]) for name in kept[0].arrays}
    return stacked, games.mask_size


def _on_another_size(
    net: _ByPosition, game: str, options: Mapping[str, Any], examples: Arrays
) -> Arrays | None:
    """Return observations of another size of board, if the module takes those too."""
    for size in ENVIRONMENT.of(game).other_sizes:
        others, length = _examples(game, {**options, "size": size})
        if others["board"].shape != examples["board"].shape:
            try:
                return others if net.logits(others).shape == (EXAMPLES, length) else None
            except Exception:  # whatever the module raises, it was not made for this size
                return None
    return None


def _agrees(path: str, net: _ByPosition, arrays: Arrays) -> bool:
    """Tell whether the exported net gives the module's outputs for these arrays.

    It may not, since tracing can fix a size that the module itself leaves free.
    """
    exported, expected = OnnxNet(path), net.logits(arrays)
    try:
        found = exported.run(*(arrays[name] for name in exported.input_names))[0]
    except Exception:  # onnxruntime's errors share no narrower base
        return False
    margin = TOLERANCE * max(1.0, float(np.abs(expected).max()))
    return found.shape == expected.shape and np.allclose(found, expected, 0, margin)
