"""Gomoku's built-in bots, and which of them fits a model file."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from entrant.base.errors import InputError
from entrant.base.files import read_text
from entrant.bots.gomoku.search_bot import SearchBot
from entrant.bots.gomoku.settings import LEVELS, PLAYOUT_SETTINGS, SEARCH_SETTINGS, TREE_SETTINGS
from entrant.bots.gomoku.tensors import pattern_evaluators
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.model import Model, header_facts, is_onnx, parse_model, require_kind, section
from entrant.bots.settings import check_choices, search_settings
from entrant.engines.gomoku.board import Board

if TYPE_CHECKING:  # the default bot starts without the modules for nets
    from entrant.bots.gomoku.nets import Net

BOTS = ("default", "mcts", "playouts", "policy", "random")
KINDS = ("patterns", "network", "dense")
DEFAULT_MODEL = os.path.join(os.path.dirname(__file__), "models", "default.json")
NET_MODEL = os.path.join(os.path.dirname(__file__), "models", "mcts.json")


def make_builtin(config: BotConfig) -> Bot[Board, str]:
    check_choices(config, "Gomoku", BOTS, LEVELS)
    if config.bot == "random":
        from entrant.bots.random_bot import make_random_bot

        return make_random_bot(config)
    if config.bot == "playouts":
        if config.model:
            raise InputError("the playouts bot takes no model")
        return _tree_bot(None, config)
    path = config.model or (DEFAULT_MODEL if config.bot == "default" else NET_MODEL)
    model = None if is_onnx(path) else _read_model(path)
    if not model or model["kind"] != "patterns":
        return _net_bot(path, model, config)
    if config.bot == "policy":
        raise InputError(f"{path}: the policy bot plays a net, not pattern tables")
    return _search_bot(model, config) if config.bot == "default" else _tree_bot(model, config)


def make_search_bot(config: BotConfig) -> SearchBot:
    """The ``default`` bot, for a model of the kind ``patterns``."""
    return _search_bot(_read_model(config.model or DEFAULT_MODEL), config)


def load_model(path: str, options: Mapping[str, str] = {}) -> Model:
    """An ONNX net is converted, and keeps ``options``."""
    if is_onnx(path):
        from entrant.bots.gomoku.convert import from_onnx

        return from_onnx(path, options)
    model = _read_model(path)
    if options:
        raise InputError(f"{path}: is JSON already; only an ONNX net converts with --model-option")
    if model["kind"] != "patterns":
        _net(path, model, {})
    return model


def describe_model(path: str, options: Mapping[str, str] = {}) -> dict[str, object]:
    model = None if is_onnx(path) else _read_model(path)
    facts = header_facts(model) if model else {"game": "gomoku", "kind": "onnx"}
    search = {"search": _model_settings(model)} if model else {}
    if model and model["kind"] == "patterns":
        tensors = {name: tensor["shape"] for name, tensor in model["tensors"].items()}
        return {**facts, "bots": ["default", "mcts"], "tensors": tensors, **search}
    net = _net(path, model, options)
    with _naming(path):
        return {**facts, "bots": ["mcts", "policy"], **net.facts, **search, **net.probe()}


@contextmanager
def _naming(path: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def _read_model(path: str) -> Model:
    """Checked, but for a net's layers."""
    text = read_text(path)
    with _naming(path):
        model = parse_model(text)
        require_kind(model, "gomoku", KINDS)
        if model["kind"] == "patterns":
            pattern_evaluators(model)
        _model_settings(model)
    return model


def _net(path: str, model: Model | None, options: Mapping[str, str]) -> "Net":
    from entrant.bots.gomoku.nets import json_net, onnx_net

    if not model:
        return onnx_net(path, options)
    with _naming(path):
        return json_net(path, model, options)


def _model_settings(model: Model) -> dict[str, int]:
    defaults = SEARCH_SETTINGS if model["kind"] == "patterns" else TREE_SETTINGS
    return search_settings(defaults, section(model, "search", defaults))


def _search_bot(model: Model, config: BotConfig) -> SearchBot:
    settings = search_settings(_model_settings(model), config.model_options)
    return SearchBot(pattern_evaluators(model), settings, config)


def _tree_bot(patterns: Model | None, config: BotConfig) -> Bot[Board, str]:
    """Guided by pattern tables, or else by playouts."""
    from entrant.bots.gomoku.tree_bot import TreeBot
    from entrant.engines.gomoku.guides import EvaluatorGuide, Guide

    guide = EvaluatorGuide(pattern_evaluators(patterns)()) if patterns else Guide()
    defaults = TREE_SETTINGS if patterns else PLAYOUT_SETTINGS
    return TreeBot(guide, search_settings(defaults, config.model_options), config)


def _net_bot(path: str, model: Model | None, config: BotConfig) -> Bot[Board, str]:
    from entrant.bots.gomoku.conventions import settings_among
    from entrant.bots.gomoku.policy_bot import PolicyBot
    from entrant.bots.gomoku.tree_bot import TreeBot

    net = _net(path, model, config.model_options)
    defaults = _model_settings(model) if model else TREE_SETTINGS
    settings = search_settings(defaults, settings_among(config.model_options))
    if config.bot == "policy":
        return PolicyBot(net.guide, net.check_size)
    return TreeBot(net.guide, settings, config, net.check_size)
