"""``entrant train gomoku alphazero``: a residual net learns from tree searches, behind a gate."""

import copy
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from entrant.base.errors import reading
from entrant.engines.gomoku.planes import LINE_PLANES, Planes
from entrant.training.gomoku.examples import SYMMETRIES, Examples, Rows, Variant
from entrant.training.gomoku.net_games import Match, self_play, spread, teacher_games
from entrant.training.gomoku.nets import ResidualNet, publish, require_playable
from entrant.training.networks.checkpoint import Parts, restore_parts, save_parts
from entrant.training.networks.device import start_torch
from entrant.training.run import Chart, Options, Run, joined, load_arrays, open_run, save_arrays

CHART = Chart("round", [["policy loss"], ["value loss"], ["gate score"]])
PLANE_SETS = {
    "stones": ("mover", "waiter", "empty"),
    "lines": ("mover", "waiter", "empty", *LINE_PLANES),
}
GATE_SCORE = 0.55
VALUE_WEIGHT = 2
WEIGHT_DECAY = 0.01
MAX_GRADIENT = 2
AVERAGED_SHARE = 0.2  # of a round's steps; a running mean of the weights stands in for a schedule
TUNING_RATE = 0.25  # of the learning rate, for self-play that follows the teacher's games
TEACHER_WINDOW = 40  # rounds
OWN_WINDOW = 8


class Plan(NamedTuple):
    variant: Variant
    planes: str
    blocks: int
    channels: int
    teacher_games: int
    teacher_nodes: int
    games: int
    simulations: int
    gate_games: int
    steps: int
    batch: int
    learning_rate: float

    def new_net(self) -> ResidualNet:
        return ResidualNet(self.variant.side, PLANE_SETS[self.planes], self.blocks, self.channels)


def train(
    options: Options, plan: Plan, rounds: int | None, teacher_rounds: int, device: str
) -> Path:
    require_playable(plan.new_net)
    chosen = start_torch(options.seed, options.jobs, device)
    with open_run(options, "gomoku alphazero", plan._asdict(), CHART) as run:
        trainer = Trainer(run, plan, chosen)
        for number in run.steps(len(trainer.taught), rounds):
            trainer.play_round(number, taught=number <= teacher_rounds)
    return options.out / "model.json"


class Trainer:
    """Trains one net throughout. The running mean of its weights challenges the best net so far."""

    def __init__(self, run: Run, plan: Plan, device: torch.device) -> None:
        self.run, self.plan, self.device = run, plan, device
        self.net = plan.new_net().to(device)
        self.mean, self.best = copy.deepcopy(self.net), copy.deepcopy(self.net)
        self.optimiser = torch.optim.AdamW(self.net.parameters(), weight_decay=WEIGHT_DECAY)
        self.parts: Parts = {
            "net": self.net,
            "mean": self.mean,
            "best": self.best,
            "optimiser": self.optimiser,
        }
        with reading(str(run.checkpoint)):
            self.taught = [bool(each) for each in run.state.get("taught", [])]  # for each round
            self.best_round = int(run.state.get("best_round", 0))
        publish(self.net, run.folder / "untrained", self.origin(0))
        restore_parts(run, self.parts)
        self.publish_best()

    def origin(self, number: int) -> str:
        return f"entrant train gomoku alphazero, seed {self.run.seed}, round {number}"

    def publish_best(self) -> None:
        self.model = publish(self.best, self.run.folder / "model", self.origin(self.best_round))

    def games_path(self, number: int) -> Path:
        return self.run.folder / f"games-{number}.npz"

    def play_round(self, number: int, taught: bool) -> None:
        run, plan = self.run, self.plan
        if taught:
            work, count = (
                partial(teacher_games, plan.variant, plan.teacher_nodes),
                plan.teacher_games,
            )
        else:
            work, count = partial(self_play, plan.variant, self.model, plan.simulations), plan.games
        games = spread(run.pool, work, f"games {run.seed} {number}", count)
        save_arrays(self.games_path(number), joined(games))
        self.taught.append(taught)
        measures = self.learn(np.random.default_rng([run.seed % 2**64, number]))
        if not taught:
            candidate = publish(self.mean, run.folder / "candidate", self.origin(number))
            gate = Match(plan.variant, candidate, self.model, plan.simulations)
            measures["gate score"] = gate.score(
                run.pool, f"gate {run.seed} {number}", plan.gate_games
            )
        passed = taught or measures["gate score"] >= GATE_SCORE
        remark = "from the teacher's games" if taught else "promoted" if passed else "not promoted"
        run.record(number, measures, remark)
        if passed:
            self.best.load_state_dict(self.mean.state_dict())
            self.best_round = number
        save_parts(run, self.parts, {"taught": self.taught, "best_round": self.best_round})
        self.publish_best()

    def examples(self, taught: bool, window: int) -> Examples | None:
        numbers = [n for n, each in enumerate(self.taught, 1) if each == taught][-window:]
        parts = [load_arrays(self.games_path(number)) for number in numbers]
        with reading(str(self.run.folder / "games-*.npz")):
            return Examples(parts, self.plan.variant, Planes(self.net.planes)) if parts else None

    def learn(self, random: np.random.Generator) -> dict[str, float]:
        """Train for a round. The teacher's games fill the part of a batch that self-play leaves."""
        plan = self.plan
        teacher, own = self.examples(True, TEACHER_WINDOW), self.examples(False, OWN_WINDOW)
        owned = min(-(-SYMMETRIES * len(own or ()) // plan.steps), plan.batch)
        owned = owned if teacher else plan.batch
        sources = [(own, owned), (teacher, plan.batch - owned)]
        for group in self.optimiser.param_groups:
            group["lr"] = plan.learning_rate * (TUNING_RATE if teacher and own else 1)
        losses = [
            self.step(joined([each.draw(count, random) for each, count in sources if each]))
            for _ in range(plan.steps)
        ]
        policy, value = torch.stack(losses).mean(0).tolist()
        return {"policy loss": policy, "value loss": value}

    def step(self, batch: Rows) -> torch.Tensor:
        planes, policy, chance = (
            torch.from_numpy(batch[name]).to(self.device) for name in ("planes", "policy", "chance")
        )
        moves, winning = self.net.logits(planes.permute(0, 3, 1, 2))
        policy_loss = functional.cross_entropy(moves, policy)
        value_loss = functional.binary_cross_entropy_with_logits(winning[:, 0], chance)
        self.optimiser.zero_grad()
        torch.autograd.backward(policy_loss + VALUE_WEIGHT * value_loss)
        torch.nn.utils.clip_grad_norm_(self.net.parameters(), MAX_GRADIENT)
        self.optimiser.step()
        with torch.no_grad():
            for mean, weights in zip(self.mean.parameters(), self.net.parameters(), strict=True):
                mean.lerp_(weights, min(1 / (AVERAGED_SHARE * self.plan.steps), 1))
            return torch.stack([policy_loss, value_loss])
