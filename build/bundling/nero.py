"""NERO's bundle is the training window's server. It is checked in a battle over pipes."""

from collections.abc import Sequence

from entrant.arena.clock import Clock
from entrant.arena.nero.referee import NeroReferee
from entrant.bots.nero.team_file import USUAL_RULES
from entrant.build.games import Bundling, TrialGame
from entrant.engines.nero.rules import RULES
from entrant.protocol.games import SERVER
from entrant.protocol.limits import Limits

TICK_SECONDS = 1.0


class Nero(Bundling):
    text_models = True
    executable = "{}-nero"
    flags = SERVER.of("nero").pipe_flags

    def check_games(self, move_seconds: float | None) -> list[TrialGame]:
        return [self._trial(move_seconds or TICK_SECONDS, RULES[USUAL_RULES].battle_ticks)]

    def dry_run_games(self, models: Sequence[str]) -> list[TrialGame]:
        return [self._trial(self.start_seconds, 3)]

    def _trial(self, seconds: float, ticks: int) -> TrialGame:
        clock = Clock(Limits(seconds), 0.0, self.start_seconds)
        return TrialGame("game", NeroReferee(clock, USUAL_RULES, ticks), "1", seconds)


BUNDLE = Nero()
