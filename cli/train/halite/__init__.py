"""Halite III's training methods."""

from argparse import ArgumentParser
from functools import partial

from entrant.arena.halite.match import CONSTANTS, SIZE, TURN_LIMIT
from entrant.base.errors import InputError
from entrant.bots.halite.model_file import DEFAULT_MODEL, load_model
from entrant.cli.train import Training
from entrant.cli.train.halite.imitation import add_imitation
from entrant.cli.train.halite.reinforce import add_reinforce
from entrant.cli.train.tune import add_tune
from entrant.training.halite import tune
from entrant.training.spsa import TuningTarget
from entrant.training.tuning import TuningSpec, planner_target


def _add_methods(parser: ArgumentParser) -> None:
    add_method = add_tune(parser, _self_play)
    add_reinforce(add_method)
    add_imitation(add_method)


def _self_play(spec: TuningSpec) -> TuningTarget:
    match, given = spec.match, spec.match.game_options
    match.require_plain_clock()
    if TURN_LIMIT.of(given) or CONSTANTS.of(given):
        raise InputError("a model is tuned under the contest's own constants and turn limits")
    model = load_model(spec.model or DEFAULT_MODEL)
    base = load_model(spec.base) if spec.base else None
    return planner_target(
        spec, partial(tune.self_play, model, match.seats, SIZE.of(given), spec.params, base=base)
    )


TRAINING = Training(_add_methods)
