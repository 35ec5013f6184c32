"""``entrant train GAME fit``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from entrant.base.options import whole_number
from entrant.cli.train.arguments import add_run_arguments, run_length, run_options

DEFAULT_GENERATIONS = 8


def add_fit(add_method: Callable[..., ArgumentParser]) -> None:
    """Add ``fit``, for a game that has the part ``FIT``."""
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
    from entrant.training.generations import FIT, Plan, run_generations  # numpy is slow to load

    plan = Plan(args.games, args.nodes)
    total = run_length(args.generations, DEFAULT_GENERATIONS, args.minutes)
    return str(run_generations(FIT.of(args.game), run_options(args), plan, total))
