"""Trains the U-Net to give the orders of the examples, by behaviour cloning."""

import copy
import math
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from entrant.base.errors import InputError, RunError, printable, reading
from entrant.bots.halite.features import BUILD_OR_SPAWN
from entrant.training.halite.batches import Sampler, split
from entrant.training.halite.examples import MOVE, NO_LABEL, SPAWN, Example
from entrant.training.halite.store import Game, open_store
from entrant.training.halite.unet import UNet
from entrant.training.networks.checkpoint import Parts, restore_parts, save_parts
from entrant.training.networks.device import start_torch
from entrant.training.networks.export import export_onnx
from entrant.training.networks.muon import Muon
from entrant.training.run import Chart, Options, Run, open_run

EXPORT_SECONDS = 60  # so that a run which is interrupted leaves a net to play
MODEL_NAME = "policy.onnx"
BUILD_WEIGHT = 20.0  # only about one order in 10,000 builds, so the net would never choose it
SPAWN_WEIGHT = 3.0
WARM_UP_STEPS, SETTLING_STEPS = 50, 2000
AVERAGED_SHARE = 0.05  # the export is a running mean of about this last part of the steps
JUDGED_BATCHES = 12
MAX_WEIGHTS = 200_000_000
_NEVER = -1e4
_CHART = Chart("step", [["loss", "held-out loss"], ["held-out agreement"]])


class Settings(NamedTuple):
    width: int
    levels: int
    batch: int
    rate: float


class BatchMetrics(NamedTuple):
    loss: Tensor  # the mean over the player's units
    agreement: Tensor  # the share of its ships whose likeliest action is the label


def imitate(
    options: Options, data: Sequence[Path], settings: Settings, steps: int | None, device: str
) -> str:
    """Train a Halite policy net on gathered examples, and return the path of its ONNX file.

    The jobs of ``options`` are PyTorch's threads.
    """
    with ExitStack() as stack:
        games = [game for place in data for game in stack.enter_context(open_store(place)).games()]
        if not games:
            raise InputError(f"{data[0]}: holds no examples")
        learner = _Learner(games, settings, options, device)
        run = stack.enter_context(open_run(options, "halite imitate", settings._asdict(), _CHART))
        restore_parts(run, learner.parts)
        done = learner.train(run, steps)
        path = options.out / MODEL_NAME
        learner.export(path, done)
    return str(path)


def judge(net: UNet, batch: Example, device: torch.device) -> BatchMetrics:
    """Measure the net on a batch, at the cells of the player's own ships and shipyard.

    No ship can build on a structure, so there that output is the spawn, and the other five share
    what is left of the probability.
    """
    places = torch.tensor(np.argwhere(batch.labels[..., MOVE] != NO_LABEL), device=device)
    board, extras, labels = (torch.tensor(field, device=device) for field in batch)
    logits, at = net.logits_at(board, extras, places), tuple(places.T)
    moves, spawns = labels[at][:, MOVE].long(), labels[at][:, SPAWN].float()
    on_structure, is_ship = board[at][:, 0] + board[at][:, 2] > 0, board[at][:, 1]
    builds = torch.arange(logits.shape[1], device=device) == BUILD_OR_SPAWN
    possible = logits.masked_fill(on_structure[:, None] & builds, _NEVER)
    move_loss = functional.cross_entropy(possible, moves, reduction="none")
    move_loss = move_loss * torch.where(moves == BUILD_OR_SPAWN, BUILD_WEIGHT, 1.0)
    spawn_odds = logits[:, BUILD_OR_SPAWN] - possible.logsumexp(1)
    yards = spawns != NO_LABEL
    spawn_loss = functional.binary_cross_entropy_with_logits(
        spawn_odds[yards], spawns[yards], reduction="sum"
    )
    agreed = ((possible.argmax(1) == moves) * is_ship).sum() / is_ship.sum().clamp(min=1)
    return BatchMetrics((move_loss.sum() + SPAWN_WEIGHT * spawn_loss) / len(moves), agreed)


