"""Tunes either Kore bot by games against itself or a pool, inside the worker's own process."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from entrant.base.errors import InputError
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.kore.catalogue import make_builtin
from entrant.bots.kore.look_ahead import WEALTH_OFFSET
from entrant.bots.kore.model_file import case_of, game_settings, make_planner
from entrant.bots.kore.planner_bot import PlannerBot
from entrant.bots.kore.settings import LOOK_AHEAD, SETTINGS_BY_KIND
from entrant.bots.model import Model
from entrant.bots.planner_model import Settings
from entrant.engines.kore.boards import new_board
from entrant.engines.kore.configuration import Configuration
from entrant.engines.kore.game import Game
from entrant.engines.kore.state import State
from entrant.training.parameters import read_parameters, tunable
from entrant.training.planner_tuning import Seat, margin_trial, rounded
from entrant.training.spsa import TrialResult, TuningTarget, Values

CLEAR_MARGIN = 1.0  # in the log of one player's wealth over another's
ROUT = 3.0  # a game is stopped once one player is worth this many times each other


def self_play(
    model: Model,
    seats: int,
    rules: Configuration,
    params: str | None,
    pool: Sequence[BotConfig] = (),
) -> TuningTarget:
    """Make a target that tunes the model's ``settings`` in duels, or else the seats' case."""
    kind, start = model["kind"], game_settings(model, seats)
    ranges = {name: each for name, each in SETTINGS_BY_KIND[kind].items() if name not in LOOK_AHEAD}

    def make_trial(
        number: int, setup: str, plus: Values, minus: Values
    ) -> Callable[[], TrialResult]:
        play = partial(log_wealth, kind, int(setup), rules)
        return partial(
            margin_trial, play, number, seats, (start | plus, start | minus), CLEAR_MARGIN, pool
        )

    def model_with(values: Values) -> Model:
        case = case_of(seats)
        tuned = {name: value for name, value in rounded(start | values).items() if name in ranges}
        cases = {name: each for name, each in model["cases"].items() if name != case}
        kept = _untuned(model["cases"].get(case, {}))
        if seats == 2:
            cases |= {case: kept} if kept else {}
            return {**model, "settings": tuned | _untuned(model["settings"]), "cases": cases}
        return {**model, "cases": {**cases, case: tuned | kept}}

    if params and (named := LOOK_AHEAD.keys() & read_parameters(params)):
        raise InputError(f"{params}: {min(named)} cannot be tuned, since more is always stronger")
    return TuningTarget(tunable(start, ranges, params), make_trial, model_with)


def _untuned(settings: Settings) -> Settings:
    return {name: value for name, value in settings.items() if name in LOOK_AHEAD}


def log_wealth(kind: str, seed: int, rules: Configuration, seats: Sequence[Seat]) -> list[float]:
    """Play a game. Return the log of each seat's bank, or after a rout of all that it owns."""
    game = Game(state := new_board(seed, len(seats), rules))
    players = [_player(state, kind, seat) for seat in seats]
    while not game.over:
        game.step([player(state) for state.me, player in enumerate(players)])
        worths = [
            bank + rules["spawnCost"] * (ships + rules["convertCost"] * yards)
            for bank, (yards, _, ships) in zip(state.banks(), state.forces(), strict=True)
        ]
        if len(seats) > 1 and max(worths) > ROUT * (sorted(worths)[-2] + WEALTH_OFFSET):
            break
    else:
        worths = [max(reward or 0, 0) for reward in game.rewards]
        if state.steps_left:  # the last survivor
            worths = [ROUT * WEALTH_OFFSET * (yards > 0) for yards, _, _ in state.forces()]
    return [math.log(worth + WEALTH_OFFSET) for worth in worths]


def _player(state: State, kind: str, seat: Seat) -> Callable[[State], object]:
    """Make a seat's player. No planner looks ahead here, since that is many times slower."""
    if not isinstance(seat, BotConfig):
        return make_planner(state, kind, seat).plan
    bot = make_builtin(seat)
    if isinstance(bot, PlannerBot) and bot.scorer is None:
        return bot.planner_for(state).plan
    return lambda state: bot.choose(state, Turn())
