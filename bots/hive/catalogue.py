"""Hive's built-in bots, and which of them fits a model file."""

import os

from entrant.base.errors import InputError, quote
from entrant.base.files import decode, read_bytes
from entrant.bots.hive.search_bot import SearchBot
from entrant.bots.hive.settings import LEVELS, SEARCH_SETTINGS, WITHOUT_MARGINS, search_settings
from entrant.bots.hive.weights import KINDS, evaluators
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.model import Model, parse_model, section
from entrant.engines.hive.board import Board

BOTS = ("default", "original", "extended", "random")

_ONNX_FIRST_BYTE = b"\x08"  # protobuf field 1, ir_version


def make_builtin(config: BotConfig) -> Bot[Board, str]:
    if config.bot not in BOTS:
        known = ", ".join(BOTS)
        raise InputError(f"{quote(config.bot)} is not a Hive bot; use {known} or FILE.py:CLASS")
    if config.level not in LEVELS:
        raise InputError(f"{quote(config.level)} is not a level; they are {', '.join(LEVELS)}")
    if config.bot == "random":
        from entrant.bots.random_bot import RandomBot

        if config.model or config.model_options:
            raise InputError("the random bot takes no model")
        return RandomBot(config.seed)
    return make_search_bot(config)


def make_search_bot(config: BotConfig) -> SearchBot:
    """``default`` takes any model. ``original`` and ``extended`` take any profile."""
    path = config.model or os.path.join(os.path.dirname(__file__), "models", f"{config.bot}.json")
    model = _read(path)
    kind = model["kind"] if model else "onnx"
    if config.bot != "default":
        if kind not in ("original", "extended"):
            raise InputError(f"{path}: the {config.bot} bot takes a profile, not a {kind} model")
        kind = config.bot
    if model is None:
        return _onnx_bot(path, config)
    settings = search_settings(_model_settings(model), config.model_options)
    return SearchBot(evaluators(model, kind).__getitem__, settings, config)


def load_model(path: str) -> Model:
    model = _read(path)
    if model is None:
        raise InputError(f"{path}: an ONNX net has no JSON form")
    return model


def _read(path: str) -> Model | None:
    """The checked model, or None for an ONNX file."""
    data = read_bytes(path)
    if path.lower().endswith(".onnx") or data.startswith(_ONNX_FIRST_BYTE):
        return None
    text = decode(data)
    try:
        if text.lstrip().startswith("<"):
            from entrant.bots.hive.profiles import parse_profile

            model = parse_profile(text)
        elif text.lstrip().startswith(("{", "[")):
            model = parse_model(text)
        else:
            raise InputError("neither a JSON model nor an XML profile")
        if model["game"] != "hive":
            raise InputError(f"expected a model for hive, found one for {quote(model['game'])}")
        if model["kind"] not in KINDS:
            raise InputError(
                f"expected the kind {' or '.join(KINDS)}, found {quote(model['kind'])}"
            )
        evaluators(model, model["kind"])
        _model_settings(model)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return model


def describe_model(path: str) -> dict[str, object]:
    model = _read(path)
    if model is None:
        from entrant.bots.hive.value_net import ValueNet

        net = ValueNet(path, {})
        shapes = {"inputs": net.net.input_shapes, "outputs": net.net.output_shapes}
        return {"game": "hive", "kind": "onnx", **shapes, **net.conventions}
    facts: Model = {
        key: model[key] for key in ("game", "kind", "version", "origin") if key in model
    }
    if model["kind"] == "tables":
        facts["tensors"] = {name: tensor["shape"] for name, tensor in model["tensors"].items()}
    else:
        facts["game_types"] = list(model["weights"])
    return {**facts, "search": _model_settings(model)}


def _model_settings(model: Model) -> dict[str, int]:
    defaults = SEARCH_SETTINGS if model["kind"] == "tables" else WITHOUT_MARGINS
    return search_settings(defaults, section(model, "search", defaults))


def _onnx_bot(path: str, config: BotConfig) -> SearchBot:
    from entrant.bots.hive.value_net import CONVENTIONS, ValueNet

    changes = {key: value for key, value in config.model_options.items() if key not in CONVENTIONS}
    settings = search_settings(WITHOUT_MARGINS, changes)
    evaluator = ValueNet(path, config.model_options).evaluator
    return SearchBot(lambda game_type: evaluator, settings, config)
