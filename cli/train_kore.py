"""Kore's part of ``train``."""

from argparse import ArgumentParser, Namespace

from entrant.arena.kore.match import configuration_of
from entrant.bots.kore.model_file import SHIPPED, load_model
from entrant.cli.match.arguments import spec_of
from entrant.cli.tune import add_methods
from entrant.training.kore import tune
from entrant.training.spsa import TuningTarget


def add_train_arguments(parser: ArgumentParser) -> None:
    add_methods(parser, _self_play)


def _self_play(args: Namespace) -> TuningTarget:
    """``--model`` may also be the name of a built-in bot, for its shipped model."""
    shipped = {
        None: SHIPPED["planner"],
        "default": SHIPPED["planner"],
        "gravity": SHIPPED["gravity"],
    }
    model = load_model(shipped.get(args.model, args.model))
    return tune.self_play(model, args.seats, configuration_of(spec_of(args)), args.params)
