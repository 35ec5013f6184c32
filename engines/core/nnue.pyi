from collections.abc import Sequence
from typing import final

from typing_extensions import Buffer

KERNELS: tuple[str, ...]  # those that this processor can run, fastest first
WIDTHS: range
HIDDEN_UNITS: int
LOGIT: int  # as a score
SCALES: dict[str, int]  # by tensor: the integer that stands for 1.0
SWING_GAIN: int
SWING_SCALES: dict[str, int]

@final
class Network:
    def __new__(
        cls,
        rows: Buffer,
        biases: Buffer,
        hidden_weights: Buffer,
        hidden_biases: Buffer,
        output_weights: Buffer,
        output_bias: Buffer,
        kernels: str | None = None,
    ) -> Network: ...
    @property
    def kernels(self) -> str: ...
    @property
    def inputs(self) -> int: ...
    def score(self, mover: Sequence[int], waiter: Sequence[int]) -> int: ...

def decode_base64(text: str) -> bytes | bytearray: ...
