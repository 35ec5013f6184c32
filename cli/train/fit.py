"""``entrant train GAME fit``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from entrant.base.options import whole_number
from entrant.cli.arguments import add_number
from entrant.cli.train.arguments import add_length, add_run_arguments, run_length, run_options

DEFAULT_GENERATIONS = 8

HELP = """\
example:
  %(prog)s -j 2 --out runs/fit
      Train a model from nothing, on two cores, and print the path of its file.

Train the evaluation tables that the bot named tables plays with. In each
generation the bot plays itself, and the tables are then fitted to those games."""


def add_fit(add_method: Callable[..., ArgumentParser]) -> None:
    """Add ``fit``, for a game that has the part ``FIT``."""
    parser = add_method("fit", help="fit the evaluation tables to self-play", description=HELP)
    add_length(parser, "--generations", DEFAULT_GENERATIONS)
    add_number(
        parser, "--games", whole_number(1), 2000, "the games of self-play in each generation"
    )
    add_number(
        parser,
        "--nodes",
        whole_number(100),
        3000,
        "the nodes searched for each move of those games",
    )
    add_run_arguments(parser)
    parser.set_defaults(train=_fit)


def _fit(args: Namespace, log: Callable[[str], None]) -> str:
    from entrant.training.generations import FIT, Plan, run_generations  # numpy is slow to load

    plan = Plan(args.games, args.nodes)
    total = run_length(args.generations, DEFAULT_GENERATIONS, args.minutes)
    return str(run_generations(FIT.of(args.game), run_options(args), plan, total))
