"""Gomoku's built-in bots, and which of them fits a model file."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from entrant.base.errors import InputError, naming
from entrant.base.files import read_text
from entrant.bots.games import Catalogue, ModelBot
from entrant.bots.gomoku.search_bot import SearchBot
from entrant.bots.gomoku.settings import LEVELS, PLAYOUT_SETTINGS, SETTINGS_BY_KIND, TREE_SETTINGS
from entrant.bots.gomoku.tensors import SEARCHED_KINDS, Evaluators, evaluators
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.model import Model, header_facts, is_onnx, parse_model, require_kind, section
from entrant.bots.settings import check_choices, search_settings, with_settings
from entrant.engines.gomoku.board import Board

if TYPE_CHECKING:  # the default bot starts without the modules for nets
    from entrant.bots.gomoku.nets import Net
    from entrant.bots.onnx_net import OnnxNet

BOTS = ("default", "tables", "mcts", "playouts", "policy", "random")
KINDS = (*SEARCHED_KINDS, "network", "dense")
_MODELS = os.path.join(os.path.dirname(__file__), "models")
DEFAULT_MODEL = os.path.join(_MODELS, "default.json")
TABLES_MODEL = os.path.join(_MODELS, "tables.json")
NET_MODEL = os.path.join(_MODELS, "mcts.json")
_SHIPPED = {"default": DEFAULT_MODEL, "tables": TABLES_MODEL}


def make_builtin(config: BotConfig) -> Bot[Board, str]:
    check_choices(config, "Gomoku", BOTS, LEVELS)
    if config.bot == "random":
        from entrant.bots.random_bot import make_random_bot

        return make_random_bot(config)
    if config.bot == "playouts":
        if config.model:
            raise InputError("the playouts bot takes no model")
        return _tree_bot(None, config)
    path = config.model or _SHIPPED.get(config.bot, NET_MODEL)
    model = _read_model(path)
    kind = model["kind"] if isinstance(model, dict) else "onnx"
    if config.bot == "tables" and kind != "patterns":
        raise InputError(f"{path}: the tables bot takes pattern tables, not the kind {kind}")
    if not isinstance(model, dict) or kind not in SEARCHED_KINDS:
        return _net_bot(path, model, config)
    if config.bot == "policy":
        raise InputError(f"{path}: the policy bot plays a net for mcts, not the kind {kind}")
    if config.bot == "mcts":
        return _tree_bot(_evaluators(path, model), config)
    return bot_of_model(model, config, path)


def make_search_bot(config: BotConfig) -> SearchBot:
    """``default`` or ``tables``, with a model that alpha-beta can search with."""
    bot = make_builtin(config)
    if not isinstance(bot, SearchBot):
        raise InputError(f"{config.model}: expected the kind {' or '.join(SEARCHED_KINDS)}")
    return bot


def bot_of_model(model: Model, config: BotConfig, name: str = "the model") -> SearchBot:
    with naming(name):
        require_kind(model, "gomoku", SEARCHED_KINDS)
    settings = search_settings(_model_settings(model), config.model_options)
    return SearchBot(_evaluators(name, model), settings, config)


def load_model(path: str, options: Mapping[str, str] = {}) -> Model:
    """An ONNX net is converted, and keeps ``options``."""
    model = _read_model(path)
    if not isinstance(model, dict):
        from entrant.bots.gomoku.convert import from_onnx

        return from_onnx(path, options)
    if options and not is_onnx(path):
        raise InputError(f"{path}: is JSON already; only an ONNX net converts with --model-option")
    if model["kind"] in SEARCHED_KINDS:
        _evaluators(path, model)
    else:
        _net(path, model, {})
    return with_settings(model, _model_settings(model), options)


def describe_model(path: str, options: Mapping[str, str] = {}) -> dict[str, object]:
    model = _read_model(path)
    facts: dict[str, object] = {"game": "gomoku", "kind": "onnx"}
    search = {}
    if isinstance(model, dict):
        facts, search = header_facts(model), {"search": _model_settings(model)}
        if model["kind"] in SEARCHED_KINDS:
            _evaluators(path, model)
            tensors = {name: tensor["shape"] for name, tensor in model["tensors"].items()}
            bots = ["default", *["tables"] * (model["kind"] == "patterns"), "mcts"]
            return {**facts, "bots": bots, "tensors": tensors, **search}
    net = _net(path, model, options)
    with naming(path):
        return {**facts, "bots": ["mcts", "policy"], **net.facts, **search, **net.probe()}


def _read_model(path: str) -> "Model | OnnxNet":
    """Checked, but for its tensors. An ONNX net of the kind ``nnue`` is converted."""
    if is_onnx(path):
        from entrant.bots.gomoku.nnue_onnx import converted

        return converted(path)
    text = read_text(path)
    with naming(path):
        model = parse_model(text)
        require_kind(model, "gomoku", KINDS)
        _model_settings(model)
    return model


def _evaluators(path: str, model: Model) -> Evaluators:
    with naming(path):
        return evaluators(model)


def _net(path: str, model: "Model | OnnxNet", options: Mapping[str, str]) -> "Net":
    from entrant.bots.gomoku.nets import json_net, onnx_net

    if not isinstance(model, dict):
        return onnx_net(path, options, model)
    with naming(path):
        return json_net(path, model, options)


def _model_settings(model: Model) -> dict[str, int]:
    defaults = SETTINGS_BY_KIND.get(model["kind"], TREE_SETTINGS)
    return search_settings(defaults, section(model, "search", defaults))


def _tree_bot(new_evaluator: Evaluators | None, config: BotConfig) -> Bot[Board, str]:
    """Guided by an evaluator, or else by playouts."""
    from entrant.bots.gomoku.tree_bot import TreeBot
    from entrant.engines.gomoku.policy_value import EvaluatorPolicyValue, PolicyValue

    guide = EvaluatorPolicyValue(new_evaluator()) if new_evaluator else PolicyValue()
    defaults = TREE_SETTINGS if new_evaluator else PLAYOUT_SETTINGS
    return TreeBot(guide, search_settings(defaults, config.model_options), config)


def _net_bot(path: str, model: "Model | OnnxNet", config: BotConfig) -> Bot[Board, str]:
    from entrant.bots.gomoku.conventions import settings_among
    from entrant.bots.gomoku.policy_bot import PolicyBot
    from entrant.bots.gomoku.tree_bot import TreeBot

    net = _net(path, model, config.model_options)
    defaults = _model_settings(model) if isinstance(model, dict) else TREE_SETTINGS
    settings = search_settings(defaults, settings_among(config.model_options))
    if config.bot == "policy":
        return PolicyBot(net.guide, net.check_size)
    return TreeBot(net.guide, settings, config, net.check_size)


CATALOGUE = Catalogue("Gomoku", dict.fromkeys(BOTS, ModelBot(DEFAULT_MODEL)))
vars(CATALOGUE).update(
    make_builtin=make_builtin, load_model=load_model, describe_model=describe_model
)
