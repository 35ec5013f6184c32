"""Tunes either Kore bot by games against itself, inside the worker's own process."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from entrant.bots.kore.model_file import case_of, game_settings, make_planner
from entrant.bots.kore.settings import SETTINGS_BY_KIND
from entrant.bots.model import Model
from entrant.bots.planner_model import Settings
from entrant.engines.kore.boards import new_board
from entrant.engines.kore.configuration import Configuration
from entrant.engines.kore.game import Game
from entrant.training.parameters import tunable
from entrant.training.planner_tuning import margin_trial, rounded
from entrant.training.spsa import TrialResult, TuningTarget, Values

CLEAR_MARGIN = 1.0  # in the log of one player's wealth over another's
ROUT = 3.0  # a game is stopped once one player is worth this many times each other
WEALTH_OFFSET = 250.0  # kore added to each side of a ratio, so that small sums count for little


def self_play(model: Model, seats: int, rules: Configuration, params: str | None) -> TuningTarget:
    """Make a target that tunes the model's ``settings`` in duels, or else the seats' case."""
    kind, start = model["kind"], game_settings(model, seats)

    def make_trial(
        number: int, setup: str, plus: Values, minus: Values
    ) -> Callable[[], TrialResult]:
        play = partial(log_wealth, kind, int(setup), rules)
        return partial(
            margin_trial, play, number, seats, (start | plus, start | minus), CLEAR_MARGIN
        )

    def model_with(values: Values) -> Model:
        tuned, case = rounded(start | values), case_of(seats)
        cases = {name: each for name, each in model["cases"].items() if name != case}
        if seats == 2:
            return {**model, "settings": tuned, "cases": cases}
        return {**model, "cases": {**cases, case: tuned}}

    return TuningTarget(tunable(start, SETTINGS_BY_KIND[kind], params), make_trial, model_with)


def log_wealth(
    kind: str, seed: int, rules: Configuration, seats: Sequence[Settings]
) -> list[float]:
    """Play a game. Return the log of each seat's bank, or after a rout of all that it owns."""
    game = Game(state := new_board(seed, len(seats), rules))
    planners = [make_planner(state, kind, settings) for settings in seats]
    while not game.over:
        game.step([planner.plan(state) for state.me, planner in enumerate(planners)])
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
