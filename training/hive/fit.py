"""``entrant train hive fit``: generations of self-play and regression, from an empty folder."""

import io
import json
import signal
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from entrant.base.errors import InputError
from entrant.base.files import make_folder, read_text, write_atomically
from entrant.bots.model import Model, new_model, pack_tensor, save_model
from entrant.engines.hive.tables import TABLE_SHAPES
from entrant.training.hive.regression import fit_tables
from entrant.training.hive.selfplay import Samples, join, play_games

RUN_VERSION = 1
GAMES_PER_TASK = 20
MAX_WINDOW = 4  # a model learns from the later half of the generations, and at most this many


class Plan(NamedTuple):
    """What decides a run's models, besides how many generations it lasts."""

    games: int
    nodes: int
    seed: int


def fit(folder: Path, plan: Plan, generations: int, jobs: int, log: Callable[[str], None]) -> Path:
    """Run or resume training, and return the final model's path."""
    _claim(folder, plan)
    model = _model(_first_guess(), "set directly: room for the queen, and pieces free to move")
    save_model(folder / "generation-0.json", model)
    for generation in range(1, generations + 1):
        path = folder / f"generation-{generation}.json"
        if path.exists():
            continue
        if not _samples_path(folder, generation).exists():
            _play(folder, plan, generation, jobs)
        oldest = max(generation // 2, generation - MAX_WINDOW) + 1
        samples = join([_load_samples(folder, n) for n in range(oldest, generation + 1)])
        tables, loss = fit_tables(samples, plan.seed + generation)
        flags = " ".join(f"--{name} {value}" for name, value in plan._asdict().items())
        save_model(
            path, _model(tables, f"entrant train hive fit --generations {generation} {flags}")
        )
        log(f"generation {generation}: {len(samples.labels)} positions, cross-entropy {loss:.4f}")
    write_atomically(folder / "model.json", read_text(folder / f"generation-{generations}.json"))
    return folder / "model.json"


def _claim(folder: Path, plan: Plan) -> None:
    """Refuse a folder that holds anything but an earlier part of the same run."""
    make_folder(folder)
    path = folder / "run.json"
    record = json.dumps({"format": "entrant-hive-fit", "version": RUN_VERSION, **plan._asdict()})
    if not any(folder.iterdir()):
        write_atomically(path, record + "\n")
    elif not path.exists():
        raise InputError(f"{folder}: the folder is not empty and holds no training run")
    elif read_text(path).strip() != record:
        raise InputError(f"{path}: that run has other settings; repeat them or use a new folder")


def _first_guess() -> dict[str, NDArray[np.int16]]:
    tables = {name: np.zeros((2, *shape), np.int16) for name, shape in TABLE_SHAPES.items()}
    tables["queen"][:] = 60 * (np.arange(7) - 5).reshape(7, 1, 1)  # by empty neighbours
    tables["mobility"][:] = 20 * np.arange(9).reshape(9, 1, 1) + 30 * np.arange(4).reshape(4, 1)
    return tables


def _model(tables: Mapping[str, NDArray[np.int16]], origin: str) -> Model:
    tensors = {
        name: pack_tensor(table.ravel().tolist(), "int16", table.shape)
        for name, table in tables.items()
    }
    return new_model("hive", "tables", origin, tensors=tensors)


def _samples_path(folder: Path, generation: int) -> Path:
    return folder / f"positions-{generation}.npz"


def _load_samples(folder: Path, generation: int) -> Samples:
    with np.load(_samples_path(folder, generation), allow_pickle=False) as arrays:
        return Samples(arrays["entries"], arrays["labels"])


def _play(folder: Path, plan: Plan, generation: int, jobs: int) -> None:
    seeds = [f"{plan.seed}/{generation}/{game}" for game in range(plan.games)]
    tasks = [seeds[i : i + GAMES_PER_TASK] for i in range(0, len(seeds), GAMES_PER_TASK)]
    play = partial(play_games, str(folder / f"generation-{generation - 1}.json"), plan.nodes)
    ignore_ctrl_c = (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=ignore_ctrl_c)
    try:
        samples = join(list(pool.map(play, tasks)))
    finally:
        pool.shutdown(cancel_futures=True)
    packed = io.BytesIO()
    np.savez(packed, entries=samples.entries, labels=samples.labels)
    write_atomically(_samples_path(folder, generation), packed.getvalue())
