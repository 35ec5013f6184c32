"""The ``default`` and ``gravity`` bots."""

from collections.abc import Callable, Sequence

from entrant.bots.interface import Turn
from entrant.bots.kore.model_file import game_settings, make_planner
from entrant.bots.model import Model
from entrant.bots.planner_model import Settings
from entrant.engines.kore.planner import Planner
from entrant.engines.kore.state import State

Scorer = Callable[[list[list[float]]], Sequence[float]]


class PlannerBot:
    """Its orders depend on the board alone, so it can join a game at any step."""

    def __init__(self, model: Model, overrides: Settings, scorer: Scorer | None = None) -> None:
        self._model = model
        self._overrides = overrides
        self._scorer = scorer
        self._made: tuple[tuple[int, int], Planner] | None = None

    def choose(self, state: State, turn: Turn, /) -> dict[str, str]:
        game = state.size, len(state.banks())
        if not self._made or self._made[0] != game:
            settings = game_settings(self._model, game[1]) | self._overrides
            self._made = game, make_planner(state, self._model["kind"], settings)
        return self._made[1].plan(state, turn.deadline, self._scorer)
