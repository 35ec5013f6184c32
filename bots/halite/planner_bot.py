"""The ``default`` bot."""

from entrant.bots.games import Facts, ModelFile, Options
from entrant.bots.halite.model_file import STYLE_MODELS, game_net, game_settings, shipped_model
from entrant.bots.halite.settings import SETTINGS
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.model import Model
from entrant.bots.planner_model import Settings, planner_kind
from entrant.bots.settings import checked_settings
from entrant.engines.halite.planner import Planner
from entrant.engines.halite.state import State

OPENING_TURNS = 5  # after which a rival without ships is taken to be idle


class PlannerBot:
    """Plays by the planner, with the model's settings for the number of players who have ships."""

    def __init__(self, model: Model, overrides: Settings) -> None:
        self._model = model
        self._overrides = overrides
        self._planner: Planner | None = None
        self._active = 0

    def new_game(self) -> None:
        self._planner = None

    def choose(self, state: State, turn: Turn, /) -> str:
        return self.planner_for(state).plan(state)

    def planner_for(self, state: State) -> Planner:
        """Return this game's planner, with the settings for this turn."""
        active = sum(
            state.turn <= OPENING_TURNS or player.ships > 0 or number == state.me
            for number, player in enumerate(state.players())
        )
        if self._planner is None or active != self._active:
            settings = game_settings(self._model, active, state.size) | self._overrides
            self._planner, self._active = self._planner or Planner(state, settings), active
            self._planner.adopt(settings)
            self._planner.adopt_net(game_net(self._model, active))
        return self._planner


def _bot(file: ModelFile, config: BotConfig) -> PlannerBot:
    return PlannerBot(file.content, checked_settings(config.model_options, SETTINGS))


def _describe(file: ModelFile, options: Options) -> Facts:
    nets = {case: bool(net) for case, net in file.content.get("nets", {}).items()}
    return _PLANNER.describe(file, options) | ({"nets": nets} if nets else {})


_PLANNER = planner_kind(dict.fromkeys(("default", *STYLE_MODELS), _bot), SETTINGS, shipped_model)
KIND = _PLANNER._replace(describe=_describe)
