"""Halite's built-in bots, and which of them fits a model file."""

from collections.abc import Mapping

from entrant.base.errors import InputError
from entrant.bots.games import Catalogue, ModelBot
from entrant.bots.halite.model_file import DEFAULT_MODEL, POLICY_MODEL, load_model, shipped_model
from entrant.bots.halite.planner_bot import PlannerBot
from entrant.bots.halite.settings import RANGES
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.model import header_facts, is_onnx
from entrant.bots.planner_model import checked_settings
from entrant.bots.settings import check_choices
from entrant.engines.halite.state import State

__all__ = ["BOTS", "DEFAULT_MODEL", "describe_model", "load_model", "make_builtin"]

BOTS = ("default", "policy", "greedy", "random")
_TOLD = ("origin", "width", "levels")  # by the metadata of a net that we trained


def make_builtin(config: BotConfig) -> Bot[State, str]:
    check_choices(config, "Halite", BOTS, [BotConfig().level])
    if config.bot in ("greedy", "random"):
        from entrant.bots.halite.sparring import GreedyBot, RandomBot

        if config.model or config.model_options:
            raise InputError(f"the {config.bot} bot takes no model")
        return GreedyBot() if config.bot == "greedy" else RandomBot(config.seed)
    if is_onnx(config.model) if config.model else config.bot == "policy":
        from entrant.bots.halite.policy import PolicyBot

        return PolicyBot(config.model or POLICY_MODEL, config.model_options, config.seed)
    if config.bot == "policy":
        raise InputError(f"{config.model}: the policy bot takes an ONNX net, which this is not")
    model = load_model(config.model) if config.model else shipped_model()
    return PlannerBot(model, checked_settings(config.model_options, RANGES))


def describe_model(path: str, options: Mapping[str, str] | None = None) -> dict[str, object]:
    if is_onnx(path):
        from entrant.bots.halite.policy import PolicyBot

        bot = PolicyBot(path, options or {})
        told = {key: bot.net.metadata[key] for key in _TOLD if key in bot.net.metadata}
        shapes = {"inputs": bot.net.input_shapes, "outputs": bot.net.output_shapes}
        header = {"game": "halite", "kind": "onnx", "bots": ["policy"]}
        return {**header, **told, **shapes, **bot.conventions}
    model = load_model(path)
    numbers = {"settings": model["settings"], "cases": model["cases"]}
    return {**header_facts(model), "bots": ["default"], **numbers}


CATALOGUE = Catalogue("Halite", dict.fromkeys(BOTS, ModelBot(DEFAULT_MODEL)))
vars(CATALOGUE).update(
    make_builtin=make_builtin, load_model=load_model, describe_model=describe_model
)
