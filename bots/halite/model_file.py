"""The shipped models, and the default bot's JSON format."""

import os
from functools import cache

from entrant.bots.halite.settings import SETTINGS
from entrant.bots.model import Model
from entrant.bots.planner_model import Settings, load_planner_model, settings_for
from entrant.engines.halite.maps import SIZES

DEFAULT_MODEL = os.path.join(os.path.dirname(__file__), "models", "default.json")
POLICY_MODEL = os.path.join(os.path.dirname(DEFAULT_MODEL), "policy.onnx")
STYLE_MODELS = {
    name: os.path.join(os.path.dirname(DEFAULT_MODEL), f"{name}.json")
    for name in ("peaceful", "ramming")
}
CASES = [
    f"{players}p{size}" for players in (1, 2, 4) for size in ("", *(f"-{side}" for side in SIZES))
]


def load_model(path: str) -> Model:
    return load_planner_model(path, "halite", {"planner": SETTINGS}, CASES)


@cache
def shipped_model() -> Model:
    return load_model(DEFAULT_MODEL)


def case_of(players: int, side: float | None = None) -> str:
    """Name the case of a model's settings that applies, such as ``2p-32``.

    Three players count as four, and any map counts as the nearest of the contest's sizes.
    """
    case = f"{4 if players == 3 else players}p"
    return case if side is None else f"{case}-{min(SIZES, key=lambda size: abs(size - side))}"


def game_settings(model: Model, players: int, size: tuple[int, int]) -> Settings:
    cases = case_of(players), case_of(players, sum(size) / 2)
    return settings_for(model, shipped_model(), cases)
