"""Kore's built-in bots, and which of them fits a model file."""

from entrant.base.errors import InputError
from entrant.bots.games import Catalogue, ModelBot
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.kore.model_file import DEFAULT_MODEL, load_model, shipped_model
from entrant.bots.kore.planner_bot import PlannerBot
from entrant.bots.kore.settings import RANGES
from entrant.bots.model import header_facts, is_onnx
from entrant.bots.planner_model import checked_settings
from entrant.bots.settings import check_choices
from entrant.engines.kore.state import State

__all__ = ["BOTS", "DEFAULT_MODEL", "describe_model", "load_model", "make_builtin"]

BOTS = ("default", "gravity", "miner", "random")


def make_builtin(config: BotConfig) -> Bot[State, dict[str, str]]:
    check_choices(config, "Kore", BOTS, [BotConfig().level])
    if config.bot in ("miner", "random"):
        from entrant.bots.kore.sparring import MinerBot, RandomBot

        if config.model or config.model_options:
            raise InputError(f"the {config.bot} bot takes no model")
        return MinerBot() if config.bot == "miner" else RandomBot(config.seed)
    model, scorer = shipped_model("gravity" if config.bot == "gravity" else "planner"), None
    if config.model and is_onnx(config.model) and config.bot == "default":
        from entrant.bots.kore.scorer import NetScorer

        scorer = NetScorer(config.model)
    elif config.model:
        model = load_model(config.model)
    if config.bot == "gravity" and model["kind"] != "gravity":
        raise InputError(f"{config.model}: expected the kind gravity, found '{model['kind']}'")
    return PlannerBot(model, checked_settings(config.model_options, RANGES[model["kind"]]), scorer)


def describe_model(path: str) -> dict[str, object]:
    if is_onnx(path):
        from entrant.bots.kore.scorer import NetScorer

        net = NetScorer(path).net
        shapes = {"inputs": net.input_shapes, "outputs": net.output_shapes}
        return {"game": "kore", "kind": "onnx", **shapes}
    model = load_model(path)
    return {**header_facts(model), "settings": model["settings"], "cases": model["cases"]}


CATALOGUE = Catalogue("Kore", dict.fromkeys(BOTS, ModelBot(DEFAULT_MODEL)))
vars(CATALOGUE).update(
    make_builtin=make_builtin, load_model=load_model, describe_model=describe_model
)
