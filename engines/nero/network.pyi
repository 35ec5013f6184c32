from collections.abc import Sequence

from typing_extensions import disjoint_base

from entrant.engines.nero.brains import Brain
from entrant.engines.nero.genome import Genome

@disjoint_base
class Network(Brain):
    """Its neurons keep their values from step to step."""

    def __new__(cls, genome: Genome, rules: int = 2015) -> Network: ...
    def activate(self, inputs: Sequence[float], times: int = 1) -> list[float]:
        """The inputs include the bias."""
