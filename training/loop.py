"""The self-play loop: in each generation the champion plays, a model learns, and a gate decides.

``fit``, ``nnue`` and ``alphazero`` are subclasses of ``Loop``. docs/design/training.md explains it.
"""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, TypeVar

import numpy as np

from entrant.arena.sprt import Sprt
from entrant.base.errors import reading
from entrant.base.files import read_text, write_atomically
from entrant.training.run import Arrays, Json, Run, joined, save_arrays

Task = TypeVar("Task")
Result = TypeVar("Result")
Seeds = Sequence[str]

PAIRS_PER_CHECK = 10  # the gate looks for a verdict this often, however the pairs were dealt


class Stage(NamedTuple):
    """Says how far a run has come. The checkpoint stores these fields, in this order."""

    generation: int = 1
    champion: int = 0  # the generation whose model plays the games
    earlier_steps: int = 0  # of learning, in the generations before this one
    steps: int = 0  # of learning, in this generation
    learnt: bool = False  # whether this generation's model is ready for the gate
    pairs: Sequence[float] = ()  # its score in each pair of the gate's games so far


class Gate(NamedTuple):
    """Describes the match that a new model must win to become the champion."""

    duel: Callable[[Seeds], list[float]]  # plays a pair per seed, and gives the new model's scores
    games: int  # at most
    pass_score: float  # the share of the points that it needs


class _TimeIsUpError(Exception):
    pass


