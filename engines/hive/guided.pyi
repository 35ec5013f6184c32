from typing import final

from typing_extensions import Buffer

from entrant.engines.core.nnue import Network
from entrant.engines.hive.evaluator import Evaluator

POLICY_SHAPES: dict[str, tuple[int, ...]]
GUIDE_SCALES: dict[str, int]  # by tensor: the integer that stands for 1.0

@final
class Guide:
    def __new__(
        cls, policy_rows: Buffer, pair_ranks: Buffer, swing_weights: Buffer, swing_biases: Buffer
    ) -> Guide: ...

@final
class GuidedEvaluator(Evaluator):
    def __new__(cls, network: Network, guide: Guide) -> GuidedEvaluator: ...
