"""Loads Hive's guided NNUE, which has more inputs than the plain one, a policy and swings."""

from entrant.bots import nnue
from entrant.bots.model import Model
from entrant.engines.core.nnue import HIDDEN_UNITS
from entrant.engines.hive.contacts import GUIDED_INPUT_COUNT
from entrant.engines.hive.guided import POLICY_SHAPES, Guide, GuidedEvaluator

KIND = "guided-nnue"
UNITS = 2 * HIDDEN_UNITS  # in its hidden layer


def layout(width: int) -> nnue.Layout:
    """Name the tensors: those of a Network, and then those of a Guide."""
    return {
        **nnue.layout(GUIDED_INPUT_COUNT, width, UNITS),
        **{name: ("int16", shape) for name, shape in POLICY_SHAPES.items()},
        "swing_weights": ("int16", (2, HIDDEN_UNITS)),
        "swing_biases": ("int16", (2,)),
    }


def guided_evaluator(model: Model, kernels: str | None = None) -> GuidedEvaluator:
    tensors = nnue.unpacked(model, layout)
    return GuidedEvaluator(nnue.network_from(tensors, kernels), Guide(*tensors[-4:]))
