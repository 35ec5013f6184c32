"""Trains a policy for any of the five games by PPO, and exports it for ``--model``.

python ppo.py kore --out kore.onnx
python ppo.py kore --out untrained.onnx --updates 0
entrant match kore kore.onnx untrained.onnx --games 100
"""

import argparse
from typing import Any

import gymnasium
import torch
from torch import Tensor, nn

import entrant.envs

LINES = "closed_threes open_threes closed_fours open_fours fives"
PLANES = [
    "mover",
    "waiter",
    *(f"{s}_{line}" for s in ("mover", "waiter") for line in LINES.split()),
]
GAMES: dict[str, dict[str, Any]] = {  # small spaces and shaped rewards, for a quick start
    "gomoku": {"size": 9, "planes": PLANES, "opening_moves": 2},
    "hive": {"max_moves": 100, "shaping": 1},
    "halite": {"ships": 16, "avoid_collisions": True, "shaping": 1},
    "kore": {"shipyards": 3, "shaping": 1},
    "nero": {"max_ticks": 1000, "shaping": 1},
}
ROWS, STEPS, EPOCHS, BATCH = 64, 64, 2, 512
RATE, DISCOUNT, TRACE, CLIP, ENTROPY = 1e-3, 0.99, 0.9, 0.2, 0.003


class BoardNet(nn.Module):
    """Gives a logit for each cell. It has only convolutions, so it plays on any size."""

    def __init__(self, planes: int, width: int = 16) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(nn.Conv2d(planes, width, 3, padding=1), nn.ReLU()),
            *(nn.Conv2d(width, width, 3, padding=1), nn.ReLU()),
        )
        self.policy, self.value = nn.Conv2d(width, 1, 1), nn.Linear(width, 1)

    def forward(self, board: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.body(board)
        return self.policy(hidden).flatten(1), self.value(hidden.mean((2, 3))).tanh()


class UnitNet(nn.Module):
    """Gives each unit its logits, from its own row, the globals, and the mean of all units."""

    def __init__(self, features: int, totals: int, logits: int, width: int = 96) -> None:
        super().__init__()
        self.unit, self.mix = nn.Linear(features, width), nn.Linear(width, width)
        self.team = nn.Sequential(nn.Linear(width + totals, width), nn.ReLU())
        self.context, self.policy = nn.Linear(width, width), nn.Linear(width, logits)
        self.value = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))

    def forward(self, seen: Any) -> tuple[Tensor, Tensor]:
        units, *totals = (seen["units"], seen["globals"]) if isinstance(seen, dict) else [seen]
        hidden, present = self.unit(units).relu(), units[:, :, :1]
        team = self.team(torch.cat([(hidden * present).sum(1) / (present.sum(1) + 1), *totals], 1))
        hidden = (self.mix(hidden) + self.context(team)[:, None]).relu()
        return self.policy(hidden).flatten(1), self.value(team)


def tensors(seen: Any) -> Any:
    """A UnitNet does not look at the board, so that is not kept."""
    if isinstance(seen, dict):
        return {name: torch.tensor(seen[name]) for name in ("units", "globals")}
    return torch.tensor(seen)


def each(apply: Any, *seen: Any) -> Any:
    if isinstance(seen[0], dict):
        return {name: apply([one[name] for one in seen]) for name in seen[0]}
    return apply(seen)


def log_chances(logits: Tensor, mask: Tensor, choices: tuple[int, ...]) -> list[Tensor]:
    """For each part of an order, the log-probabilities by row, unit and choice."""
    masked = logits.masked_fill(mask == 0, -50).view(len(logits), -1, sum(choices))
    return [part.log_softmax(2) for part in torch.split(masked, list(choices), 2)]


def log_chance(parts: list[Tensor], actions: Tensor) -> Tensor:
    """The log-probability of each unit's order."""
    taken = [part.gather(2, actions[:, :, [n]]) for n, part in enumerate(parts)]
    return torch.cat(taken, 2).sum(2)


