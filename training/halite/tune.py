"""Tunes the default bot by games against itself or a pool, inside the worker's own process."""

from collections.abc import Callable, Sequence
from functools import partial

from entrant.arena.halite.setups import Setup, parse_setup
from entrant.bots.halite.catalogue import make_builtin
from entrant.bots.halite.model_file import Net, case_of, game_net, game_settings
from entrant.bots.halite.settings import SETTINGS
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.model import Model
from entrant.engines.halite.maps import Point
from entrant.engines.halite.planner import Planner
from entrant.engines.halite.start import new_game
from entrant.engines.halite.state import State
from entrant.training.parameters import tunable
from entrant.training.planner_tuning import Seat, margin_trial, rounded
from entrant.training.spsa import TrialResult, TuningTarget, Values

# Scores here are fractions of a player's equal share of the map's halite.
CLEAR_MARGIN = 0.25
SOLO_CLEAR_MARGIN = 0.05
MIDDLE_SIZE = (48, 48)


def self_play(
    model: Model,
    seats: int,
    size: Point | None,
    params: str | None,
    pool: Sequence[BotConfig] = (),
    base: Model | None = None,
) -> TuningTarget:
    """Make a target that tunes the model's case for these seats, and for this size if given.

    What the model leaves out comes from ``base``, or else from the shipped model.
    """
    if base:
        model = model | {"nets": base["nets"] | model.get("nets", {})}
    case = case_of(seats, sum(size) / 2 if size else None)
    bare = model if size else {**model, "cases": {case: model["cases"].get(case, {})}}
    start = game_settings(bare, seats, size or MIDDLE_SIZE, base)
    net = game_net(model, seats)

    def make_trial(
        number: int, setup: str, plus: Values, minus: Values
    ) -> Callable[[], TrialResult]:
        play, clear = (
            partial(score_shares, parse_setup(setup), net=net),
            CLEAR_MARGIN if seats > 1 else SOLO_CLEAR_MARGIN,
        )
        return partial(
            margin_trial, play, number, seats, (start | plus, start | minus), clear, pool
        )

    def model_with(values: Values) -> Model:
        kept = {name: each for name, each in model["cases"].items() if not name.startswith(case)}
        return {**model, "cases": dict(sorted({**kept, case: rounded(start | values)}.items()))}

    return TuningTarget(tunable(start, SETTINGS, params), make_trial, model_with)


def score_shares(setup: Setup, seats: Sequence[Seat], net: "Net | None" = None) -> list[float]:
    """Play a game. Return each seat's score over its share of the halite, or -1 if it is out."""
    state = new_game(setup.seed, len(seats), setup.size)
    share = max(state.halite_left / len(seats), 1)
    players = [_player(state, seat, net) for state.me, seat in enumerate(seats)]
    while not state.over:
        state.step([player(state) for state.me, player in enumerate(players)])
    return [p.score / share if p.last_turn_alive == state.turn else -1 for p in state.players()]


def _player(state: State, seat: Seat, net: "Net | None") -> Callable[[State], str]:
    if not isinstance(seat, BotConfig):
        return Planner(state, seat, net).plan
    bot = make_builtin(seat)
    return lambda state: bot.choose(state, Turn())
