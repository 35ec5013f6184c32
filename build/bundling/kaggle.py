"""An environment's bundles are Kaggle submissions, which play copies of themselves as there."""

from collections.abc import Sequence

from entrant.arena.kaggle.environment import Specification, specification
from entrant.arena.kaggle.referee import KaggleReferee
from entrant.base.registry import Game
from entrant.build.contests import kaggle
from entrant.build.games import Bundling, TrialGame
from entrant.protocol.kaggle.episodes import Json
from entrant.protocol.kaggle.host import ANY_GAME_FLAG

SEED = "1"
_SHORT = {"episodeSteps": 30}
_FULL_TABLE = 4


class Submissions(Bundling):
    script = kaggle.TARGET.script
    flags = (ANY_GAME_FLAG,)
    self_play = True

    def __init__(self, facts: Specification) -> None:
        self._facts = facts
        self.start_seconds = facts.defaults["actTimeout"] + facts.overage

    def check_games(self, move_seconds: float | None) -> list[TrialGame]:
        changes, usual = {"actTimeout": move_seconds} if move_seconds else {}, self._facts.seats[0]
        games = [self._trial("game", usual, changes)]
        if _FULL_TABLE in self._facts.seats[1:]:
            games.append(self._trial("four-seats", _FULL_TABLE, changes | _SHORT))
        return games

    def dry_run_games(self, models: Sequence[str]) -> list[TrialGame]:
        return [self._trial("game", self._facts.seats[0], _SHORT)]

    def _trial(self, name: str, seats: int, changes: Json) -> TrialGame:
        seconds = (self._facts.defaults | changes)["actTimeout"] or self._facts.overage
        return TrialGame(
            name, KaggleReferee(self._facts.name, changes, range(seats)), SEED, seconds
        )


def for_game(game: Game) -> Submissions:
    return Submissions(specification(game.member))
