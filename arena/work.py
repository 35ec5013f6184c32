"""What every game's benchmark counts."""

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
