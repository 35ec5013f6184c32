"""NERO's bundle is the training window's server. It is checked in a battle over pipes."""

from collections.abc import Sequence

from entrant.arena.clock import Clock
from entrant.arena.nero.referee import NeroReferee
from entrant.bots.nero.team_file import USUAL_RULES
from entrant.build.games import Bout, Contest
from entrant.engines.nero.rules import RULES
from entrant.protocol.games import SERVER
from entrant.protocol.limits import Limits

TICK_SECONDS = 1.0


class Nero(Contest):
    executable = "{}-nero"
    flags = SERVER.of("nero").pipe_flags

    def bouts(self, move_seconds: float | None) -> list[Bout]:
        return [self._bout(move_seconds or TICK_SECONDS, RULES[USUAL_RULES].battle_ticks)]

    def rehearsals(self, models: Sequence[str]) -> list[Bout]:
        return [self._bout(self.start_seconds, 3)]

    def _bout(self, seconds: float, ticks: int) -> Bout:
        clock = Clock(Limits(seconds), 0.0, self.start_seconds)
        return Bout("game", NeroReferee(clock, USUAL_RULES, ticks), "1", seconds)


CONTEST = Nero()
