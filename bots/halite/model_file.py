"""The shipped models, and the default bot's JSON format."""

import math
import os
from array import array
from functools import cache
from typing import TypeAlias

from entrant.base.errors import InputError, naming
from entrant.bots.halite.settings import SETTINGS
from entrant.bots.model import Model, section, unpack_tensor
from entrant.bots.planner_model import Settings, load_planner_model, settings_for
from entrant.engines.halite.maps import SIZES
from entrant.engines.halite.planner import NET_SHAPES

Net: TypeAlias = "array[float]"

DEFAULT_MODEL = os.path.join(os.path.dirname(__file__), "models", "default.json")
POLICY_MODEL = os.path.join(os.path.dirname(DEFAULT_MODEL), "policy.onnx")
STYLE_MODELS = {
    name: os.path.join(os.path.dirname(DEFAULT_MODEL), f"{name}.json")
    for name in ("plain", "peaceful", "ramming")
}
CASES = [
    f"{players}p{size}" for players in (1, 2, 4) for size in ("", *(f"-{side}" for side in SIZES))
]
NET_CASES = ["4p"]  # with fewer players, the nets that were trained played worse than none


def load_model(path: str) -> Model:
    model = load_planner_model(path, "halite", {"planner": SETTINGS}, CASES, ["nets"])
    with naming(path):
        for case in section(model, "nets", NET_CASES):
            _unpack_net(model["nets"], case)
    return model


@cache
def shipped_model() -> Model:
    return load_model(DEFAULT_MODEL)


def case_of(players: int, side: float | None = None) -> str:
    """Name the case of a model's settings that applies, such as ``2p-32``.

    Three players count as four, and any map counts as the nearest of the contest's sizes.
    """
    case = f"{4 if players == 3 else players}p"
    return case if side is None else f"{case}-{min(SIZES, key=lambda size: abs(size - side))}"


def game_settings(
    model: Model, players: int, size: tuple[int, int], base: Model | None = None
) -> Settings:
    """Return every setting. What the model leaves out comes from ``base``, or the shipped one."""
    cases = case_of(players), case_of(players, sum(size) / 2)
    return settings_for(model, base or shipped_model(), cases)


def game_net(model: Model, players: int) -> "Net | None":
    """Return the values of the move net for this many players, or None if it plays without."""
    return _unpack_net(shipped_model()["nets"] | model.get("nets", {}), case_of(players))


def _unpack_net(nets: Model, case: str) -> "Net | None":
    if not (tensors := section(nets, case, NET_SHAPES)):
        return None
    values = array("f")
    with naming(f"the net for {case}"):
        for name, shape in NET_SHAPES.items():
            values += unpack_tensor(tensors, name, "float32", shape)
        if not math.isfinite(sum(values)):
            raise InputError("it holds NaN or infinity")
    return values
