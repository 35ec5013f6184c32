"""Kore's bundles play a duel on Kaggle's clock. A whole program is a Kaggle submission."""

from collections.abc import Sequence

from entrant.arena.kore.referee import KoreReferee
from entrant.build.contests import kaggle
from entrant.build.games import Bundling, TrialGame
from entrant.engines.kore.configuration import OVERAGE_SECONDS, complete

SEED = "1"


class Kore(Bundling):
    text_models = True
    executable = "{}-kore"
    script = kaggle.TARGET.script
    starter = kaggle.TARGET.starter
    opponent = ("--bot=miner",)
    start_seconds = OVERAGE_SECONDS

    def check_games(self, move_seconds: float | None) -> list[TrialGame]:
        return [_trial({"actTimeout": move_seconds} if move_seconds else {})]

    def dry_run_games(self, models: Sequence[str]) -> list[TrialGame]:
        return [_trial({"episodeSteps": 30})]


def _trial(changes: dict[str, float]) -> TrialGame:
    rules = complete(changes)
    return TrialGame("game", KoreReferee(rules, OVERAGE_SECONDS), SEED, rules["actTimeout"])


BUNDLE = Kore()
