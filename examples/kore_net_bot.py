"""A Kore bot with an ONNX net, which kore_net.py writes. docs/how-to/submit-kaggle.md packs it.

python examples/kore_net.py trips.onnx
entrant engine kore --bot examples/kore_net_bot.py:Prospector --model trips.onnx
"""

import numpy as np
import onnxruntime

from entrant.bots.interface import Turn
from entrant.engines.kore.state import State

OPPOSITE = {"N": "S", "E": "W", "S": "N", "W": "E"}
REACH = 7
FLEET = 10


class Prospector:
    """The net sees the kore along each straight trip, and rates the trip."""

    def __init__(self, model: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.net = onnxruntime.InferenceSession(model, options)

    def choose(self, state: State, turn: Turn) -> dict[str, str]:
        kore, actions = state.kore(), {}
        for yard in state.shipyards(state.me):
            if yard.ships >= FLEET:
                trips = [[kore[cell] for cell in _way(state, yard.cell, out)] for out in OPPOSITE]
                (worths,) = self.net.run(None, {"kore": np.array(trips, np.float32)})
                out, back = list(OPPOSITE.items())[worths.argmax()]
                actions[yard.id] = f"LAUNCH_{FLEET}_{out}{REACH - 1}{back}"
            elif state.turn < 60:
                actions[yard.id] = "SPAWN_1"
        return actions


def _way(state: State, cell: int, direction: str) -> list[int]:
    return [cell := state.neighbour(cell, direction) for _ in range(REACH)]
