"""The Halite III contest."""

from collections.abc import Sequence

from entrant.arena.clock import Clock
from entrant.arena.halite.referee import HaliteReferee
from entrant.build.games import Bout, Contest
from entrant.protocol.halite.constants_file import load_constants
from entrant.protocol.limits import Limits

TURN_SECONDS = 2.0
MAP = "5/32x32"


class Halite(Contest):
    executable = "{}-halite"
    script = "MyBot.py"
    opponent = ("--bot=greedy",)
    most_stderr = 1 << 16  # the referee does not read that pipe, so this much fills it

    def bouts(self, move_seconds: float | None) -> list[Bout]:
        return [self._bout(move_seconds or TURN_SECONDS, None)]

    def rehearsals(self, models: Sequence[str]) -> list[Bout]:
        return [self._bout(self.start_seconds, 10)]

    def _bout(self, seconds: float, turns: int | None) -> Bout:
        clock = Clock(Limits(seconds), 0.0, self.start_seconds)
        return Bout("game", HaliteReferee(clock, load_constants(None, turns)), MAP, seconds)


CONTEST = Halite()
