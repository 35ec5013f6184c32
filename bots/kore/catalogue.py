"""Kore's built-in bots, and which of them plays each kind of model."""

from entrant.bots.games import Catalogue, Facts, Kind, ModelBot, ModelFile, ModelFreeBot, Options
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.kore.model_file import DEFAULT_MODEL, SHIPPED, load_model, shipped_model
from entrant.bots.kore.settings import SETTINGS_BY_KIND
from entrant.bots.model import is_onnx
from entrant.bots.planner_model import describe_planner, load_planner, settings_for
from entrant.bots.settings import Setting, checked_settings, with_defaults
from entrant.engines.kore.state import State


def _read(path: str) -> ModelFile:
    if is_onnx(path):  # a net only scores the launches of the shipped planner
        return ModelFile(path, "onnx", shipped_model("planner"))
    model = shipped_model("planner") if path == DEFAULT_MODEL else load_model(path)
    return ModelFile(path, model["kind"], model)


def _planner(file: ModelFile, config: BotConfig) -> Bot[State, dict[str, str]]:
    from entrant.bots.kore.planner_bot import PlannerBot

    scorer = None
    if file.kind == "onnx":
        from entrant.bots.kore.scorer import NetScorer

        scorer = NetScorer(file.path)
    overrides = checked_settings(config.model_options, SETTINGS_BY_KIND[file.content["kind"]])
    return PlannerBot(file.content, overrides, scorer)


def _settings(file: ModelFile, bot: str) -> dict[str, Setting]:
    kind = file.content["kind"]
    return with_defaults(
        SETTINGS_BY_KIND[kind], settings_for(file.content, shipped_model(kind), [])
    )


def _describe_scorer(file: ModelFile, options: Options) -> Facts:
    from entrant.bots.kore.scorer import NetScorer

    return {"game": "kore", "kind": "onnx", **NetScorer(file.path).net.shapes()}


def _sparring(config: BotConfig) -> Bot[State, dict[str, str]]:
    from entrant.bots.kore.sparring import MinerBot, RandomBot

    return MinerBot() if config.bot == "miner" else RandomBot(config.seed)


_PLANNER = Kind({"default": _planner}, describe_planner, load_planner, _settings)

CATALOGUE = Catalogue(
    "Kore",
    bots={
        "default": ModelBot(DEFAULT_MODEL),
        "gravity": ModelBot(SHIPPED["gravity"], "expected the kind gravity, found '{kind}'"),
        "miner": ModelFreeBot(_sparring),
        "random": ModelFreeBot(_sparring),
    },
    kinds={
        "planner": _PLANNER,
        "gravity": _PLANNER._replace(bots={"default": _planner, "gravity": _planner}),
        "onnx": _PLANNER._replace(describe=_describe_scorer),
    },
    read=_read,
)
make_builtin = CATALOGUE.make_builtin
