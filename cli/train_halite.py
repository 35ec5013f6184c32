"""Halite III's part of ``train``."""

from argparse import ArgumentParser, Namespace

from entrant.base.errors import InputError
from entrant.bots.halite.model_file import DEFAULT_MODEL, load_model
from entrant.cli.halite_imitation import add_imitation
from entrant.cli.match.arguments import spec_of
from entrant.cli.tune import add_methods
from entrant.training.halite import tune
from entrant.training.spsa import TuningTarget


def add_train_arguments(parser: ArgumentParser) -> None:
    add_imitation(add_methods(parser, _self_play))


def _self_play(args: Namespace) -> TuningTarget:
    spec_of(args).require_plain_clock()
    if args.turn_limit or args.constants_file:
        raise InputError("a model is tuned under the contest's own constants and turn limits")
    return tune.self_play(
        load_model(args.model or DEFAULT_MODEL), args.seats, args.size, args.params
    )
