"""``entrant train GAME nnue``: the champion plays itself, the net learns, and a gate decides."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from entrant.arena.sprt import Sprt
from entrant.base.errors import InputError, reading
from entrant.base.files import read_text, write_atomically
from entrant.bots.model import save_model
from entrant.training.networks.checkpoint import restore_parts, save_parts
from entrant.training.networks.device import start_torch
from entrant.training.nnue.examples import Examples, Positions, joined
from entrant.training.nnue.learner import Learner
from entrant.training.nnue.method import Method, on_games, on_seeds
from entrant.training.run import Chart, Options, Run, load_arrays, open_run, save_arrays

GAMES_PER_FILE = 250
PAIRS_PER_TASK = 10
HELD_OUT_FILES = 40  # one in this many is not learnt from
REPORTS = 8  # for each generation's learning
GATE = Sprt(0, 20, model="logistic")
CHART = Chart(
    "step", [["loss", "held-out loss"], ["move loss", "held-out move loss"], ["gate score"]]
)


class Plan(NamedTuple):
    """Sets what each generation does. It may change when a run is resumed."""

    games: int
    nodes: int
    epochs: float
    window: int  # the latest games, of any generation, that the net learns from
    gate_games: int
    gate_nodes: int


class _TimeIsUpError(Exception):
    pass


def train(
    method: Method, options: Options, teacher: str, width: int, plan: Plan, last: int, device: str
) -> Path:
    """Run or resume until generation ``last``, and return the champion's path."""
    kept = _model_path(options.out, 0)  # once it is there, the teacher no longer counts
    first = method.load(str(kept) if kept.exists() else teacher)
    with open_run(options, f"{method.game} nnue", {"width": width}, CHART) as run:
        if not kept.exists():
            save_model(kept, first)
        learner = Learner(method, first, width, start_torch(options.seed, options.jobs, device))
        restore_parts(run, learner.parts)
        trainer = _Trainer(method, run, learner, plan)
        try:
            while trainer.stage.generation <= last:
                trainer.advance()
        except _TimeIsUpError:
            trainer.save()
        write_atomically(run.folder / "model.json", trainer.champion())
    return run.folder / "model.json"


def _model_path(folder: Path, generation: int) -> Path:
    return folder / f"generation-{generation}.json"


class _Stage(NamedTuple):
    generation: int = 1
    champion: int = 0
    earlier_steps: int = 0  # of the generations before
    steps: int = 0  # of this one
    learnt: bool = False
    pairs: Sequence[float] = ()  # the gate's results so far


