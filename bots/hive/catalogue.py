"""Hive's built-in bots, and which of them plays each kind of model."""

import os

from entrant.base.errors import InputError, WrongGameError, naming, quote, reading
from entrant.base.files import read_own, write_atomically
from entrant.base.unread import warn
from entrant.bots.games import RANDOM, Catalogue, Facts, Kind, ModelBot, ModelFile, Options
from entrant.bots.hive import guided
from entrant.bots.hive.book import Book
from entrant.bots.hive.search_bot import SearchBot
from entrant.bots.hive.settings import SETTINGS, SETTINGS_BY_KIND, WITHOUT_MARGINS
from entrant.bots.hive.weights import KINDS, PROFILE_KINDS, evaluators, warn_of_unread
from entrant.bots.interface import BotConfig
from entrant.bots.model import Model, is_onnx, parse_model, require_kind, tensor_facts
from entrant.bots.settings import Setting, keeping, model_settings, values_of
from entrant.bots.strength import LEVELS
from entrant.bots.win_rates import WinRates, win_rates_of
from entrant.engines.hive.board import GAME_TYPES
from entrant.engines.hive.evaluator import Evaluator


def bot_of_model(model: Model, config: BotConfig, name: str = "the model") -> SearchBot:
    """Make the search for a JSON model that is in memory. ``name`` is for error messages."""
    settings = values_of(_settings(model), config.model_options)
    with naming(name):
        win_rates = _win_rates(model)
        book = Book(model) if settings["book"] else None
        if book is not None and not len(book):
            raise InputError("it has no opening book; 'entrant train hive book' makes one")
    return SearchBot(_evaluators(name, model).__getitem__, settings, config, win_rates, book)


def make_search_bot(config: BotConfig) -> SearchBot:
    """Make any built-in bot but ``random``."""
    if not isinstance(bot := make_builtin(config), SearchBot):
        raise InputError(f"the {config.bot} bot does not search")
    return bot


def _decode(data: bytes) -> str:
    from entrant.bots.hive.profiles import xml_text

    return xml_text(data)


def _read(path: str) -> ModelFile:
    if is_onnx(path):
        from entrant.bots.hive.nnue_onnx import converted
        from entrant.bots.trained_file import KIND, is_trained

        if is_trained(path):
            return ModelFile(path, KIND)
        nnue = converted(path)
        return ModelFile(path, nnue["kind"] if nnue else "onnx", nnue)
    text = read_own(path, _decode)
    with naming(path):
        if text.lstrip().startswith("<"):
            from entrant.bots.hive.profiles import parse_profile

            model = parse_profile(text, path)
        elif text.lstrip().startswith(("{", "[")) or not text.strip():
            model = parse_model(text, path)
        else:
            raise WrongGameError("neither a JSON model nor an XML profile")
        require_kind(model, "hive", KINDS)
        warn_of_unread(path, model)
        _settings(model)
        _win_rates(model)
    return ModelFile(path, model["kind"], model)


def _settings(model: Model) -> dict[str, Setting]:
    return model_settings(model, SETTINGS, SETTINGS_BY_KIND.get(model["kind"], WITHOUT_MARGINS))


def _win_rates(model: Model) -> WinRates:
    return win_rates_of(model, GAME_TYPES, trained=model["kind"] not in PROFILE_KINDS)


def _evaluators(path: str, model: Model) -> dict[str, Evaluator]:
    with naming(path):
        return evaluators(model, model["kind"])


def _search(file: ModelFile, config: BotConfig) -> SearchBot:
    kind = config.bot if config.bot in PROFILE_KINDS else file.kind  # either reads any profile
    # The curves fit only the scores of the model's own kind.
    curves = file.content.get("win_rates", {}) if kind == file.kind else {}
    return bot_of_model({**file.content, "kind": kind, "win_rates": curves}, config, file.path)


def _load(file: ModelFile, options: Options) -> Model:
    _evaluators(file.path, file.content)
    with naming(file.path):
        Book(file.content)
    return keeping(file.content, SETTINGS, options)


def _describe(file: ModelFile, options: Options) -> Facts:
    from entrant.bots.hive.pedigree import profile_facts

    model = _load(file, {})
    with reading(file.path):
        own = profile_facts(model) if file.kind in PROFILE_KINDS else tensor_facts(model)
    return {**own, "search": values_of(_settings(model), options)}


def _export_xml(path: str, out: str, options: Options) -> None:
    from entrant.bots.hive.profile_writer import left_out, profile_xml

    model = load_model(path)
    if others := set(options) - {"dialect"}:
        raise InputError(f"XML takes only the option dialect, not {quote(min(others))}")
    with reading(path):
        text = profile_xml(model, options.get("dialect", "").lower())
    write_atomically(out, text)
    if dropped := ", ".join(model.get("search", {})):
        warn(f'{out}: XML has no place for the "search" settings of {path}: {dropped}')
    if dropped := ", ".join(left_out(model, text)):
        warn(f"{out}: leaves out these fields of {path}: {dropped}")


def _shipped(name: str) -> str:
    return os.path.join(os.path.dirname(__file__), "models", f"{name}.json")


DEFAULT_MODEL = _shipped("default")
_NOT_A_PROFILE = "the {bot} bot takes a profile, not a {kind} model"
_NNUE = Kind({"default": _search}, _describe, _load, lambda file, bot: _settings(file.content))
_PROFILE = _NNUE._replace(bots=dict.fromkeys(("default", *PROFILE_KINDS), _search))

CATALOGUE = Catalogue(
    "Hive",
    bots={
        "default": ModelBot(DEFAULT_MODEL),
        "tables": ModelBot(_shipped("tables"), "the tables bot takes tables, not a {kind} model"),
        "original": ModelBot(_shipped("original"), _NOT_A_PROFILE),
        "extended": ModelBot(_shipped("extended"), _NOT_A_PROFILE),
        "random": RANDOM,
    },
    kinds={
        guided.KIND: _NNUE,
        "nnue": _NNUE,
        "tables": _NNUE._replace(bots={"default": _search, "tables": _search}),
        "original": _PROFILE,
        "extended": _PROFILE,
        "onnx": "entrant.bots.hive.value_net:KIND",
        "policy": "entrant.bots.hive.trained:KIND",
    },
    read=_read,
    levels=LEVELS,
    exports={".xml": _export_xml},
    first_model=_shipped("plain"),
)
make_builtin, load_model = CATALOGUE.make_builtin, CATALOGUE.load_model
