"""Kore's training methods."""

from argparse import ArgumentParser
from functools import partial

from entrant.arena.kore.match import configuration_of
from entrant.bots.kore.model_file import SHIPPED, load_model
from entrant.cli.train import Training
from entrant.cli.train.tune import add_tune
from entrant.training.kore import tune
from entrant.training.spsa import TuningTarget
from entrant.training.tuning import TuningSpec, planner_target


def _add_methods(parser: ArgumentParser) -> None:
    add_tune(parser, _self_play)


def _self_play(spec: TuningSpec) -> TuningTarget:
    """Tune the model file, or the shipped model of the built-in bot that ``--model`` names."""
    shipped = {"default": SHIPPED["planner"], "gravity": SHIPPED["gravity"]}
    name = spec.model or "default"
    model = load_model(shipped.get(name, name))
    rules = configuration_of(spec.match)
    return planner_target(
        spec, partial(tune.self_play, model, spec.match.seats, rules, spec.params)
    )


TRAINING = Training(_add_methods)
