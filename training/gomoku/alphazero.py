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
from entrant.training.gomoku.net_games import (
    MAX_SEEDS,
    Match,
    joined_games,
    self_play,
    teacher_games,
)
from entrant.training.gomoku.nets import ResidualNet, publish, require_playable
from entrant.training.loop import Gate, Loop
from entrant.training.networks.checkpoint import Parts, restore_parts, save_parts
from entrant.training.networks.device import start_torch
from entrant.training.run import Chart, Json, Options, Run, joined, load_arrays, open_run

CHART = Chart("round", [["policy loss"], ["value loss"], ["gate score"]])
PLANE_SETS = {
    "stones": ("mover", "waiter", "empty"),
    "lines": ("mover", "waiter", "empty", *LINE_PLANES),
}
GATE_SCORE = 0.55
VALUE_WEIGHT = 2
WEIGHT_DECAY = 0.01
MAX_GRADIENT = 2
AVERAGED_SHARE = 0.2  # the mean weights span this share of a round, in place of a falling rate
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
    """Run or resume training, and return the best net's path."""
    require_playable(plan.new_net)
    chosen = start_torch(options.seed, options.jobs, device)
    with open_run(options, "gomoku alphazero", plan._asdict(), CHART) as run:
        return Trainer(run, plan, chosen, teacher_rounds).train(rounds)


class Trainer(Loop):
    """Trains one net throughout. The running mean of its weights challenges the best net so far.

    A round is a generation of the loop. The first rounds learn from the default bot, with no gate.
    """

    games_per_task = MAX_SEEDS
    remark = "from the teacher's games"

    def __init__(self, run: Run, plan: Plan, device: torch.device, teacher_rounds: int = 0) -> None:
        super().__init__(run)
        self.plan, self.device, self.teacher_rounds = plan, device, teacher_rounds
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
        publish(self.net, run.folder / "untrained", self.origin(0))
        restore_parts(run, self.parts)
        self.publish_best()

    def origin(self, number: int) -> str:
        return f"entrant train gomoku alphazero, seed {self.run.seed}, round {number}"

    def games_path(self, number: int) -> Path:
        return self.run.folder / f"games-{number}.npz"

    def play_round(self, number: int, taught: bool) -> None:
        """Run one whole round, on the teacher's games if it is ``taught``."""
        self.stage = self.stage._replace(generation=number)
        self.teacher_rounds = number if taught else 0
        self.advance()

    def play(self) -> None:
        plan, number = self.plan, self.stage.generation
        if len(self.taught) < number:
            self.taught.append(number <= self.teacher_rounds)
            self.games_path(number).unlink(missing_ok=True)  # it may hold the other kind of games
        if self.taught[-1]:
            work = partial(teacher_games, plan.variant, plan.teacher_nodes)
        else:
            work = partial(self_play, plan.variant, self.model, plan.simulations)
        seeds = self.seeds("game", plan.teacher_games if self.taught[-1] else plan.games)
        self.play_files(partial(joined_games, work), {self.games_path(number): seeds})

    def gate(self) -> Gate | None:
        if self.taught[-1]:
            return None
        origin = self.origin(self.stage.generation)
        candidate = publish(self.mean, self.run.folder / "candidate", origin)
        match = Match(self.plan.variant, candidate, self.model, self.plan.simulations)
        return Gate(match.pairs, self.plan.gate_games, GATE_SCORE)

    def promote(self) -> None:
        super().promote()
        self.best.load_state_dict(self.mean.state_dict())

    def publish_best(self) -> None:
        self.model = publish(self.best, self.run.folder / "model", self.origin(self.stage.champion))

    def write_checkpoint(self, state: Json) -> None:
        save_parts(self.run, self.parts, {**state, "taught": self.taught})

    def examples(self, taught: bool, window: int) -> Examples | None:
        """Load the last ``window`` rounds of the teacher's games, or of self-play."""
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
        """Learn from one batch, and return its policy loss and its value loss."""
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
