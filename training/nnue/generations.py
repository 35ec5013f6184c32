"""``entrant train GAME nnue``: the self-play loop for the net that the search evaluates with."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch

from entrant.base.errors import InputError, quote, reading
from entrant.base.files import read_text
from entrant.bots import nnue
from entrant.bots.model import save_model
from entrant.training.loop import Gate, Loop
from entrant.training.networks.checkpoint import restore_parts, save_parts
from entrant.training.networks.device import start_torch
from entrant.training.nnue import window
from entrant.training.nnue.examples import Positions
from entrant.training.nnue.learner import Learner
from entrant.training.nnue.method import Method
from entrant.training.nnue.starts import Start, pool_of, read_all
from entrant.training.nnue.stream import Stream, load
from entrant.training.nnue.student import Losses, Step
from entrant.training.run import Arrays, Chart, Json, Options, Run, open_run

USUAL_WIDTH = 64
REPORTS = 8  # points on the curves, for each generation's learning
JUDGED_FILES = 12  # the latest held-out files, which are kept in memory
PASS_SCORE = 0.5144  # 10 Elo, so the gate's SPRT is of 0 against 20 Elo
CHART = Chart(
    "step",
    [
        *([loss, f"held-out {loss}"] for loss in ("loss", "move loss", "swing loss")),
        ["gate score"],
    ],
)


class Plan(NamedTuple):
    """Sets what each generation does. It may change when a run is resumed."""

    games: int
    nodes: int
    epochs: float
    window: int  # how many of the latest games the net learns from
    gate_games: int
    gate_nodes: int
    relabel: float = 0  # the share of the window that the champion searches again
    relabel_nodes: int | None = None  # by default, ``nodes``
    games_from: Sequence[Path] = ()  # other runs' folders, whose games are copied in once
    starts: Sequence[Path] = ()  # files of records, from whose positions some games start
    start_share: float = 0.05  # of the games
    overturned: float = 0  # the share of the others that start where an earlier search was wrong


def train(
    method: Method,
    options: Options,
    teacher: str,
    width: int | None,
    plan: Plan,
    last: int,
    device: str,
    kind: str | None = None,
) -> Path:
    """Run or resume until generation ``last``, and return the champion's path.

    The new models are of this ``kind``. The default is the teacher's, if that can be trained.
    """
    kept = options.out / "generation-0.json"  # a copy of the teacher, which a resumed run uses
    first = method.load(str(kept) if kept.exists() else teacher)
    students = {nnue.KIND: method.student, **method.other_students}
    kind = kind or (first["kind"] if first["kind"] in students else nnue.KIND)
    if kind not in students:
        raise InputError(f"--kind must be {' or '.join(students)}, not {quote(kind)}")
    width = width or (first["width"] if first["kind"] in method.other_students else USUAL_WIDTH)
    if plan.relabel and not method.relabel:
        raise InputError(f"{method.game} cannot relabel its games")
    if (plan.starts or plan.overturned) and not method.starter:
        raise InputError(f"{method.game} takes neither --starts nor --overturned")
    starts = read_all(method.starter, plan.starts) if method.starter else []
    examples = method.other_examples.get(kind, method.examples)
    method = method._replace(student=students[kind], examples=examples, other_students={})
    terms = {"width": width} if kind == nnue.KIND else {"width": width, "kind": kind}
    with open_run(options, f"{method.game} nnue", terms, CHART) as run:
        learner = Learner(method, first, width, start_torch(options.seed, options.jobs, device))
        trainer = _Trainer(run, method, learner, plan, starts)
        if not kept.exists():
            save_model(kept, first)
        return trainer.train(last)


class _Trainer(Loop):
    """Trains one net throughout, and lets it challenge the champion after each generation."""

    games_per_task = window.GAMES_PER_FILE
    pausable = True

    def __init__(
        self, run: Run, method: Method, learner: Learner, plan: Plan, starts: Sequence[Start]
    ) -> None:
        super().__init__(run)
        self._starts = starts
        self._method, self._learner, self._plan = method, learner, plan
        restore_parts(run, learner.parts)
        with reading(str(run.checkpoint)):
            self._copied = list(map(str, run.state.get("copied", ())))  # of ``games_from``
            # The steps since the last report: their number, and the sum of each of their losses.
            steps, sums = run.state.get("unreported", (0, {}))
            self._unreported = int(steps)
            self._sums: Losses = {name: torch.tensor(float(each)) for name, each in sums.items()}
        sources = {str(folder.resolve()): folder for folder in plan.games_from}
        self._sources = {key: sources[key] for key in sources if key not in self._copied}
        for folder in self._sources.values():
            if folder.resolve() == run.folder.resolve():
                raise InputError(f"{folder}: --games-from takes another run's folder than --out")
            window.require_games(method, folder)

    @property
    def progress(self) -> int:
        return self.stage.earlier_steps + self.stage.steps

    def write_checkpoint(self, state: Json) -> None:
        sums = {name: each.item() for name, each in self._sums.items()}
        state = {**state, "copied": self._copied, "unreported": (self._unreported, sums)}
        save_parts(self.run, self._learner.parts, state)

    def play(self) -> None:
        self._copy_games()
        plan, size = self._plan, window.GAMES_PER_FILE
        seeds, files = self.seeds("game", plan.games), {}
        for first in range(0, len(seeds), size):
            path = window.games_path(self.run.folder, self.stage.generation, first)
            files[path] = seeds[first : first + size]
        champion = read_text(self.model_path(self.stage.champion))
        self.play_files(partial(self._player(), champion, plan.nodes), files)
        if plan.relabel and self._method.relabel:
            self._relabel(partial(self._method.relabel, champion, plan.relabel_nodes or plan.nodes))

    def learn(self, random: np.random.Generator) -> dict[str, float]:
        with window.Window(self.run, self._plan.window).examples(self._method) as (learnt, others):
            stream = Stream(learnt, self._learner.batch, int(random.integers(2**63)))
            held_out = load(others[-JUDGED_FILES:])
            self._take_steps(stream, held_out)
        self._export(held_out, stream.positions)
        return {}  # the losses have been recorded along the way

    def gate(self) -> Gate:
        generations = self.stage.generation, self.stage.champion
        challenger, champion = (read_text(self.model_path(each)) for each in generations)
        duel = partial(self._method.duel, challenger, champion, self._plan.gate_nodes)
        return Gate(duel, self._plan.gate_games, PASS_SCORE)

    def _player(self) -> Callable[[str, int, Sequence[str]], Arrays]:
        """Return what plays this generation's games, some of them from the chosen starts."""
        plan, starter = self._plan, self._method.starter
        if not starter:
            return self._method.play
        random = Random(self.seeds("starts", 1)[0])
        earlier = (
            window.latest_games(self.run.folder, self.stage.generation) if plan.overturned else ()
        )
        refuted = [start for games in earlier for start in starter.overturned(games)]
        pools = (
            pool_of(plan.start_share, self._starts, random),
            pool_of(plan.overturned, refuted, random),
        )
        return partial(starter.play, pools)

    def _copy_games(self) -> None:
        for key in list(self._sources):
            source, number = self._sources.pop(key), len(self._copied)
            count = window.copy_games(source, self.run.folder, self.stage.generation, number)
            self.run.display.say("", [f"{source}: files of games copied: {count}"], notable=True)
            self._copied.append(key)
            self.save()

    def _relabel(self, search: Callable[[Arrays], Arrays]) -> None:
        latest, generation = window.Window(self.run, self._plan.window), self.stage.generation
        if paths := latest.stalest(self._plan.relabel, generation):
            self.run.display.start(0, len(paths))
            for done, _ in enumerate(latest.relabel(search, self.in_time(paths), generation), 1):
                self.run.display.advance(done)
            self.keep_time()

    def _take_steps(self, stream: Stream, held_out: Positions) -> None:
        learner, display = self._learner, self.run.display
        total = math.ceil(self._plan.epochs * stream.positions / learner.batch)
        steps = range(self.stage.steps, total)
        batches = stream.batches(steps, learner.student.prepare, torch.get_num_threads())
        display.start(steps.start, total)
        with closing(batches):
            for done, batch in zip(steps, batches, strict=True):
                for name, loss in learner.learn(batch, Step(done, total, stream.positions)).items():
                    self._sums[name] = self._sums.get(name, 0) + loss
                self._unreported += 1
                self.stage = self.stage._replace(steps=done + 1)
                display.advance(done + 1)
                if (done + 1) * REPORTS // total > done * REPORTS // total:
                    means = {name: each / self._unreported for name, each in self._sums.items()}
                    self.run.record(self.progress, learner.measures([means], held_out))
                    self._unreported, self._sums = 0, {}
                self.keep_time()

    def _export(self, checks: Positions, positions: int) -> None:
        """Write this generation's model. It inherits the search settings of a like champion.

        It does not inherit an opening book, nor therefore the setting that turns one on.
        """
        method, path = self._method, self.model_path(self.stage.generation)
        origin = (
            f"entrant train {method.game} nnue: generation {self.stage.generation} "
            f"of seed {self.run.seed}, on {positions} positions"
        )
        model = method.load(str(self._learner.export(path.with_suffix(".onnx"), checks, origin)))
        champion = method.load(str(self.model_path(self.stage.champion)))
        settings = (champion if champion["kind"] == model["kind"] else model).get("search", {})
        settings = {name: value for name, value in settings.items() if name != "book"}
        save_model(path, {**model, "search": settings})
