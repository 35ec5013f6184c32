"""``entrant train GAME fit``: generations of self-play and fitting, from an empty folder."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from entrant.base.files import read_text, write_atomically
from entrant.base.registry import Part
from entrant.bots.model import new_model, pack_tensor, save_model
from entrant.training.run import Chart, Options, Run, joined, load_arrays, open_run, save_arrays

GAMES_PER_TASK = 20
MAX_WINDOW = 4  # a model learns from the later half of the generations, and at most this many

Arrays = Mapping[str, NDArray[Any]]  # those of two batches are joined along their first axis
Tables = Mapping[str, NDArray[np.int16]]
Losses = tuple[float, ...]
Play = Callable[[str, int, Sequence[str]], Arrays]  # a model's path, nodes, a seed per game


class Plan(NamedTuple):
    """Holds what decides a run's models, besides its seed and how many generations it lasts."""

    games: int
    nodes: int


class Method(NamedTuple):
    """Gives the generation loop a game's first tables, its self-play and its fitting."""

    game: str
    kind: str
    first_guess: Callable[[], Tables]
    play: Play
    fit: Callable[[Arrays, int], tuple[Tables, Losses]]  # from samples and a seed
    losses: tuple[str, ...]  # their names


FIT = Part("fit", Method, "entrant.training.{}.fit", "tables to fit")


def run_generations(method: Method, options: Options, plan: Plan, generations: int | None) -> Path:
    """Run or resume training, and return the final model's path."""
    folder, chart = options.out, Chart("generation", [[name] for name in method.losses])
    flags = f"--games {plan.games} --nodes {plan.nodes} --seed {options.seed}"

    def save(generation: int, tables: Tables, origin: str) -> None:
        tensors = {
            name: pack_tensor(table.ravel().tolist(), "int16", table.shape)
            for name, table in tables.items()
        }
        model = new_model(method.game, method.kind, origin, tensors=tensors)
        save_model(_model_path(folder, generation), model)

    with open_run(options, f"{method.game} fit", plan._asdict(), chart) as run:
        save(0, method.first_guess(), "set directly: the guess that training starts from")
        for generation in run.steps(len(run.history), generations):
            if not _samples_path(folder, generation).exists():
                _play(method, run, plan, generation)
            oldest = max(generation // 2, generation - MAX_WINDOW) + 1
            window = range(oldest, generation + 1)
            samples = joined([load_arrays(_samples_path(folder, n)) for n in window])
            tables, losses = method.fit(samples, run.seed + generation)
            origin = f"entrant train {method.game} fit --generations {generation} {flags}"
            save(generation, tables, origin)
            measures = dict(zip(method.losses, losses, strict=True))
            run.record(generation, measures, f"{len(samples['labels'])} positions")
            run.save({})
        last = min(len(run.history), generations or len(run.history))
        write_atomically(folder / "model.json", read_text(_model_path(folder, last)))
    return folder / "model.json"


def _model_path(folder: Path, generation: int) -> Path:
    return folder / f"generation-{generation}.json"


def _samples_path(folder: Path, generation: int) -> Path:
    return folder / f"positions-{generation}.npz"


def _play(method: Method, run: Run, plan: Plan, generation: int) -> None:
    seeds = [f"{run.seed}/{generation}/{game}" for game in range(plan.games)]
    tasks = [tuple(seeds[i : i + GAMES_PER_TASK]) for i in range(0, len(seeds), GAMES_PER_TASK)]
    model = read_text(_model_path(run.folder, generation - 1))
    play, batches = partial(_play_batch, method.play, model, plan.nodes), {}
    for task, batch in run.pool.as_finished(play, tasks, ahead=1):
        batches[task] = batch
        run.display.say(f"playing: {len(batches) / len(tasks):.0%}", [])
    save_arrays(_samples_path(run.folder, generation), joined([batches[task] for task in tasks]))


def _play_batch(play: Play, model: str, nodes: int, seeds: Sequence[str]) -> Arrays:
    """Play a batch. The model comes as text, since a worker need not see the run's folder."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        write_atomically(path, model, durable=False)
        return play(str(path), nodes, seeds)