def train(net: nn.Module, envs: Any, updates: int, seed: int) -> None:
    optimiser = torch.optim.Adam(net.parameters(), RATE)
    seen, info = envs.reset(seed=seed)
    for update in range(updates):
        optimiser.param_groups[0]["lr"] = RATE * (1 - update / updates)
        steps, outcomes = [], []
        with torch.no_grad():
            for _ in range(STEPS):
                inputs, mask = tensors(seen), torch.tensor(info["action_mask"])
                logits, value = net(inputs)
                parts = log_chances(logits, mask, envs.choices)
                noisy = [part - (-torch.rand_like(part).log()).log() for part in parts]
                actions = torch.stack([part.argmax(2) for part in noisy], 2)
                steps.append((inputs, mask, actions, log_chance(parts, actions), value[:, 0]))
                seen, reward, ended, _, info = envs.step(actions.view(envs.action_space.shape))
                outcomes.append((torch.tensor(reward), torch.tensor(~ended)))
            later, gain = net(tensors(seen))[1][:, 0], torch.zeros(ROWS)
        gains: list[Tensor] = []
        for (*_, value), (reward, going) in zip(steps[::-1], outcomes[::-1], strict=True):
            gain = reward + going * DISCOUNT * (later + TRACE * gain) - value  # GAE
            gains.insert(0, gain)
            later = value
        inputs, masks, actions, old, values = (
            each(torch.cat, *x) for x in zip(*steps, strict=True)
        )
        advantages = torch.cat(gains)
        returns, advantages = values + advantages, advantages / (advantages.std() + 1e-8)
        order = torch.cat([torch.randperm(len(old)) for _ in range(EPOCHS)])
        for rows in torch.split(order, BATCH):
            logits, value = net(each(lambda whole, rows=rows: whole[0][rows], inputs))
            parts = log_chances(logits, masks[rows], envs.choices)
            ratio = (log_chance(parts, actions[rows]) - old[rows]).exp()  # clipped unit by unit
            gain = advantages[rows, None] - advantages[rows].mean()
            progress = torch.min(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain)
            entropy = -torch.cat([part.exp() * part for part in parts], 2).sum(2)
            deciding = (old[rows] < -1e-6).sum().clamp(min=1)
            loss = (value[:, 0] - returns[rows]).square().mean()
            loss -= (progress + ENTROPY * entropy).sum() / deciding
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(net.parameters(), 1.0)
            optimiser.step()
        if update % 10 == 0:
            print(f"update {update} of {updates}: entropy {entropy.sum().item() / deciding:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a policy by PPO.")
    parser.add_argument("game", choices=GAMES, help="the game to learn")
    parser.add_argument("--out", required=True, help="the ONNX file to write")
    parser.add_argument("--updates", type=int, default=300, help=f"of {ROWS * STEPS} steps each")
    parser.add_argument("--opponent", help="a bot or a model (default: self-play)")
    parser.add_argument("--threads", type=int, default=1, help="for the games and for PyTorch")
    parser.add_argument("--seed", type=int, default=0, help="for the games and the weights")
    args = parser.parse_args()
    torch.manual_seed(args.seed)
    torch.set_num_threads(args.threads)
    options = GAMES[args.game].copy()
    options.update(opponent=args.opponent, self_play=not args.opponent)
    name = f"entrant/{args.game.capitalize()}-v0"
    envs = gymnasium.make_vec(name, ROWS, threads=args.threads, **options)
    seen, info = envs.reset(seed=args.seed)
    net: nn.Module
    if args.game == "gomoku":
        net = BoardNet(seen.shape[1])
    else:
        units, totals = (
            (seen["units"], len(seen["globals"][0])) if type(seen) is dict else (seen, 0)
        )
        net = UnitNet(units.shape[2], totals, info["action_mask"].shape[1] // units.shape[1])
    train(net, envs, args.updates, args.seed)
    choice = "likeliest" if args.game == "gomoku" else "sampled"
    entrant.envs.export_policy(net, args.out, envs, choice=choice)


if __name__ == "__main__":
    main()
