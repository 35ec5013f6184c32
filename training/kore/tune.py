"""Tunes either Kore bot by games against itself, inside the worker's own process."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from entrant.bots.kore.model_file import case_of, game_settings, make_planner
from entrant.bots.kore.settings import SETTINGS_BY_KIND
from entrant.bots.model import Model
from entrant.bots.planner_model import Settings
from entrant.engines.kore.configuration import Configuration
from entrant.engines.kore.game import Game
from entrant.training.parameters import tunable
from entrant.training.planner_tuning import judge_margin, rounded
from entrant.training.spsa import Subject, Values, Verdict

CLEAR_MARGIN = 1.0  # in the log of one fortune over another
ROUT = 3.0  # a game is stopped once one player is worth this many times each other
SMALL_FORTUNE = 250.0


def self_play(model: Model, seats: int, rules: Configuration, params: str | None) -> Subject:
    """Duels tune the model's ``settings``; other games, its case for so many seats."""
    kind, start = model["kind"], game_settings(model, seats)

    def contest(number: int, setup: str, plus: Values, minus: Values) -> Callable[[], Verdict]:
        play = partial(fortunes, kind, int(setup), rules)
        return partial(
            judge_margin, play, number, seats, (start | plus, start | minus), CLEAR_MARGIN
        )

    def model_with(values: Values) -> Model:
        tuned, case = rounded(start | values), case_of(seats)
        cases = {name: each for name, each in model["cases"].items() if name != case}
        if seats == 2:
            return {**model, "settings": tuned, "cases": cases}
        return {**model, "cases": {**cases, case: tuned}}

    return Subject(tunable(start, SETTINGS_BY_KIND[kind], params), contest, model_with)


def fortunes(kind: str, seed: int, rules: Configuration, seats: Sequence[Settings]) -> list[float]:
    """The log of each seat's final bank; or, after a rout, of all that it owns."""
    from entrant.engines.kore.boards import new_board  # numpy is slow to load

    game = Game(state := new_board(seed, len(seats), rules))
    planners = [make_planner(state, kind, settings) for settings in seats]
    while not game.over:
        game.step([planner.plan(state) for state.me, planner in enumerate(planners)])
        worths = [
            bank + rules["spawnCost"] * (ships + rules["convertCost"] * yards)
            for bank, (yards, _, ships) in zip(state.banks(), state.forces(), strict=True)
        ]
        if len(seats) > 1 and max(worths) > ROUT * (sorted(worths)[-2] + SMALL_FORTUNE):
            break
    else:
        worths = [max(reward or 0, 0) for reward in game.rewards]
        if state.steps_left:  # the last survivor
            worths = [ROUT * SMALL_FORTUNE * (yards > 0) for yards, _, _ in state.forces()]
    return [math.log(worth + SMALL_FORTUNE) for worth in worths]
