"""``entrant train GAME fit``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from importlib import import_module

from entrant.base.options import whole_number
from entrant.cli.run_arguments import add_run_arguments, run_options

DEFAULT_GENERATIONS = 8


def add_fit(add_method: Callable[..., ArgumentParser]) -> None:
    """The game's part is ``METHOD`` in ``training/GAME/fit.py``."""
    parser = add_method("fit", help="fit the evaluation tables to self-play")
    add = parser.add_argument
    add(
        "--generations",
        type=whole_number(1),
        metavar="N",
        help=f"default {DEFAULT_GENERATIONS}, or as many as fit --minutes",
    )
    add("--games", type=whole_number(1), default=2000, metavar="N", help="per generation")
    add("--nodes", type=whole_number(100), default=3000, metavar="N", help="per move")
    add_run_arguments(parser)
    parser.set_defaults(train=_fit)


def _fit(args: Namespace, log: Callable[[str], None]) -> str:
    from entrant.training.generations import Plan, run_generations  # numpy is slow to load

    method = import_module(f"entrant.training.{args.game}.fit").METHOD
    total = args.generations or (DEFAULT_GENERATIONS if args.minutes is None else None)
    return str(run_generations(method, run_options(args), Plan(args.games, args.nodes), total))
