"""Halite's bundles play a duel, on the clock of the Halite III contest."""

from collections.abc import Sequence

from entrant.arena.clock import Clock
from entrant.arena.halite.referee import HaliteReferee
from entrant.build.games import Bundling, TrialGame
from entrant.protocol.halite.constants_file import load_constants
from entrant.protocol.limits import Limits

TURN_SECONDS = 2.0
MAP = "5/32x32"


class Halite(Bundling):
    text_models = True
    executable = "{}-halite"
    script = "MyBot.py"
    opponent = ("--bot=greedy",)
    most_stderr = 1 << 16  # the referee does not read that pipe, so this much fills it

    def check_games(self, move_seconds: float | None) -> list[TrialGame]:
        return [self._trial(move_seconds or TURN_SECONDS, None)]

    def dry_run_games(self, models: Sequence[str]) -> list[TrialGame]:
        return [self._trial(self.start_seconds, 10)]

    def _trial(self, seconds: float, turns: int | None) -> TrialGame:
        clock = Clock(Limits(seconds), 0.0, self.start_seconds)
        return TrialGame("game", HaliteReferee(clock, load_constants(None, turns)), MAP, seconds)


BUNDLE = Halite()
