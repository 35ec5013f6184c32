"""The JSON models of the ``default`` and ``gravity`` bots."""

import os
from functools import cache
from typing import TYPE_CHECKING

from entrant.bots.kore.settings import SETTINGS_BY_KIND
from entrant.bots.model import Model
from entrant.bots.planner_model import Settings, load_planner_model, settings_for
from entrant.engines.kore.state import State

if TYPE_CHECKING:  # a user's bot starts without it
    from entrant.engines.kore.planner import Planner

_FOLDER = os.path.join(os.path.dirname(__file__), "models")
DEFAULT_MODEL = os.path.join(_FOLDER, "default.json")
SHIPPED = {"planner": DEFAULT_MODEL, "gravity": os.path.join(_FOLDER, "gravity.json")}
CASES = ("1p", "2p", "4p")


def load_model(path: str) -> Model:
    return load_planner_model(path, "kore", SETTINGS_BY_KIND, CASES)


@cache
def shipped_model(kind: str) -> Model:
    return load_model(SHIPPED[kind])


def case_of(players: int) -> str:
    return f"{4 if players == 3 else players}p"


def game_settings(model: Model, players: int) -> Settings:
    return settings_for(model, shipped_model(model["kind"]), [case_of(players)])


def make_planner(state: State, kind: str, settings: Settings) -> "Planner":
    """Make the planner of this kind. The other kind's settings are 0."""
    from entrant.engines.kore.planner import Planner

    unused = {name: 0.0 for names in SETTINGS_BY_KIND.values() for name in names}
    return Planner(state, unused | settings, gravity=kind == "gravity")
