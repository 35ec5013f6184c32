"""Halite's built-in bots, and which of them plays each kind of model."""

from entrant.bots.games import Catalogue, ModelBot, ModelFile, ModelFreeBot
from entrant.bots.halite.model_file import (
    DEFAULT_MODEL,
    POLICY_MODEL,
    STYLE_MODELS,
    load_model,
    shipped_model,
)
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.model import is_onnx
from entrant.engines.halite.state import State


def _read(path: str) -> ModelFile:
    if is_onnx(path):
        from entrant.bots.trained_file import KIND, is_trained

        return ModelFile(path, KIND if is_trained(path) else "onnx")
    return ModelFile(
        path, "planner", shipped_model() if path == DEFAULT_MODEL else load_model(path)
    )


def _sparring(config: BotConfig) -> Bot[State, str]:
    from entrant.bots.halite.sparring import BlockingBot, GreedyBot, RandomBot

    if config.bot == "blocking":
        return BlockingBot()
    return GreedyBot() if config.bot == "greedy" else RandomBot(config.seed)


CATALOGUE = Catalogue(
    "Halite",
    bots={
        "default": ModelBot(DEFAULT_MODEL),
        "policy": ModelBot(POLICY_MODEL, "the policy bot takes an ONNX net, which this is not"),
        "greedy": ModelFreeBot(_sparring),
        "random": ModelFreeBot(_sparring),
        "blocking": ModelFreeBot(_sparring),
        **{name: ModelBot(path) for name, path in STYLE_MODELS.items()},
    },
    kinds={
        "planner": "entrant.bots.halite.planner_bot:KIND",
        "onnx": "entrant.bots.halite.policy:KIND",
        "policy": "entrant.bots.halite.trained:KIND",
    },
    read=_read,
    first_model=STYLE_MODELS["plain"],
)
make_builtin = CATALOGUE.make_builtin
