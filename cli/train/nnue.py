"""``entrant train GAME nnue``."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from entrant.base.errors import InputError
from entrant.base.options import whole_number
from entrant.bots.games import catalogue
from entrant.cli.arguments import add_number
from entrant.cli.train.arguments import add_device, add_run_arguments, run_options
from entrant.engines.core.nnue import WIDTHS
from entrant.training.networks import require_torch

# Each flag's default and meaning. But for the first, they are the fields of a Plan.
_COUNTS = {
    "generations": (8, "in all"),
    "games": (20_000, "of self-play in a generation"),
    "nodes": (1000, "for each move of those"),
    "epochs": (4, "passes over the window in a generation"),
    "window": (200_000, "the latest games, which the net learns from"),
    "gate_games": (2000, "at most, for the test against the champion"),
    "gate_nodes": (3000, "for each move of those"),
}


def add_nnue_parser(add_method: Callable[..., ArgumentParser]) -> None:
    parser = add_method("nnue", help="train the net that the search evaluates with, by self-play")
    add_run_arguments(parser)
    add = parser.add_argument
    add("--teacher", metavar="FILE", help="the first champion (default: the shipped model)")
    add("--width", type=int, choices=WIDTHS, default=64, metavar="N", help="default 64")
    for name, (default, meaning) in _COUNTS.items():
        add_number(parser, f"--{name.replace('_', '-')}", whole_number(1, 10**7), default, meaning)
    add_device(parser)
    parser.set_defaults(train=_train)


def _train(args: Namespace, log: Callable[[str], None]) -> str:
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")  # or idle threads spin while others work
    require_torch()
    from entrant.training.nnue.generations import Plan, train
    from entrant.training.nnue.method import NNUE

    method = NNUE.of(args.game)
    plan = Plan(*(getattr(args, name) for name in Plan._fields))
    teacher = args.teacher or catalogue(args.game).default_model
    if teacher is None:
        raise InputError(f"{args.game} has no shipped model; give --teacher")
    options = run_options(args)
    return str(train(method, options, teacher, args.width, plan, args.generations, args.device))
