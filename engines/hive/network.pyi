from typing import final

from entrant.engines.core.nnue import Network
from entrant.engines.hive.evaluator import Evaluator

@final
class NetEvaluator(Evaluator):
    def __new__(cls, network: Network) -> NetEvaluator: ...
