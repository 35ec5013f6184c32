"""What every game's benchmark counts."""

from collections.abc import Sequence
from dataclasses import dataclass

PEER_PATIENCE_SECONDS = 600.0


@dataclass
class Work:
    count: int = 0
    seconds: float = 0.0

    def add(self, count: int, seconds: float) -> None:
        self.count += count
        self.seconds += seconds

    @property
    def rate(self) -> int | None:
        return round(self.count / self.seconds) if self.count else None


def turn_times(seconds: Sequence[float]) -> dict[str, float]:
    mean = sum(seconds) / max(len(seconds), 1)
    return {"mean_ms": round(mean * 1000, 3), "max_ms": round(max(seconds, default=0) * 1000, 3)}