class _Trainer:
    def __init__(self, method: Method, run: Run, learner: Learner, plan: Plan) -> None:
        self._method, self._run, self._learner, self._plan = method, run, learner, plan
        with reading(str(run.checkpoint)):
            self.stage = _Stage(*run.state.get("stage", ()))

    def champion(self) -> str:
        return read_text(_model_path(self._run.folder, self.stage.champion))

    def save(self) -> None:
        save_parts(self._run, self._learner.parts, {"stage": self.stage})

    def advance(self) -> None:
        if not self.stage.learnt:
            if not self.stage.steps:
                self._play()
            self._learn()
            self.save()
        won = self._gate()
        stage = self.stage
        champion = stage.generation if won else stage.champion
        self.stage = _Stage(stage.generation + 1, champion, stage.earlier_steps + stage.steps)
        self.save()

    def _play(self) -> None:
        """Play the missing files of games. Each depends only on the champion and its seeds."""
        seeds, missing = self._seeds("game", self._plan.games), {}
        for start in range(0, len(seeds), GAMES_PER_FILE):
            path = self._run.folder / f"games-{self.stage.generation:04}-{start:08}.npz"
            if not path.exists():
                missing[path] = seeds[start : start + GAMES_PER_FILE]
        play = partial(on_seeds, partial(self._method.play, self.champion(), self._plan.nodes))
        self._run.display.start(0, len(missing))

        def in_time() -> Iterator[tuple[Path, list[str]]]:
            for task in missing.items():
                yield task
                if self._run.seconds_left <= 0:  # the games in hand are finished and kept
                    return

        for done, ((path, _), games) in enumerate(self._run.pool.as_finished(play, in_time()), 1):
            save_arrays(path, games)
            self._run.display.advance(done)
        if missing:
            self._keep_time()

    def _learn(self) -> None:
        learnt, held_out = self._examples()
        total = math.ceil(self._plan.epochs * len(learnt.kept) / self._learner.batch)
        run, losses = self._run, []
        run.display.start(self.stage.steps, total)
        while (done := self.stage.steps) < total:
            random = np.random.default_rng([run.seed % 2**64, self.stage.generation, done])
            losses.append(self._learner.step(learnt, random, done, total))
            self.stage = self.stage._replace(steps=done + 1)
            run.display.advance(done + 1)
            if (done + 1) * REPORTS // total > done * REPORTS // total:
                measures = self._learner.measures(losses, held_out)
                run.record(self.stage.earlier_steps + done + 1, measures)
                losses.clear()
            self._keep_time()
        path = _model_path(self._run.folder, self.stage.generation)
        origin = (
            f"entrant train {self._method.game} nnue: generation {self.stage.generation} "
            f"of seed {run.seed}, on {len(learnt.kept)} positions"
        )
        self._learner.export(path.with_suffix(".onnx"), learnt, origin)
        model = self._method.load(str(path.with_suffix(".onnx")))
        champion = self._method.load(str(_model_path(self._run.folder, self.stage.champion)))
        search = champion.get("search", {}) if champion["kind"] == model["kind"] else {}
        save_model(path, {**model, "search": search})
        self.stage = self.stage._replace(learnt=True)

    def _examples(self) -> tuple[Positions, Positions]:
        """Load the training set and the held-out set. A lone file has to serve as both."""
        paths = list(enumerate(sorted(self._run.folder.glob("games-*.npz"))))
        paths = paths[-math.ceil(self._plan.window / GAMES_PER_FILE) :]
        read = partial(on_games, self._method.examples)
        tasks = ((str(path), load_arrays(path)) for _, path in paths)
        found = {task[0]: each for task, each in self._run.pool.as_finished(read, tasks, ahead=4)}
        learnt: list[Examples] = []
        held_out: list[Examples] = []
        for number, path in paths:
            (held_out if number % HELD_OUT_FILES == 1 else learnt).append(found[str(path)])
        if not any(examples["kept"].any() for examples in learnt or held_out):
            raise InputError(f"{self._run.folder}: it has no positions to learn from")
        return joined(learnt or held_out), joined(held_out or learnt[:1])

    def _gate(self) -> bool:
        """Test the new net by SPRT. If the games run out first, a lean to a gain passes."""
        stage, plan = self.stage, self._plan
        challenger = read_text(_model_path(self._run.folder, stage.generation))
        duel = partial(self._method.duel, challenger, self.champion(), plan.gate_nodes)
        seeds = self._seeds("gate", max(plan.gate_games // 2, 1))
        starts = range(len(stage.pairs), len(seeds), PAIRS_PER_TASK)
        tasks = ((start, seeds[start : start + PAIRS_PER_TASK]) for start in starts)
        early: dict[int, list[float]] = {}  # results count in order, so workers change no verdict
        results = self._run.pool.as_finished(partial(on_seeds, duel), tasks, ahead=1)
        self._run.display.start(len(stage.pairs), len(seeds))
        while not GATE.verdict(llr := GATE.llr(Counter(pairs := self.stage.pairs), 2)):
            if len(pairs) >= len(seeds):
                break
            while len(pairs) not in early:
                (start, _), early[start] = next(results)
            self.stage = self.stage._replace(pairs=[*pairs, *early.pop(len(pairs))])
            self._run.display.advance(len(self.stage.pairs))
            self._keep_time()
        remark = (
            f"generation {stage.generation} {'passes' if llr > 0 else 'fails'} against "
            f"{stage.champion}, with LLR {llr:.2f} after {2 * len(self.stage.pairs)} games"
        )
        at = stage.earlier_steps + stage.steps
        self._run.record(at, {"gate score": fmean(self.stage.pairs)}, remark)
        return llr > 0

    def _seeds(self, purpose: str, count: int) -> list[str]:
        return [f"{self._run.seed}/{self.stage.generation}/{purpose}/{n}" for n in range(count)]

    def _keep_time(self) -> None:
        if self._run.seconds_left <= 0:
            raise _TimeIsUpError
        if self._run.save_is_due:
            self.save()
