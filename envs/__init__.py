"""Gymnasium and PettingZoo environments. docs/reference/environments.md explains them.

Importing this package registers ``entrant/NAME-v0`` with Gymnasium for each game that has one.
"""

from typing import TYPE_CHECKING, Any

from entrant.base.errors import InputError

try:
    import gymnasium
    import pettingzoo  # noqa: F401
except ImportError as error:
    raise ImportError(
        f"entrant.envs needs {error.name}: pip install 'entrant[envs]'", name=error.name
    ) from None

from entrant.base import formats
from entrant.base.files import FilePath
from entrant.base.registry import GAMES
from entrant.envs.games import ENVIRONMENT
from entrant.envs.multi_agent import SimultaneousEnv, TurnBasedEnv
from entrant.envs.single_agent import SingleEnv, VectorEnv

if TYPE_CHECKING:
    import torch

__all__ = [
    "SimultaneousEnv",
    "SingleEnv",
    "TurnBasedEnv",
    "VectorEnv",
    "aec_env",
    "export_policy",
    "parallel_env",
]


def aec_env(game: str, **options: Any) -> TurnBasedEnv:
    """Make a PettingZoo environment of a turn-based game, with an agent for each seat."""
    if not GAMES[game].turn_based:
        raise InputError(f"all seats of {game} act at once, so use parallel_env({game!r})")
    return TurnBasedEnv(game, **options)


def parallel_env(game: str, **options: Any) -> SimultaneousEnv:
    """Make a PettingZoo environment of a game whose seats all act at once."""
    if GAMES[game].turn_based:
        raise InputError(f"{game} is turn-based, so use aec_env({game!r})")
    return SimultaneousEnv(game, **options)


def export_policy(
    module: "torch.nn.Module", path: FilePath, env: Any, *, choice: str = "likeliest"
) -> float:
    """Write a policy as an ONNX file that ``--model`` plays, with the spaces of ``env``.

    ``module`` takes a batch of observations, as a tensor or a dict of tensors, and returns logits
    in the order of the action mask, or those and a value. With ``choice="sampled"`` the bot draws
    its actions, as in training. The file is written only if onnxruntime agrees with the module on
    real positions; the largest difference is returned.
    """
    from entrant.training.networks import require_torch

    require_torch()
    from entrant.envs.export import export

    made = getattr(env, "unwrapped", None)
    if not isinstance(made, SingleEnv | VectorEnv | TurnBasedEnv | SimultaneousEnv):
        raise InputError(f"expected an environment of entrant.envs, found {type(env).__name__}")
    return export(module, path, made.games.game, made.games.options, choice)


for _game in filter(ENVIRONMENT.exists, GAMES.built_in):
    gymnasium.register(
        f"entrant/{_game.capitalize()}-v{formats.ENVIRONMENT.version - 1}",
        "entrant.envs.single_agent:SingleEnv",
        vector_entry_point="entrant.envs.single_agent:VectorEnv",
        kwargs={"game": _game},
    )
