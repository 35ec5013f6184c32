"""Tunes the default bot by games against itself, inside the worker's own process."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from entrant.arena.halite.setups import Setup, parse_setup
from entrant.bots.halite.model_file import case_of, game_settings
from entrant.bots.halite.settings import RANGES
from entrant.bots.model import Model
from entrant.bots.planner_model import Settings
from entrant.engines.halite.maps import Point
from entrant.engines.halite.planner import Planner
from entrant.engines.halite.start import new_game
from entrant.training.planner_tuning import LINEUPS, planner_parameters, rounded
from entrant.training.spsa import Subject, Values, Verdict

# A margin tells more than a win. This much of a player's share of the map is a clear one.
CLEAR_MARGIN = 0.25
SOLO_CLEAR_MARGIN = 0.05
MIDDLE_SIZE = (48, 48)


def self_play(model: Model, seats: int, size: Point | None, params: str | None) -> Subject:
    """The result is the model's case for these seats, and for this size if one is given."""
    case = case_of(seats, sum(size) / 2 if size else None)
    bare = model if size else {**model, "cases": {case: model["cases"].get(case, {})}}
    start = game_settings(bare, seats, size or MIDDLE_SIZE)

    def contest(number: int, setup: str, plus: Values, minus: Values) -> Callable[[], Verdict]:
        return partial(_judge, number, parse_setup(setup), seats, (start | plus, start | minus))

    def model_with(values: Values) -> Model:
        kept = {name: each for name, each in model["cases"].items() if not name.startswith(case)}
        return {**model, "cases": dict(sorted({**kept, case: rounded(start | values)}.items()))}

    return Subject(planner_parameters(start, RANGES, params), contest, model_with)


def shares(setup: Setup, seats: Sequence[Settings]) -> list[float]:
    """Each seat's score, as a part of its share of the map's halite; -1 if it dropped out."""
    state, planners = new_game(setup.seed, len(seats), setup.size), []
    share = max(state.halite_left / len(seats), 1)
    for state.me, settings in enumerate(seats):
        planners.append(Planner(state, settings))
    while not state.over:
        state.step([planner.plan(state) for planner in planners])
    return [p.score / share if p.last_turn_alive == state.turn else -1 for p in state.players()]


def _judge(number: int, setup: Setup, seats: int, images: tuple[Settings, Settings]) -> Verdict:
    if seats == 1:
        (plus,), (minus,) = (shares(setup, [image]) for image in images)
        return Verdict(math.tanh((plus - minus) / SOLO_CLEAR_MARGIN))
    lineup = LINEUPS[seats][number % len(LINEUPS[seats])]
    scores = shares(setup, [images[side] for side in lineup])
    margin = sum(-score if side else score for side, score in zip(lineup, scores, strict=True))
    return Verdict(math.tanh(margin / (seats / 2) / CLEAR_MARGIN))
