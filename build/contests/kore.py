"""Kaggle's Kore 2022."""

from collections.abc import Sequence

from entrant.arena.kore.referee import KoreReferee
from entrant.build.games import Bout, Contest
from entrant.engines.kore.configuration import OVERAGE_SECONDS, complete

SEED = "1"


class Kore(Contest):
    executable = "{}-kore"
    script = "main.py"
    opponent = ("--bot=miner",)
    start_seconds = OVERAGE_SECONDS

    def bouts(self, move_seconds: float | None) -> list[Bout]:
        return [_bout({"actTimeout": move_seconds} if move_seconds else {})]

    def rehearsals(self, models: Sequence[str]) -> list[Bout]:
        return [_bout({"episodeSteps": 30})]


def _bout(changes: dict[str, float]) -> Bout:
    rules = complete(changes)
    return Bout("game", KoreReferee(rules, OVERAGE_SECONDS), SEED, rules["actTimeout"])


CONTEST = Kore()