class _Learner:
    def __init__(
        self, games: list[Game], settings: Settings, options: Options, device: str
    ) -> None:
        self._games, self._settings, self._seed = games, settings, options.seed
        learnt, held_out = split(games)
        self._sampler, self._held_out = Sampler(learnt), Sampler(held_out) if held_out else None
        with torch.device("meta"):
            weights = sum(p.numel() for p in UNet(settings.width, settings.levels).parameters())
        if weights > MAX_WEIGHTS:
            raise InputError(f"that net has {weights:,} weights; the limit is {MAX_WEIGHTS:,}")
        self._device = start_torch(options.seed, options.jobs, device)
        self._net = UNet(settings.width, settings.levels).to(self._device)
        self._mean = copy.deepcopy(self._net).requires_grad_(False)
        *hidden, last = (each for each in self._net.parameters() if each.ndim > 1)
        others = [last, *(each for each in self._net.parameters() if each.ndim == 1)]
        self._optimisers = {
            "muon": Muon(hidden, settings.rate),
            "adam": torch.optim.Adam(others, settings.rate, (0.9, 0.99)),
        }
        self.parts: Parts = {"net": self._net, "mean": self._mean, **self._optimisers}

    def train(self, run: Run, steps: int | None) -> int:
        with reading(str(run.checkpoint)):
            done, losses = int(run.state.get("step", 0)), []
        exported = -math.inf
        for step in run.steps(done, steps):
            losses.append(self._learn(step))
            done = step
            if done % _report_gap(done) == 0:
                self._report(run, done, losses)
            if run.save_is_due:
                save_parts(run, self.parts, {"step": done})
                if run.seconds > exported + EXPORT_SECONDS:
                    self.export(run.folder / MODEL_NAME, done)
                    exported = run.seconds
        if losses:
            self._report(run, done, losses)
        save_parts(run, self.parts, {"step": done})
        return done

    def export(self, path: Path, steps: int) -> None:
        names = sorted({game.name for game in self._games})
        teacher = printable(names[0]) if len(names) == 1 else f"{len(names)} players"
        examples = sum(game.turns for game in self._games)
        metadata = {
            "game": "halite",
            "origin": f"entrant train halite imitate: {steps} steps with seed {self._seed}, "
            f"on {examples} examples of {teacher}",
            "width": str(self._settings.width),
            "levels": str(self._settings.levels),
            "encoding": "standard",
            "output": "probabilities",
            "padding": "none",
            "choice": "sampled",
            "ending": "pile",
        }
        board, extras, _ = self._sampler.draw(self._random(0), 8)
        sides = {1: "height", 2: "width"}
        inputs, free = {"board": board, "globals": extras}, {"board": sides, "actions": sides}
        export_onnx(path, self._mean, inputs, ["actions"], metadata, free)

    def _random(self, step: int) -> np.random.Generator:
        """Seed a step's batch, which is the same whether or not the run was stopped before it."""
        return np.random.default_rng([self._seed % 2**64, step])

    def _learn(self, step: int) -> float:
        """Take a step. The rate ignores the run's length, so a run can be cut short or extended."""
        share = min(step / WARM_UP_STEPS, 1) / math.sqrt(1 + step / SETTLING_STEPS)
        batch = self._sampler.draw(self._random(step), self._settings.batch)
        loss = judge(self._net, batch, self._device).loss
        self._net.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self._net.parameters(), 1.0)
        for optimiser in self._optimisers.values():
            optimiser.param_groups[0]["lr"] = self._settings.rate * share
            optimiser.step()
        for mean, latest in zip(self._mean.parameters(), self._net.parameters(), strict=True):
            mean.lerp_(latest.detach(), min(1 / (AVERAGED_SHARE * step), 1))
        if not loss.isfinite():
            raise RunError(f"training diverged at step {step}; begin again with a lower --rate")
        return loss.item()

    def _report(self, run: Run, step: int, losses: list[float]) -> None:
        measures = {"loss": fmean(losses)}
        losses.clear()
        if self._held_out:
            random, count = self._random(0), self._settings.batch
            metrics = [
                judge(self._mean, self._held_out.draw(random, count), self._device)
                for _ in range(JUDGED_BATCHES)
            ]
            measures["held-out loss"] = fmean(each.loss.item() for each in metrics)
            measures["held-out agreement"] = fmean(each.agreement.item() for each in metrics)
        run.record(step, measures)


def _report_gap(step: int) -> int:
    return 20 if step <= 100 else 100 if step <= 1000 else 250
