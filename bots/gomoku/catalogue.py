"""Gomoku's built-in bots, and which of them plays each kind of model.

A search and its evaluators are imported only by the bots that use them.
"""

import os
from typing import TYPE_CHECKING

from entrant.base.errors import InputError, naming
from entrant.base.files import read_own
from entrant.bots.games import RANDOM, Catalogue, Kind, ModelBot, ModelFile, ModelFreeBot, Options
from entrant.bots.gomoku.settings import ALPHA_BETA, MCTS, PLAYOUTS, SETTINGS_BY_KIND
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.model import (
    Model,
    is_onnx,
    parse_model,
    require_kind,
    tensor_facts,
    warn_of_unknown_keys,
)
from entrant.bots.settings import Setting, keeping, model_settings, values_of
from entrant.bots.strength import LEVELS
from entrant.bots.win_rates import win_rates_of
from entrant.engines.gomoku.board import RULES, Board

if TYPE_CHECKING:
    from entrant.bots.gomoku.search_bot import SearchBot
    from entrant.bots.gomoku.tensors import Evaluators

_KEYS = {  # beside the header, "tensors" and "search"
    "nnue": ("width", "win_rates"),
    "linked-nnue": ("width", "win_rates"),
    "patterns": ("win_rates",),
    "network": (
        *("layers", "policy_layer", "value_layer", "softmax"),
        *("size", "planes", "view", "output", "value", "bot"),
    ),
    "dense": ("layers", "view"),
}
KINDS = tuple(_KEYS)  # of JSON models
DEFAULT_MODEL, UNLINKED_MODEL, TABLES_MODEL, NET_MODEL = (
    os.path.join(os.path.dirname(__file__), "models", f"{name}.json")
    for name in ("default", "unlinked", "tables", "mcts")
)


def bot_of_model(model: Model, config: BotConfig, name: str = "the model") -> "SearchBot":
    """Make the alpha-beta search for a model that is in memory. ``name`` is for error messages."""
    from entrant.bots.gomoku.search_bot import SearchBot

    with naming(name):
        require_kind(model, "gomoku", list(SETTINGS_BY_KIND))
        win_rates = win_rates_of(model, RULES, trained=True)
    settings = values_of(_settings(model), config.model_options)
    return SearchBot(_evaluators(name, model), settings, config, win_rates)


def make_search_bot(config: BotConfig) -> "SearchBot":
    """Make ``default`` or ``tables``, with a model that alpha-beta can search with."""
    from entrant.bots.gomoku.search_bot import SearchBot

    if not isinstance(bot := make_builtin(config), SearchBot):
        raise InputError(f"{config.model}: expected the kind {' or '.join(SETTINGS_BY_KIND)}")
    return bot


def _read(path: str) -> ModelFile:
    if is_onnx(path):
        from entrant.bots.gomoku.nnue_onnx import converted
        from entrant.bots.trained_file import KEY

        net = converted(path)
        if not isinstance(net, dict) and KEY in net.metadata:
            return ModelFile(path, "policy", net)
        return ModelFile(path, net["kind"] if isinstance(net, dict) else "onnx", net)
    text = read_own(path)
    with naming(path):
        model = parse_model(text, path)
        require_kind(model, "gomoku", KINDS)
        warn_of_unknown_keys(path, model, ("tensors", "search", *_KEYS[model["kind"]]))
        _settings(model)
        win_rates_of(model, RULES, trained=True)
        best = model.get("bot", "mcts") if model["kind"] == "network" else "mcts"
        if best not in ("mcts", "policy"):
            raise InputError('"bot" is "mcts" or "policy"')
    return ModelFile(path, "policy" if best == "policy" else model["kind"], model)


def _settings(model: Model) -> dict[str, Setting]:
    usual = SETTINGS_BY_KIND.get(model["kind"])
    return model_settings(model, ALPHA_BETA, usual) if usual else model_settings(model, MCTS)


def _evaluators(path: str, model: Model) -> "Evaluators":
    from entrant.bots.gomoku.tensors import evaluators

    with naming(path):
        return evaluators(model)


def _alpha_beta(file: ModelFile, config: BotConfig) -> Bot[Board, str]:
    return bot_of_model(file.content, config, file.path)


def _mcts(file: ModelFile | None, config: BotConfig) -> Bot[Board, str]:
    """Search with an evaluator as the policy-value function, or without a file by playouts."""
    from entrant.bots.gomoku.tree_bot import TreeBot
    from entrant.engines.gomoku.policy_value import EvaluatorPolicyValue, PolicyValue

    prior = EvaluatorPolicyValue(_evaluators(file.path, file.content)()) if file else PolicyValue()
    return TreeBot(prior, values_of(MCTS if file else PLAYOUTS, config.model_options), config)


def _load(file: ModelFile, options: Options) -> Model:
    from entrant.bots.gomoku.conventions import refuse_json_options

    refuse_json_options(file.path, options)
    _evaluators(file.path, file.content)
    return keeping(file.content, ALPHA_BETA, options)


def _describe(file: ModelFile, options: Options) -> dict[str, object]:
    model = _load(file, {})
    return {**tensor_facts(model), "search": values_of(_settings(model))}


def _bot_settings(file: ModelFile, bot: str) -> dict[str, Setting]:
    return MCTS if bot == "mcts" else _settings(file.content)


_NNUE = Kind({"default": _alpha_beta, "mcts": _mcts}, _describe, _load, _bot_settings)
_PATTERNS = _NNUE._replace(bots={"default": _alpha_beta, "tables": _alpha_beta, "mcts": _mcts})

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
        "linked-nnue": _NNUE,
        "patterns": _PATTERNS,
        **dict.fromkeys(("network", "dense", "onnx"), "entrant.bots.gomoku.nets:KIND"),
        "policy": "entrant.bots.gomoku.trained:KIND",
    },
    read=_read,
    levels=LEVELS,
    first_model=UNLINKED_MODEL,
)
make_builtin, load_model = CATALOGUE.make_builtin, CATALOGUE.load_model
