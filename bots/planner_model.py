"""The models of rule-based bots: named numbers, with other values for some kinds of game."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from entrant.base.errors import InputError, naming
from entrant.base.files import read_own
from entrant.bots.games import Facts, Kind, ModelFile, Options
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.model import (
    Model,
    header_facts,
    is_onnx,
    parse_model,
    require_kind,
    section,
    warn_of_unknown_keys,
)
from entrant.bots.settings import Setting, checked_settings, with_defaults

Settings = dict[str, float]
_NOT_JSON = "expected a JSON model, found an ONNX net, which has no such form"


def load_planner_model(
    path: str,
    game: str,
    ranges: Mapping[str, Mapping[str, Setting]],
    cases: Iterable[str],
    own_keys: Iterable[str] = (),
) -> Model:
    """Read a model, with its ``settings`` and ``cases`` as numbers. ``ranges`` is by its kind.

    The game itself checks what stands under ``own_keys``.
    """
    if is_onnx(path):
        raise InputError(f"{path}: {_NOT_JSON}")
    text = read_own(path)
    with naming(path):
        model = parse_model(text, path)
        require_kind(model, game, list(ranges))
        warn_of_unknown_keys(path, model, ("settings", "cases", *own_keys))
        allowed, given = ranges[model["kind"]], section(model, "cases", cases)
        model["settings"] = checked_settings(section(model, "settings", allowed), allowed)
        model["cases"] = {
            case: checked_settings(section(given, case, allowed), allowed) for case in given
        }
    return model


def settings_for(model: Model, shipped: Model, cases: Iterable[str]) -> Settings:
    """Merge the shipped model's values and then the model's. Later cases override earlier ones."""
    settings: Settings = {}
    cases = list(cases)
    for each in shipped, model:
        settings |= each["settings"]
        for case in cases:
            settings |= each["cases"].get(case, {})
    return settings


def planner_kind(
    bots: Mapping[str, Callable[[ModelFile, BotConfig], Bot[Any, Any]]],
    ranges: Mapping[str, Setting],
    shipped: Callable[[], Model],
) -> Kind:
    """Make the catalogue's entry for a kind of planner, whose shipped model has its defaults."""

    def describe(file: ModelFile, options: Options) -> Facts:
        return header_facts(file.content) | {k: file.content[k] for k in ("settings", "cases")}

    def settings(file: ModelFile, bot: str) -> dict[str, Setting]:
        return with_defaults(ranges, settings_for(file.content, shipped(), []))

    return Kind(bots, describe, json_form, settings)


def json_form(file: ModelFile, options: Options) -> Model:
    """Return a copy of a planner's model, since a shipped one is shared. A net has no such form."""
    if file.kind == "onnx":
        raise InputError(f"{file.path}: {_NOT_JSON}")
    model: Model = json.loads(json.dumps(file.content))
    if options:
        game = model["game"]
        raise InputError(f"{file.path}: converting a model for {game} takes no --model-option")
    return model
