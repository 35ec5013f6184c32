"""Kore's built-in bots, and which of them plays each kind of model."""

from entrant.bots.games import Catalogue, ModelBot, ModelFile, ModelFreeBot
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.kore.model_file import DEFAULT_MODEL, SHIPPED, load_model, shipped_model
from entrant.bots.model import is_onnx
from entrant.engines.kore.state import State


def _read(path: str) -> ModelFile:
    if is_onnx(path):
        from entrant.bots.trained_file import KIND, is_trained

        if is_trained(path):
            return ModelFile(path, KIND)
        # Any other net only scores the launches of the shipped planner.
        return ModelFile(path, "onnx", shipped_model("planner"))
    model = shipped_model("planner") if path == DEFAULT_MODEL else load_model(path)
    return ModelFile(path, model["kind"], model)


def _sparring(config: BotConfig) -> Bot[State, dict[str, str]]:
    from entrant.bots.kore.sparring import MinerBot, RandomBot

    return MinerBot() if config.bot == "miner" else RandomBot(config.seed)


CATALOGUE = Catalogue(
    "Kore",
    bots={
        "default": ModelBot(DEFAULT_MODEL),
        "gravity": ModelBot(SHIPPED["gravity"], "expected the kind gravity, found '{kind}'"),
        "miner": ModelFreeBot(_sparring),
        "random": ModelFreeBot(_sparring),
    },
    kinds={
        "planner": "entrant.bots.kore.planner_bot:PLANNER",
        "gravity": "entrant.bots.kore.planner_bot:GRAVITY",
        "onnx": "entrant.bots.kore.scorer:KIND",
        "policy": "entrant.bots.kore.trained:KIND",
    },
    read=_read,
)
make_builtin = CATALOGUE.make_builtin
