"""``entrant train GAME fit``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from entrant.base.options import whole_number
from entrant.cli.arguments import add_number
from entrant.cli.train.arguments import add_length, add_run_arguments, run_length, run_options

DEFAULT_GENERATIONS = 8


def add_fit(add_method: Callable[..., ArgumentParser]) -> None:
    """Add ``fit``, for a game that has the part ``FIT``."""
    parser = add_method("fit", help="fit the evaluation tables to self-play")
    add_length(parser, "--generations", DEFAULT_GENERATIONS)
    add_number(parser, "--games", whole_number(1), 2000, "per generation")
    add_number(parser, "--nodes", whole_number(100), 3000, "per move")
    add_run_arguments(parser)
    parser.set_defaults(train=_fit)


def _fit(args: Namespace, log: Callable[[str], None]) -> str:
    from entrant.training.generations import FIT, Plan, run_generations  # numpy is slow to load

    plan = Plan(args.games, args.nodes)
    total = run_length(args.generations, DEFAULT_GENERATIONS, args.minutes)
    return str(run_generations(FIT.of(args.game), run_options(args), plan, total))
