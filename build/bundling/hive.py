"""Hive has no contest, so a bundle is held to what a viewer needs."""

from collections.abc import Sequence

from entrant.arena.clock import Clock
from entrant.arena.hive.referee import HiveReferee
from entrant.build.games import Bundling, TrialGame
from entrant.protocol.limits import Limits

MOVE_SECONDS = 1.0  # some engines read no fractions
GRACE_SECONDS = 5.0
MAX_PLIES = 300


class Hive(Bundling):
    text_models = True
    executable = "{}-uhp"
    opponent = ("--level=Beginner",)
    probes = ("rules", "undo", "errors", "end-of-input")

    def check_games(self, move_seconds: float | None) -> list[TrialGame]:
        return [self._trial(move_seconds or MOVE_SECONDS, "Base", MAX_PLIES)]

    def dry_run_games(self, models: Sequence[str]) -> list[TrialGame]:
        return [self._trial(MOVE_SECONDS / 4, "Base+MLP", 4)]

    def _trial(self, seconds: float, game_type: str, plies: int) -> TrialGame:
        clock = Clock(Limits(seconds), GRACE_SECONDS, self.start_seconds)
        return TrialGame("game", HiveReferee(clock, plies), game_type, seconds + GRACE_SECONDS)


BUNDLE = Hive()
