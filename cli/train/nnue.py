"""``entrant train GAME nnue``."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from entrant.base.errors import InputError
from entrant.base.options import real_number, whole_number
from entrant.bots.games import catalogue
from entrant.cli.arguments import add_number
from entrant.cli.train.arguments import add_device, add_run_arguments, run_options
from entrant.engines.core.nnue import WIDTHS
from entrant.training.networks import require_torch

_COUNT = whole_number(1, 10**7)
# Each flag's parser, default and meaning. All but the first are fields of a Plan.
_NUMBERS: dict[str, tuple[Callable[[str], float], float, str]] = {
    "generations": (_COUNT, 8, "how many generations the run has in all"),
    "games": (whole_number(0, 10**7), 20_000, "the games of self-play in each generation"),
    "nodes": (_COUNT, 1000, "the nodes searched for each move of self-play"),
    "epochs": (real_number(0.01, 10**7), 4, "the passes over the --window in each generation"),
    "window": (whole_number(1, 10**9), 200_000, "the net learns from the latest N games"),
    "gate_games": (_COUNT, 2000, "the most test games that a new net plays against the champion"),
    "gate_nodes": (_COUNT, 3000, "the nodes searched for each move of those test games"),
    "relabel": (
        real_number(0, 1),
        0,
        "the share of the --window, from 0 to 1, whose positions the champion searches again in "
        "each generation",
    ),
    "start_share": (real_number(0, 1), 0.05, "the share of the games that begin at the --starts"),
    "overturned": (
        real_number(0, 1),
        0,
        "the share of the other games that begin where a search in a recent game was "
        "overturned two plies later; not every game offers this",
    ),
}

HELP = """\
example:
  %(prog)s -j 2 --out runs/net
      Train a net on two cores, and write runs/net/model.json.

Train an NNUE, the small neural net that scores positions inside the search. In
each generation the best model so far, the champion, plays itself. A new net
learns from those games, and becomes the champion if it wins a test match. This
needs the optional packages of entrant[train]."""


def add_nnue_parser(add_method: Callable[..., ArgumentParser]) -> None:
    parser = add_method(
        "nnue", help="train the net that the search evaluates with, by self-play", description=HELP
    )
    add_run_arguments(parser)
    add = parser.add_argument
    add(
        "--teacher",
        metavar="FILE",
        help="the model that is the first champion (default: the shipped one)",
    )
    add(
        "--width",
        type=int,
        choices=WIDTHS,
        metavar="N",
        help="the width of the net's first layer: %(choices)s (default: that of a guided or "
        "linked teacher, or else 64)",
    )
    add(
        "--kind",
        help="the kind of model to train (default: the teacher's if that is a net, or else nnue)",
    )
    for name, (parse, default, meaning) in _NUMBERS.items():
        add_number(parser, f"--{name.replace('_', '-')}", parse, default, meaning)
    add(
        "--relabel-nodes",
        type=_COUNT,
        metavar="N",
        help="the nodes searched for each relabelled position (default: the same as --nodes)",
    )
    add(
        "--games-from",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="DIR",
        help="copy in the games of these other runs, and learn from them too",
    )
    add(
        "--starts",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="begin some games at positions from these records; not every game offers this",
    )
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
    options, last = run_options(args), args.generations
    return str(train(method, options, teacher, args.width, plan, last, args.device, args.kind))