class Loop(ABC):
    """Runs, times, records and resumes the generations. A subclass supplies their steps."""

    games_per_task: int  # at most, since an interrupt waits for the workers' present tasks
    pausable = False  # whether --minutes may stop it inside a generation
    remark = ""  # is reported for a generation that has no gate

    def __init__(self, run: Run) -> None:
        self.run = run
        with reading(str(run.checkpoint)):
            done = len(run.history)  # older checkpoints of whole generations have no stage
            stage = Stage(*run.state.get("stage", (done + 1, run.state.get("best_round", done))))
            generation, champion, earlier_steps, steps = map(int, stage[:4])
            pairs = tuple(map(float, stage.pairs))
            self.stage = Stage(generation, champion, earlier_steps, steps, stage.learnt, pairs)
            self._measures = {k: float(v) for k, v in run.state.get("measures", {}).items()}

    @abstractmethod
    def play(self) -> None:
        """Put this generation's games on disk, as a rule by calling ``play_files``."""

    @abstractmethod
    def learn(self, random: np.random.Generator) -> dict[str, float]:
        """Make this generation's model, and return the measures to record with its verdict."""

    def gate(self) -> Gate | None:
        """Describe the new model's test. Without one, it becomes the champion at once."""
        return None

    def promote(self) -> None:
        """Make the new model the champion."""
        self.stage = self.stage._replace(champion=self.stage.generation)

    def publish_best(self) -> None:
        """Write the champion to ``model.json``."""
        champion = read_text(self.model_path(self.stage.champion))
        write_atomically(self.run.folder / "model.json", champion)

    def write_checkpoint(self, state: Json) -> None:
        """Save the loop's state. A subclass adds whatever else it needs to resume."""
        self.run.save(state)

    @property
    def progress(self) -> int:
        """Return the present place on the horizontal axis of the learning curves."""
        return self.stage.generation

    def train(self, last: int | None) -> Path:
        """Go on to generation ``last``, or until the time is up. Return the champion's path."""
        done = self.stage.generation - 1
        every = count() if last is None else range(done, last)
        with suppress(_TimeIsUpError):
            for _ in every if self.pausable else self.run.steps(done, last):
                self.advance()
        self.publish_best()
        return self.run.folder / "model.json"

    def advance(self) -> None:
        """Run what is left of the present generation."""
        if not self.stage.learnt:
            if not self.stage.steps:
                self.play()
            random = np.random.default_rng([self.run.seed % 2**64, self.stage.generation])
            self._measures = self.learn(random)
            self.stage = self.stage._replace(learnt=True)
        passed, remark = True, self.remark
        if gate := self.gate():
            self.save()
            passed, remark = self._test(gate)
            self._measures["gate score"] = fmean(self.stage.pairs)
        self.run.record(self.progress, self._measures, remark)
        if passed:
            self.promote()
        generation, champion, earlier_steps, steps = self.stage[:4]
        self.stage, self._measures = Stage(generation + 1, champion, earlier_steps + steps), {}
        self.save()
        self.publish_best()

    def save(self) -> None:
        self.write_checkpoint({"stage": self.stage, "measures": self._measures})

    def keep_time(self) -> None:
        """Mark a point from which the run can resume. It saves when due, and stops when late."""
        if self._is_late():
            self.save()
            raise _TimeIsUpError
        if self.run.save_is_due:
            self.save()

    def in_time(self, tasks: Iterable[Task]) -> Iterator[Task]:
        """Yield the first task, and then further ones for as long as there is time."""
        for task in tasks:
            yield task
            if self._is_late():
                return

    def model_path(self, generation: int) -> Path:
        return self.run.folder / f"generation-{generation}.json"

    def seeds(self, purpose: str, number: int) -> list[str]:
        return [f"{self.run.seed}/{self.stage.generation}/{purpose}/{n}" for n in range(number)]

    def play_files(self, play: Callable[[Seeds], Arrays], files: Mapping[Path, Seeds]) -> None:
        """Write each file that is missing, with a game for each of its seeds."""
        missing = {path: seeds for path, seeds in files.items() if not path.exists()}
        if not missing:
            return
        games, played = sum(map(len, missing.values())), 0
        dealt = {path: self._deal(seeds, games) for path, seeds in missing.items()}
        tasks = (task for file in self.in_time(dealt.values()) for task in file)
        results, parts = self._in_order(play, tasks), []
        self.run.display.start(0, games)
        for path, file in dealt.items():
            for seeds, part in zip(file, results, strict=False):
                parts.append(part)
                self.run.display.advance(played := played + len(seeds))
            if parts:
                save_arrays(path, joined(parts))
                parts.clear()
        self.keep_time()

    def _test(self, gate: Gate) -> tuple[bool, str]:
        """Play pairs until an SPRT ends or the games run out. The pass score then decides.

        The SPRT's two hypotheses lie equally far, in Elo, on either side of the pass score.
        """
        sprt = Sprt(0, 800 * math.log10(gate.pass_score / (1 - gate.pass_score)), model="logistic")
        seeds, pairs = self.seeds("gate", -(-gate.games // 2)), list(self.stage.pairs)

        def is_over() -> bool:
            due = pairs and len(pairs) % PAIRS_PER_CHECK == 0
            return len(pairs) >= len(seeds) or bool(due and sprt.verdict(llr()))

        def llr() -> float:
            return sprt.llr(Counter(pairs), 2)

        tasks = self._deal(seeds[len(pairs) :], len(seeds), PAIRS_PER_CHECK)
        results = self._in_order(gate.duel, tasks)
        self.run.display.start(len(pairs), len(seeds))
        while not is_over():
            for score in next(results):
                if not is_over():
                    pairs.append(score)
            self.stage = self.stage._replace(pairs=tuple(pairs))
            self.run.display.advance(len(pairs))
            self.keep_time()
        passed = fmean(pairs) >= gate.pass_score
        return passed, (
            f"generation {self.stage.generation} {'passes' if passed else 'fails'} against "
            f"{self.stage.champion}, with LLR {llr():.2f} after {2 * len(pairs)} games"
        )

    def _is_late(self) -> bool:
        return self.pausable and self.run.seconds_left <= 0

    def _deal(self, seeds: Seeds, total: int, most: float = math.inf) -> list[Seeds]:
        """Split seeds into tasks, so small that ``total`` seeds would occupy every worker."""
        size = int(min(-(-total // self.run.pool.slots), self.games_per_task, most))
        return [seeds[start : start + size] for start in range(0, len(seeds), size)]

    def _in_order(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Yield results in the order of the tasks, so that the workers' speeds change nothing."""
        results = self.run.pool.as_finished(partial(_numbered, work), enumerate(tasks), ahead=1)
        early: dict[int, Result] = {}
        wanted = 0
        for (number, _), result in results:
            early[number] = result
            while wanted in early:
                yield early.pop(wanted)
                wanted += 1


def _numbered(work: Callable[[Task], Result], task: tuple[int, Task]) -> Result:
    return work(task[1])
