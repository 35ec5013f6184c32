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
from entrant.training.loop import Loop
from entrant.training.run import Chart, Options, Run, joined, load_arrays, open_run

GAMES_PER_TASK = 20
MAX_WINDOW = 4  # a model learns from the later half of the generations, and at most this many

Arrays = Mapping[str, NDArray[Any]]  # those of two batches are joined along their first axis
Tables = Mapping[str, NDArray[np.int16]]
Losses = tuple[float, ...]
Play = Callable[[str, int, Sequence[str]], Arrays]  # a model's path, nodes, a seed per game


class Plan(NamedTuple):
    """Sets how many games each generation plays, and how many nodes it searches for a move."""

    games: int
    nodes: int


class Method(NamedTuple):
    """Holds a game's first tables, its self-play and its fitting."""

    game: str
    kind: str
    first_guess: Callable[[], Tables]
    play: Play
    fit: Callable[[Arrays, int], tuple[Tables, Losses]]  # from samples and a seed
    losses: tuple[str, ...]  # the names of the losses that ``fit`` returns


FIT = Part("fit", Method, "entrant.training.{}.fit", "tables to fit")


def run_generations(method: Method, options: Options, plan: Plan, generations: int | None) -> Path:
    """Run or resume training, and return the final model's path."""
    chart = Chart("generation", [[name] for name in method.losses])
    with open_run(options, f"{method.game} fit", plan._asdict(), chart) as run:
        return _Fitting(run, method, plan, generations).train(generations)


class _Fitting(Loop):
    """Fits new tables to the latest games in each generation. It has no gate."""

    games_per_task = GAMES_PER_TASK

    def __init__(self, run: Run, method: Method, plan: Plan, last: int | None) -> None:
        super().__init__(run)
        self._method, self._plan, self._last = method, plan, last
        self._write(0, method.first_guess(), "set directly: the guess that training starts from")

    def play(self) -> None:
        champion = read_text(self.model_path(self.stage.champion))
        play = partial(_play_batch, self._method.play, champion, self._plan.nodes)
        path = self._samples_path(self.stage.generation)
        self.play_files(play, {path: self.seeds("game", self._plan.games)})

    def learn(self, random: np.random.Generator) -> dict[str, float]:
        method, plan, generation = self._method, self._plan, self.stage.generation
        window = range(max(generation // 2, generation - MAX_WINDOW) + 1, generation + 1)
        samples = joined([load_arrays(self._samples_path(number)) for number in window])
        tables, losses = method.fit(samples, int(random.integers(2**63)))
        flags = f"--games {plan.games} --nodes {plan.nodes} --seed {self.run.seed}"
        origin = f"entrant train {method.game} fit --generations {generation} {flags}"
        self._write(generation, tables, origin)
        self.remark = f"{len(samples['labels'])} positions"
        return dict(zip(method.losses, losses, strict=True))

    def publish_best(self) -> None:
        """Write the model of the generation that was asked for, even if the run has later ones."""
        generation = min(self.stage.champion, self._last or self.stage.champion)
        write_atomically(self.run.folder / "model.json", read_text(self.model_path(generation)))

    def _write(self, generation: int, tables: Tables, origin: str) -> None:
        tensors = {
            name: pack_tensor(table.ravel().tolist(), "int16", table.shape)
            for name, table in tables.items()
        }
        model = new_model(self._method.game, self._method.kind, origin, tensors=tensors)
        save_model(self.model_path(generation), model)

    def _samples_path(self, generation: int) -> Path:
        return self.run.folder / f"positions-{generation}.npz"


def _play_batch(play: Play, model: str, nodes: int, seeds: Sequence[str]) -> Arrays:
    """Play a batch. The model comes as text, since a worker need not see the run's folder."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        write_atomically(path, model, durable=False)
        return play(str(path), nodes, seeds)
