"""The models of rule-based bots: named numbers, with other values for some kinds of game."""

from collections.abc import Iterable, Mapping

from entrant.base.errors import InputError, naming
from entrant.base.files import read_text
from entrant.bots.games import Facts, ModelFile, Options, refuse_options
from entrant.bots.model import Model, header_facts, is_onnx, parse_model, require_kind, section
from entrant.bots.settings import Setting, checked_settings

Settings = dict[str, float]
_NOT_JSON = "expected a JSON model, found an ONNX net, which has no such form"


def load_planner_model(
    path: str, game: str, ranges: Mapping[str, Mapping[str, Setting]], cases: Iterable[str]
) -> Model:
    """Read a model, with its ``settings`` and ``cases`` as numbers. ``ranges`` is by its kind."""
    if is_onnx(path):
        raise InputError(f"{path}: {_NOT_JSON}")
    text = read_text(path)
    with naming(path):
        model = parse_model(text)
        require_kind(model, game, list(ranges))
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


def describe_planner(file: ModelFile, options: Options) -> Facts:
    """Say what a planner's model holds."""
    model = file.content
    return {**header_facts(model), "settings": model["settings"], "cases": model["cases"]}


def load_planner(file: ModelFile, options: Options) -> Model:
    """Return a copy of a planner's model, since a shipped one is shared."""
    from copy import deepcopy

    if file.kind == "onnx":
        raise InputError(f"{file.path}: {_NOT_JSON}")
    refuse_options(file.content["game"], file.path, options)
    return deepcopy(dict(file.content))
