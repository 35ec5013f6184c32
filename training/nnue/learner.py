"""Takes a student through its steps of learning, measures it and exports it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from entrant.bots.model import Model
from entrant.training.networks.checkpoint import Parts
from entrant.training.nnue.examples import Positions
from entrant.training.nnue.method import Method
from entrant.training.nnue.student import Losses, Step

JUDGED = 65_536  # the most held-out positions that are measured


class Learner:
    """Holds a student and its optimiser."""

    def __init__(self, method: Method, teacher: Model, width: int, device: torch.device) -> None:
        """Make the method's student for the teacher's kind, with its weights if they fit."""
        self._game = method.game
        make_student = method.other_students.get(teacher["kind"], method.student)
        self.student = student = make_student(width, device)
        if student.can_start_from(teacher):
            student.start_from(teacher)
        self.batch = student.batch
        self._optimiser = student.optimiser()
        self.parts: Parts = {"net": student, "optimiser": self._optimiser}

    def learn(self, batch: Any, step: Step) -> Losses:
        """Learn from a prepared batch. The losses stay tensors, so a GPU is not waited for."""
        self.student.schedule(self._optimiser, step)
        losses = self.student.losses_of(batch)
        self._optimiser.zero_grad()
        torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
        self._optimiser.step()
        self.student.keep_in_range()
        return {name: loss.detach() for name, loss in losses.items()}

    def step(self, learnt: Positions, random: np.random.Generator, done: int, steps: int) -> Losses:
        """Learn from a random batch of positions that are in memory."""
        count = len(learnt.kept)
        picks = learnt.kept[random.integers(count, size=min(self.batch, count))]
        return self.learn(self.student.prepare(learnt.examples, picks), Step(done, steps, count))

    def measures(self, steps: Sequence[Losses], held_out: Positions) -> dict[str, float]:
        """Return the mean losses of these steps, and the losses on the held-out positions."""
        picks = held_out.kept[-JUDGED:]
        if not len(picks):
            return _means(steps, "")
        with torch.no_grad():
            batches = np.array_split(picks, -(-len(picks) // self.batch))
            judged = [self.student.eval().losses(held_out.examples, batch) for batch in batches]
        self.student.train()
        return _means(steps, "") | _means(judged, "held-out ")

    def export(self, path: Path, checks: Positions, origin: str) -> Path:
        """Have the student write its model, and return the file's path."""
        return self.student.export(path, checks, {"game": self._game, "origin": origin})


def _means(batches: Sequence[Losses], prefix: str) -> dict[str, float]:
    return {
        prefix + name: torch.stack([each[name] for each in batches]).mean().item()
        for name in batches[0]
    }
