"""Gomoku's built-in bots, and which of them fits a model file."""

import os
from functools import partial

from entrant.base.errors import InputError
from entrant.base.files import read_text
from entrant.bots.gomoku.search_bot import SearchBot
from entrant.bots.gomoku.settings import LEVELS, PLAYOUT_SETTINGS, SEARCH_SETTINGS, TREE_SETTINGS
from entrant.bots.gomoku.tensors import dense_guide, pattern_evaluators, require_size
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.model import Model, header_facts, is_onnx, parse_model, require_kind, section
from entrant.bots.settings import check_choices, search_settings
from entrant.engines.gomoku.board import Board

BOTS = ("default", "mcts", "playouts", "random")
KINDS = ("patterns", "dense")
DEFAULT_MODEL = os.path.join(os.path.dirname(__file__), "models", "default.json")


def make_builtin(config: BotConfig) -> Bot[Board, str]:
    check_choices(config, "Gomoku", BOTS, LEVELS)
    if config.bot == "random":
        from entrant.bots.random_bot import make_random_bot

        return make_random_bot(config)
    if config.bot == "playouts":
        if config.model:
            raise InputError("the playouts bot takes no model")
        return _tree_bot(None, config)
    if config.model and is_onnx(config.model):
        return _tree_bot(None, config)
    model = load_model(config.model or DEFAULT_MODEL)
    if config.bot == "default" and model["kind"] == "patterns":
        return _search_bot(model, config)
    return _tree_bot(model, config)


def make_search_bot(config: BotConfig) -> SearchBot:
    """The ``default`` bot, for a model of the kind ``patterns``."""
    return _search_bot(load_model(config.model or DEFAULT_MODEL), config)


def load_model(path: str) -> Model:
    if is_onnx(path):
        raise InputError(f"{path}: an ONNX net has no JSON form")
    text = read_text(path)
    try:
        model = parse_model(text)
        require_kind(model, "gomoku", KINDS)
        (pattern_evaluators if model["kind"] == "patterns" else dense_guide)(model)
        _model_settings(model)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    return model


def describe_model(path: str) -> dict[str, object]:
    if is_onnx(path):
        from entrant.bots.gomoku.policy_net import PolicyNet

        net = PolicyNet(path, {})
        shapes = {"inputs": net.net.input_shapes, "outputs": net.net.output_shapes}
        return {"game": "gomoku", "kind": "onnx", **shapes, "planes": net.planes, **net.conventions}
    model = load_model(path)
    tensors = {name: tensor["shape"] for name, tensor in model["tensors"].items()}
    return {**header_facts(model), "tensors": tensors, "search": _model_settings(model)}


def _model_settings(model: Model) -> dict[str, int]:
    defaults = SEARCH_SETTINGS if model["kind"] == "patterns" else TREE_SETTINGS
    return search_settings(defaults, section(model, "search", defaults))


def _search_bot(model: Model, config: BotConfig) -> SearchBot:
    settings = search_settings(_model_settings(model), config.model_options)
    return SearchBot(pattern_evaluators(model), settings, config)


def _tree_bot(model: Model | None, config: BotConfig) -> Bot[Board, str]:
    """Guided by the JSON model, else by the configuration's ONNX net, else by playouts."""
    from entrant.bots.gomoku.tree_bot import TreeBot
    from entrant.engines.gomoku.guides import CallbackGuide, EvaluatorGuide, Guide

    options = config.model_options
    if model and model["kind"] == "patterns":
        guide = EvaluatorGuide(pattern_evaluators(model)())
        return TreeBot(guide, search_settings(TREE_SETTINGS, options), config)
    if model:
        dense, size = dense_guide(model)
        settings = search_settings(_model_settings(model), options)
        return TreeBot(dense, settings, config, partial(require_size, str(config.model), size))
    if not config.model:
        return TreeBot(Guide(), search_settings(PLAYOUT_SETTINGS, options), config)
    from entrant.bots.gomoku.policy_net import OPTIONS, PolicyNet

    net = PolicyNet(config.model, options)
    settings = search_settings(
        TREE_SETTINGS, {k: v for k, v in options.items() if k not in OPTIONS}
    )
    return TreeBot(CallbackGuide(net), settings, config, net.check_size)
