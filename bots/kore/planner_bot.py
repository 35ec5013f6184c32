"""The ``default`` and ``gravity`` bots."""

from collections.abc import Callable, Sequence

from entrant.bots.games import Kind, ModelFile
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.kore.look_ahead import LookAhead
from entrant.bots.kore.model_file import game_settings, make_planner, shipped_model
from entrant.bots.kore.settings import SETTINGS_BY_KIND
from entrant.bots.model import Model
from entrant.bots.planner_model import Settings, planner_kind
from entrant.bots.settings import checked_settings
from entrant.engines.kore.planner import Planner
from entrant.engines.kore.state import State

Scorer = Callable[[list[list[float]]], Sequence[float]]


class PlannerBot:
    """Plays by the planner, and looks ahead if its settings say so. It can join at any step."""

    def __init__(self, model: Model, overrides: Settings, scorer: Scorer | None = None) -> None:
        self._model = model
        self._overrides = overrides
        self.scorer = scorer
        self._made: tuple[tuple[int, int], Planner] | None = None
        self._settings: Settings = {}
        self._seats: dict[int, tuple[int, LookAhead]] = {}  # each with the step that it expects

    def new_game(self) -> None:
        self._seats.clear()

    def choose(self, state: State, turn: Turn, /) -> dict[str, str]:
        planner = self.planner_for(state)
        if self.scorer or not self._settings.get("think_ms"):
            return planner.plan(state, turn.deadline, self.scorer)
        step, look_ahead = self._seats.get(state.me, (None, None))
        if look_ahead is None or step != state.turn:
            look_ahead = LookAhead(state, self._settings, planner)
        self._seats[state.me] = state.turn + 1, look_ahead
        return look_ahead.orders(state, turn.deadline)

    def planner_for(self, state: State) -> Planner:
        """Return the planner for this size of board and number of players. It never looks ahead."""
        game = state.size, len(state.banks())
        if not self._made or self._made[0] != game:
            self._settings = game_settings(self._model, game[1]) | self._overrides
            self._made = game, make_planner(state, self._model["kind"], self._settings)
            self._seats.clear()
        return self._made[1]


def planner_bot(file: ModelFile, config: BotConfig, scorer: Scorer | None = None) -> PlannerBot:
    """Make the bot of a model of either kind."""
    overrides = checked_settings(config.model_options, SETTINGS_BY_KIND[file.content["kind"]])
    return PlannerBot(file.content, overrides, scorer)


def _kind(name: str, *bots: str) -> Kind:
    makers = dict.fromkeys(bots, planner_bot)
    return planner_kind(makers, SETTINGS_BY_KIND[name], lambda: shipped_model(name))


PLANNER, GRAVITY = _kind("planner", "default"), _kind("gravity", "default", "gravity")
