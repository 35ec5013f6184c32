"""Hive has no contest, so a bundle is held to what a viewer needs."""

from collections.abc import Sequence

from entrant.arena.clock import Clock
from entrant.arena.hive.referee import HiveReferee
from entrant.build.games import Bout, Contest
from entrant.protocol.limits import Limits

MOVE_SECONDS = 1.0  # some engines read no fractions
GRACE_SECONDS = 5.0
MAX_PLIES = 300


class Hive(Contest):
    executable = "{}-uhp"
    opponent = ("--level=Beginner",)
    probes = ("rules", "undo", "errors", "end-of-input")

    def bouts(self, move_seconds: float | None) -> list[Bout]:
        return [self._bout(move_seconds or MOVE_SECONDS, "Base", MAX_PLIES)]

    def rehearsals(self, models: Sequence[str]) -> list[Bout]:
        return [self._bout(MOVE_SECONDS / 4, "Base+MLP", 4)]

    def _bout(self, seconds: float, game_type: str, plies: int) -> Bout:
        clock = Clock(Limits(seconds), GRACE_SECONDS, self.start_seconds)
        return Bout("game", HiveReferee(clock, plies), game_type, seconds + GRACE_SECONDS)


CONTEST = Hive()
