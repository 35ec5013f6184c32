"""Gomoku's built-in bots, and which of them plays each kind of model.

A search and its evaluators are imported only by the bots that use them.
"""

import os
from typing import TYPE_CHECKING

from entrant.base.errors import InputError, naming
from entrant.base.files import read_text
from entrant.bots.games import (
    RANDOM,
    Catalogue,
    Facts,
    Kind,
    ModelBot,
    ModelFile,
    ModelFreeBot,
    Options,
)
from entrant.bots.gomoku.settings import ALPHA_BETA, LEVELS, MCTS, PLAYOUTS, SETTINGS_BY_KIND
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.model import (
    Model,
    header_facts,
    is_onnx,
    parse_model,
    require_kind,
    tensor_shapes,
)
from entrant.bots.settings import Setting, keeping, model_settings, values_of
from entrant.engines.gomoku.board import Board

if TYPE_CHECKING:
    from entrant.bots.gomoku.nets import Net
    from entrant.bots.gomoku.search_bot import SearchBot
    from entrant.bots.gomoku.tensors import Evaluators

KINDS = (*SETTINGS_BY_KIND, "network", "dense")  # of JSON models
DEFAULT_MODEL, TABLES_MODEL, NET_MODEL = (
    os.path.join(os.path.dirname(__file__), "models", f"{name}.json")
    for name in ("default", "tables", "mcts")
)


def bot_of_model(model: Model, config: BotConfig, name: str = "the model") -> "SearchBot":
    """Make the alpha-beta search for a model that is in memory. ``name`` is for error messages."""
    from entrant.bots.gomoku.search_bot import SearchBot

    with naming(name):
        require_kind(model, "gomoku", list(SETTINGS_BY_KIND))
    settings = values_of(_settings(model), config.model_options)
    return SearchBot(_evaluators(name, model), settings, config)


def make_search_bot(config: BotConfig) -> "SearchBot":
    """Make ``default`` or ``tables``, with a model that alpha-beta can search with."""
    from entrant.bots.gomoku.search_bot import SearchBot

    if not isinstance(bot := make_builtin(config), SearchBot):
        raise InputError(f"{config.model}: expected the kind {' or '.join(SETTINGS_BY_KIND)}")
    return bot


def _read(path: str) -> ModelFile:
    if is_onnx(path):
        from entrant.bots.gomoku.nnue_onnx import converted

        net = converted(path)
        return ModelFile(path, "nnue" if isinstance(net, dict) else "onnx", net)
    text = read_text(path)
    with naming(path):
        model = parse_model(text)
        require_kind(model, "gomoku", KINDS)
        _settings(model)
    return ModelFile(path, model["kind"], model)


def _settings(model: Model) -> dict[str, Setting]:
    usual = SETTINGS_BY_KIND.get(model["kind"])
    return model_settings(model, ALPHA_BETA, usual) if usual else model_settings(model, MCTS)


def _bot_settings(file: ModelFile, bot: str) -> dict[str, Setting]:
    searched_otherwise = bot == "mcts" and file.kind in SETTINGS_BY_KIND
    return MCTS if searched_otherwise or file.kind == "onnx" else _settings(file.content)


def _evaluators(path: str, model: Model) -> "Evaluators":
    from entrant.bots.gomoku.tensors import evaluators

    with naming(path):
        return evaluators(model)


def _net(file: ModelFile, options: Options) -> "Net":
    from entrant.bots.gomoku.nets import json_net, onnx_net

    if file.kind == "onnx":
        return onnx_net(file.path, options, file.content)
    with naming(file.path):
        return json_net(file.path, file.content, options)


def _alpha_beta(file: ModelFile, config: BotConfig) -> Bot[Board, str]:
    return bot_of_model(file.content, config, file.path)


def _mcts(file: ModelFile | None, config: BotConfig) -> Bot[Board, str]:
    """Search with an evaluator as the policy-value function, or without a file by playouts."""
    from entrant.bots.gomoku.tree_bot import TreeBot
    from entrant.engines.gomoku.policy_value import EvaluatorPolicyValue, PolicyValue

    prior = EvaluatorPolicyValue(_evaluators(file.path, file.content)()) if file else PolicyValue()
    return TreeBot(prior, values_of(MCTS if file else PLAYOUTS, config.model_options), config)


def _net_bot(file: ModelFile, config: BotConfig) -> Bot[Board, str]:
    from entrant.bots.gomoku.conventions import settings_among
    from entrant.bots.gomoku.policy_bot import PolicyBot
    from entrant.bots.gomoku.tree_bot import TreeBot

    net = _net(file, config.model_options)
    settings = values_of(_bot_settings(file, "mcts"), settings_among(config.model_options))
    if config.bot == "policy":
        return PolicyBot(net.guide, net.check_size)
    return TreeBot(net.guide, settings, config, net.check_size)


def _load(file: ModelFile, options: Options) -> Model:
    if file.kind == "onnx":
        from entrant.bots.gomoku.convert import from_onnx

        return from_onnx(file.path, options)
    if options and not is_onnx(file.path):
        raise InputError(
            f"{file.path}: is JSON already; only an ONNX net converts with --model-option"
        )
    if file.kind in SETTINGS_BY_KIND:
        _evaluators(file.path, file.content)
    else:
        _net(file, {})
    return keeping(file.content, _settings(file.content), options)


def _describe_evaluator(file: ModelFile, options: Options) -> Facts:
    model = _load(file, {})
    return {**header_facts(model), **tensor_shapes(model), "search": values_of(_settings(model))}


def _describe_net(file: ModelFile, options: Options) -> Facts:
    net = _net(file, options)
    facts: Facts = {"game": "gomoku", "kind": "onnx", **net.facts}
    if file.kind != "onnx":
        search = values_of(_settings(file.content))
        facts = {**header_facts(file.content), **net.facts, "search": search}
    with naming(file.path):
        return facts | net.probe()


_NNUE = Kind({"default": _alpha_beta, "mcts": _mcts}, _describe_evaluator, _load, _bot_settings)
_POLICY_VALUE_NET = Kind(
    {"mcts": _net_bot, "policy": _net_bot}, _describe_net, _load, _bot_settings
)

CATALOGUE = Catalogue(
    "Gomoku",
    bots={
        "default": ModelBot(DEFAULT_MODEL),
        "tables": ModelBot(
            TABLES_MODEL, "the tables bot takes pattern tables, not the kind {kind}"
        ),
        "mcts": ModelBot(NET_MODEL),
        "playouts": ModelFreeBot(lambda config: _mcts(None, config), PLAYOUTS),
        "policy": ModelBot(NET_MODEL, "the policy bot plays a net for mcts, not the kind {kind}"),
        "random": RANDOM,
    },
    kinds={
        "nnue": _NNUE,
        "patterns": _NNUE._replace(
            bots={"default": _alpha_beta, "tables": _alpha_beta, "mcts": _mcts}
        ),
        **dict.fromkeys(("network", "dense", "onnx"), _POLICY_VALUE_NET),
    },
    read=_read,
    levels=LEVELS,
)
make_builtin, load_model = CATALOGUE.make_builtin, CATALOGUE.load_model
