"""``entrant train GAME fit``: generations of self-play and fitting, from an empty folder."""

import io
import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from entrant.arena.executors import open_pool
from entrant.base.errors import InputError
from entrant.base.files import make_folder, read_text, write_atomically
from entrant.bots.model import new_model, pack_tensor, save_model

RUN_VERSION = 1
GAMES_PER_TASK = 20
MAX_WINDOW = 4  # a model learns from the later half of the generations, and at most this many

Arrays = Mapping[str, NDArray[Any]]  # those of two batches are joined along their first axis
Tables = Mapping[str, NDArray[np.int16]]


class Plan(NamedTuple):
    """What decides a run's models, besides how many generations it lasts."""

    games: int
    nodes: int
    seed: int


class Method(NamedTuple):
    """A game's part in a run."""

    game: str
    kind: str
    first_guess: Callable[[], Tables]
    play: Callable[[str, int, Sequence[str]], Arrays]  # a model's path, nodes, a seed per game
    fit: Callable[[Arrays, int], tuple[Tables, str]]  # samples and a seed; with a line for the log


def run_generations(
    method: Method,
    folder: Path,
    plan: Plan,
    generations: int,
    jobs: int,
    log: Callable[[str], None],
) -> Path:
    """Run or resume training, and return the final model's path."""

    def save(generation: int, tables: Tables, origin: str) -> None:
        tensors = {
            name: pack_tensor(table.ravel().tolist(), "int16", table.shape)
            for name, table in tables.items()
        }
        model = new_model(method.game, method.kind, origin, tensors=tensors)
        save_model(_model_path(folder, generation), model)

    _claim(folder, method.game, plan)
    save(0, method.first_guess(), "set directly: the guess that training starts from")
    flags = " ".join(f"--{name} {value}" for name, value in plan._asdict().items())
    for generation in range(1, generations + 1):
        if _model_path(folder, generation).exists():
            continue
        if not _samples_path(folder, generation).exists():
            _play(method, folder, plan, generation, jobs)
        oldest = max(generation // 2, generation - MAX_WINDOW) + 1
        samples = _join([_load_samples(folder, n) for n in range(oldest, generation + 1)])
        tables, remark = method.fit(samples, plan.seed + generation)
        save(
            generation,
            tables,
            f"entrant train {method.game} fit --generations {generation} {flags}",
        )
        log(f"generation {generation}: {remark}")
    write_atomically(folder / "model.json", read_text(_model_path(folder, generations)))
    return folder / "model.json"


def _claim(folder: Path, game: str, plan: Plan) -> None:
    """Refuse a folder that holds anything but an earlier part of the same run."""
    make_folder(folder)
    path = folder / "run.json"
    record = json.dumps({"format": f"entrant-{game}-fit", "version": RUN_VERSION, **plan._asdict()})
    if not any(folder.iterdir()):
        write_atomically(path, record + "\n")
    elif not path.exists():
        raise InputError(f"{folder}: the folder is not empty and holds no training run")
    elif read_text(path).strip() != record:
        raise InputError(f"{path}: that run has other settings; repeat them or use a new folder")


def _model_path(folder: Path, generation: int) -> Path:
    return folder / f"generation-{generation}.json"


def _samples_path(folder: Path, generation: int) -> Path:
    return folder / f"positions-{generation}.npz"


def _load_samples(folder: Path, generation: int) -> Arrays:
    with np.load(_samples_path(folder, generation), allow_pickle=False) as arrays:
        return dict(arrays)


def _join(batches: Sequence[Arrays]) -> dict[str, Any]:
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def _play(method: Method, folder: Path, plan: Plan, generation: int, jobs: int) -> None:
    seeds = [f"{plan.seed}/{generation}/{game}" for game in range(plan.games)]
    tasks = [seeds[i : i + GAMES_PER_TASK] for i in range(0, len(seeds), GAMES_PER_TASK)]
    play = partial(method.play, str(_model_path(folder, generation - 1)), plan.nodes)
    with open_pool(jobs) as pool:
        samples = _join(list(pool.executor.map(play, tasks)))
    packed = io.BytesIO()
    np.savez(packed, **samples)
    write_atomically(_samples_path(folder, generation), packed.getvalue())
