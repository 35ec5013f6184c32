"""Halite's built-in bots, and which of them plays each kind of model."""

from entrant.bots.games import Catalogue, Facts, Kind, ModelBot, ModelFile, ModelFreeBot, Options
from entrant.bots.halite.model_file import DEFAULT_MODEL, POLICY_MODEL, load_model, shipped_model
from entrant.bots.halite.settings import SETTINGS
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.model import is_onnx
from entrant.bots.planner_model import describe_planner, load_planner, settings_for
from entrant.bots.settings import Setting, checked_settings, with_defaults
from entrant.engines.halite.state import State

_TOLD = ("origin", "width", "levels")  # by the metadata of a net that we trained


def _read(path: str) -> ModelFile:
    if is_onnx(path):
        return ModelFile(path, "onnx")
    return ModelFile(
        path, "planner", shipped_model() if path == DEFAULT_MODEL else load_model(path)
    )


def _planner(file: ModelFile, config: BotConfig) -> Bot[State, str]:
    from entrant.bots.halite.planner_bot import PlannerBot

    return PlannerBot(file.content, checked_settings(config.model_options, SETTINGS))


def _settings(file: ModelFile, bot: str) -> dict[str, Setting]:
    return with_defaults(SETTINGS, settings_for(file.content, shipped_model(), []))


def _policy(file: ModelFile, config: BotConfig) -> Bot[State, str]:
    from entrant.bots.halite.policy import PolicyBot

    return PolicyBot(file.path, config.model_options, config.seed)


def _describe_policy(file: ModelFile, options: Options) -> Facts:
    from entrant.bots.halite.policy import PolicyBot

    bot = PolicyBot(file.path, options)
    told = {key: bot.net.metadata[key] for key in _TOLD if key in bot.net.metadata}
    return {"game": "halite", "kind": "onnx", **told, **bot.net.shapes(), **bot.conventions}


def _sparring(config: BotConfig) -> Bot[State, str]:
    from entrant.bots.halite.sparring import GreedyBot, RandomBot

    return GreedyBot() if config.bot == "greedy" else RandomBot(config.seed)


CATALOGUE = Catalogue(
    "Halite",
    bots={
        "default": ModelBot(DEFAULT_MODEL),
        "policy": ModelBot(POLICY_MODEL, "the policy bot takes an ONNX net, which this is not"),
        "greedy": ModelFreeBot(_sparring),
        "random": ModelFreeBot(_sparring),
    },
    kinds={
        "planner": Kind({"default": _planner}, describe_planner, load_planner, _settings),
        "onnx": Kind({"policy": _policy}, _describe_policy, load_planner),
    },
    read=_read,
)
make_builtin = CATALOGUE.make_builtin
