"""``entrant train gomoku dqn``: a dense net learns discounted results against a frozen copy."""

import copy
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from entrant.base.errors import reading
from entrant.training.gomoku.examples import SYMMETRIES, Rows, Variant, symmetries
from entrant.training.gomoku.net_games import Match, QPlay, spread
from entrant.training.gomoku.nets import DenseNet, publish, require_playable
from entrant.training.networks.checkpoint import Parts, restore_parts, save_parts
from entrant.training.networks.device import start_torch
from entrant.training.run import Chart, Options, Run, joined, open_run

CHART = Chart("step", [["loss"], ["against untrained", "against tree search"]])
SHARES = 16  # a round's steps are split into this many parts for the workers
UNTRAINED_GAMES = 40


class Plan(NamedTuple):
    variant: Variant
    hidden: list[int]
    train_every: int
    refresh_every: int
    discount: float
    epsilon: float
    epochs: int
    batch: int
    learning_rate: float
    test_games: int
    simulations: int

    def new_net(self) -> DenseNet:
        return DenseNet(self.variant.side, self.hidden)


def train(options: Options, plan: Plan, steps: int | None, device: str) -> Path:
    require_playable(plan.new_net)
    chosen = start_torch(options.seed, options.jobs, device)
    with open_run(options, "gomoku dqn", plan._asdict(), CHART) as run:
        learner = Learner(run, plan, chosen)
        for _ in run.steps(learner.rounds, steps and -(-steps // plan.train_every)):
            learner.play_round()
            if run.save_is_due:
                learner.save()
        if run.history and "against untrained" not in run.history[-1]:
            last = run.history[-1]["at"]
            run.record(last, learner.test(f"test {run.seed} {learner.rounds}"))
        learner.save()
    return options.out / "model.json"


class Learner:
    def __init__(self, run: Run, plan: Plan, device: torch.device) -> None:
        self.run, self.plan, self.device = run, plan, device
        self.net = plan.new_net().to(device)
        self.frozen = copy.deepcopy(self.net)
        self.optimiser = torch.optim.Adam(self.net.parameters(), plan.learning_rate)
        self.parts: Parts = {"net": self.net, "frozen": self.frozen, "optimiser": self.optimiser}
        with reading(str(run.checkpoint)):
            self.rounds = int(run.state.get("rounds", 0))
        self.untrained = publish(self.net, run.folder / "untrained", self.origin(0))
        restore_parts(run, self.parts)
        self.opponent = self.frozen.snapshot()

    def origin(self, rounds: int) -> str:
        steps = rounds * self.plan.train_every
        return f"entrant train gomoku dqn, seed {self.run.seed}, step {steps}"

    def save(self) -> None:
        save_parts(self.run, self.parts, {"rounds": self.rounds})
        publish(self.net, self.run.folder / "model", self.origin(self.rounds))

    def play_round(self) -> None:
        """Gather a round of transitions, and learn from them. They are not used again."""
        run, plan = self.run, self.plan
        self.rounds += 1
        steps, name = self.rounds * plan.train_every, f"{run.seed} {self.rounds}"
        share = -(-plan.train_every // SHARES)
        play = QPlay(
            plan.variant, self.net.snapshot(), self.opponent, share, plan.epsilon, plan.discount
        )
        stored = joined(spread(run.pool, play.gather, f"games {name}", SHARES))
        random = np.random.default_rng([run.seed % 2**64, self.rounds])
        measures = {"loss": self.learn(stored, random)}
        refresh = steps % plan.refresh_every < plan.train_every
        if refresh:
            self.frozen.load_state_dict(self.net.state_dict())
            self.opponent = self.frozen.snapshot()
        if refresh and np.isfinite(measures["loss"]):
            measures |= self.test(f"test {name}")
        run.record(steps, measures, "a new opponent" if refresh else "")

    def test(self, name: str) -> dict[str, float]:
        plan, pool, net = self.plan, self.run.pool, self.net.snapshot()
        raw = Match(plan.variant, net, self.untrained, 0)
        searching = Match(plan.variant, net, None, plan.simulations)
        return {
            "against untrained": raw.score(pool, name, UNTRAINED_GAMES),
            "against tree search": searching.score(pool, name, plan.test_games),
        }

    def learn(self, stored: Rows, random: np.random.Generator) -> float:
        """Fit the chosen moves' Q-values under random symmetries; return the mean squared error."""
        plan, losses = self.plan, []
        turns = symmetries(plan.variant.side)
        sources = np.argsort(turns, axis=1)
        boards = stored["planes"].reshape(len(stored["cell"]), -1, len(self.net.planes))
        for _ in range(plan.epochs):
            order = random.permutation(plan.train_every)
            for rows in np.split(order, range(plan.batch, len(order), plan.batch)):
                symmetry = random.integers(SYMMETRIES, size=len(rows))
                planes = boards[rows[:, None], sources[symmetry]].transpose(0, 2, 1)
                inputs, cells, targets = (
                    torch.as_tensor(each, device=self.device)
                    for each in (
                        planes.reshape(len(rows), -1).astype(np.float32),
                        turns[symmetry, stored["cell"][rows]].astype(np.int64),
                        stored["target"][rows],
                    )
                )
                chosen = self.net.q_values(inputs).gather(1, cells[:, None])[:, 0]
                loss = torch.nn.functional.mse_loss(chosen, targets)
                self.optimiser.zero_grad()
                torch.autograd.backward(loss)
                self.optimiser.step()
                losses.append(loss.detach())
        return float(torch.stack(losses).mean())
