from typing import final

from typing_extensions import Buffer

from entrant.engines.core.nnue import Network
from entrant.engines.gomoku.evaluator import Evaluator

POOL_DIVISOR: int
POOL_LIMIT: int
POLICY_GAIN: int
CELL_SCALES: dict[str, int]  # by tensor: the integer that stands for 1.0
LINK_SCALES: dict[str, int]
LINK_UNITS: int  # of a cell
LINK_LIMIT: float  # to which they are clipped

@final
class LinkNetwork:
    def __new__(
        cls,
        link_rows: Buffer,
        link_mix: Buffer,
        link_policy_weights: Buffer,
        link_policy_biases: Buffer,
        swing_weights: Buffer,
        swing_biases: Buffer,
    ) -> LinkNetwork: ...

@final
class CellNetwork:
    def __new__(
        cls,
        head: Network,
        cell_rows: Buffer,
        skip_weights: Buffer,
        policy_weights: Buffer,
        policy_biases: Buffer,
        reply_ranks: Buffer,
        links: LinkNetwork | None = None,
    ) -> CellNetwork: ...

@final
class NetEvaluator(Evaluator):
    def __new__(cls, network: CellNetwork) -> NetEvaluator: ...
