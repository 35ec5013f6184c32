"""The JSON models of the ``default`` and ``gravity`` bots."""

import os
from functools import cache

from entrant.bots.kore.settings import RANGES
from entrant.bots.model import Model
from entrant.bots.planner_model import Settings, load_planner_model, settings_for
from entrant.engines.kore.planner import Planner
from entrant.engines.kore.state import State

_FOLDER = os.path.join(os.path.dirname(__file__), "models")
DEFAULT_MODEL = os.path.join(_FOLDER, "default.json")
SHIPPED = {"planner": DEFAULT_MODEL, "gravity": os.path.join(_FOLDER, "gravity.json")}
CASES = ("1p", "2p", "4p")


def load_model(path: str) -> Model:
    return load_planner_model(path, "kore", RANGES, CASES)


@cache
def shipped_model(kind: str) -> Model:
    return load_model(SHIPPED[kind])


def case_of(players: int) -> str:
    return f"{4 if players == 3 else players}p"


def game_settings(model: Model, players: int) -> Settings:
    return settings_for(model, shipped_model(model["kind"]), [case_of(players)])


def make_planner(state: State, kind: str, settings: Settings) -> Planner:
    """The other kind's settings are 0."""
    unused = {name: 0.0 for ranges in RANGES.values() for name in ranges}
    return Planner(state, unused | settings, gravity=kind == "gravity")
