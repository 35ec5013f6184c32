"""Hive's built-in bots, and which of them fits a model file."""

import os
from collections.abc import Mapping

from entrant.base.errors import InputError, WrongGameError, naming, quote, reading
from entrant.base.files import read_text, write_atomically
from entrant.bots.games import Catalogue, ModelBot
from entrant.bots.hive.search_bot import SearchBot
from entrant.bots.hive.settings import LEVELS, SETTINGS_BY_KIND, WITHOUT_MARGINS
from entrant.bots.hive.weights import KINDS, PROFILE_KINDS, SCORED_KINDS, evaluators
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.model import Model, header_facts, is_onnx, parse_model, require_kind, section
from entrant.bots.settings import check_choices, search_settings, with_settings
from entrant.engines.hive.board import Board
from entrant.engines.hive.evaluator import Evaluator

BOTS = ("default", "tables", "original", "extended", "random")
_MODELS = os.path.join(os.path.dirname(__file__), "models")
DEFAULT_MODEL = os.path.join(_MODELS, "default.json")


def make_builtin(config: BotConfig) -> Bot[Board, str]:
    check_choices(config, "Hive", BOTS, LEVELS)
    if config.bot == "random":
        from entrant.bots.random_bot import make_random_bot

        return make_random_bot(config)
    return make_search_bot(config)


def make_search_bot(config: BotConfig) -> SearchBot:
    """``default`` takes any model. ``original`` and ``extended`` take any profile."""
    path = config.model or os.path.join(_MODELS, f"{config.bot}.json")
    model = _read(path)
    kind = model["kind"] if model else "onnx"
    if config.bot == "tables" and kind != "tables":
        raise InputError(f"{path}: the tables bot takes tables, not a {kind} model")
    if config.bot in PROFILE_KINDS:
        if kind not in PROFILE_KINDS:
            raise InputError(f"{path}: the {config.bot} bot takes a profile, not a {kind} model")
        kind = config.bot
    if model is None:
        return _onnx_bot(path, config)
    return bot_of_model({**model, "kind": kind}, config, path)


def bot_of_model(model: Model, config: BotConfig, name: str = "the model") -> SearchBot:
    settings = search_settings(_model_settings(model), config.model_options)
    return SearchBot(_evaluators(name, model).__getitem__, settings, config)


def _evaluators(path: str, model: Model) -> dict[str, Evaluator]:
    with naming(path):
        return evaluators(model, model["kind"])


def load_model(path: str, options: Mapping[str, str] | None = None) -> Model:
    """``options`` are search settings to keep in it."""
    model = _read(path)
    if model is None:
        raise InputError(f"{path}: an ONNX value net for Hive has no other form")
    _evaluators(path, model)
    return with_settings(model, _model_settings(model), options or {})


def _export_xml(path: str, out: str, options: Mapping[str, str]) -> None:
    from entrant.bots.hive.profile_writer import profile_xml

    model = load_model(path)
    if others := set(options) - {"dialect"}:
        raise InputError(f"XML takes only the option dialect, not {quote(min(others))}")
    with reading(path):
        text = profile_xml(model, options.get("dialect", "").lower())
    write_atomically(out, text)


EXPORTS = {".xml": _export_xml}


def _read(path: str) -> Model | None:
    """Checked, but for its weights. None for an ONNX value net."""
    if is_onnx(path):
        from entrant.bots.hive.nnue_onnx import converted

        return converted(path)
    text = read_text(path)
    with naming(path):
        if text.lstrip().startswith("<"):
            from entrant.bots.hive.profiles import parse_profile

            model = parse_profile(text)
        elif text.lstrip().startswith(("{", "[")) or not text.strip():
            model = parse_model(text)
        else:
            raise WrongGameError("neither a JSON model nor an XML profile")
        require_kind(model, "hive", KINDS)
        _model_settings(model)
    return model


def describe_model(path: str, options: Mapping[str, str] | None = None) -> dict[str, object]:
    model = _read(path)
    if model is None:
        from entrant.bots.hive.value_net import ValueNet

        net = ValueNet(path, options or {})
        shapes = {"inputs": net.net.input_shapes, "outputs": net.net.output_shapes}
        return {"game": "hive", "kind": "onnx", **shapes, **net.conventions}
    _evaluators(path, model)
    facts = header_facts(model)
    if model["kind"] in SCORED_KINDS:
        facts["tensors"] = {name: tensor["shape"] for name, tensor in model["tensors"].items()}
    else:
        with reading(path):
            facts |= {"game_types": list(model["weights"]), **_pedigree_facts(model)}
    return {**facts, "search": search_settings(_model_settings(model), options or {})}


def _pedigree_facts(model: Model) -> dict[str, object]:
    from entrant.bots.hive.pedigree import read_pedigree

    pedigree = read_pedigree(model)
    if not (pedigree.name or pedigree.id):
        return {}
    records = {name: record._asdict() for name, record in pedigree.records.items() if record.games}
    return {"name": pedigree.name, "generation": pedigree.generation, "records": records or None}


def _model_settings(model: Model) -> dict[str, int]:
    defaults = SETTINGS_BY_KIND.get(model["kind"], WITHOUT_MARGINS)
    return search_settings(defaults, section(model, "search", defaults))


def _onnx_bot(path: str, config: BotConfig) -> SearchBot:
    from entrant.bots.hive.value_net import CONVENTIONS, ValueNet

    changes = {key: value for key, value in config.model_options.items() if key not in CONVENTIONS}
    settings = search_settings(WITHOUT_MARGINS, changes)
    evaluator = ValueNet(path, config.model_options).evaluator
    return SearchBot(lambda game_type: evaluator, settings, config)


CATALOGUE = Catalogue("Hive", dict.fromkeys(BOTS, ModelBot(DEFAULT_MODEL)), exports=EXPORTS)
vars(CATALOGUE).update(
    make_builtin=make_builtin, load_model=load_model, describe_model=describe_model
)
