"""Trains a policy with Stable-Baselines3's MaskablePPO, and exports it for ``--model``.

pip install sb3-contrib
python maskable_ppo.py gomoku --out gomoku.onnx
entrant match gomoku gomoku.onnx random --size 9
"""

import argparse
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import entrant.envs

GAMES: dict[str, dict[str, Any]] = {  # its usual net is dense, so the spaces are kept small
    "gomoku": {"size": 9},
    "hive": {"max_moves": 100},
    "halite": {"ships": 8, "avoid_collisions": True},
    "kore": {"shipyards": 2},
    "nero": {"max_ticks": 1000},
}


class Logits(torch.nn.Module):
    """The part of a policy that leads from observations to logits."""

    def __init__(self, policy: Any) -> None:
        super().__init__()
        self.features = policy.pi_features_extractor
        self.head = torch.nn.Sequential(policy.mlp_extractor.policy_net, policy.action_net)

    def forward(self, observations: Any) -> Any:
        return self.head(self.features(observations))


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a policy by MaskablePPO.")
    parser.add_argument("game", choices=GAMES, help="the game to learn")
    parser.add_argument("--out", required=True, help="the ONNX file to write")
    parser.add_argument("--steps", type=int, default=200_000, help="to train for")
    parser.add_argument("--opponent", default="random", help="a bot or a model")
    args = parser.parse_args()

    def make() -> gymnasium.Env[Any, Any]:
        name = f"entrant/{args.game.capitalize()}-v0"
        return gymnasium.make(name, opponent=args.opponent, shaping=1, **GAMES[args.game])

    envs = make_vec_env(make, n_envs=8, seed=0)
    several = isinstance(envs.observation_space, gymnasium.spaces.Dict)
    policy = "MultiInputPolicy" if several else "MlpPolicy"
    model = MaskablePPO(policy, envs, n_steps=128, batch_size=256, n_epochs=4, seed=0, verbose=1)
    model.learn(args.steps)
    entrant.envs.export_policy(Logits(model.policy), args.out, make())


if __name__ == "__main__":
    main()
