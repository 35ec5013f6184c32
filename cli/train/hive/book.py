"""``entrant train hive book``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from entrant.base.errors import InputError
from entrant.base.options import whole_number
from entrant.bots.hive.book import MAX_POSITIONS
from entrant.bots.hive.catalogue import DEFAULT_MODEL
from entrant.cli.arguments import add_number
from entrant.cli.train.arguments import add_run_arguments, run_options
from entrant.engines.hive.board import game_type_named

HELP = """\
example:
  %(prog)s -j 2 --out runs/book
      Search the likeliest openings, and write runs/book/model.json.

Make an opening book from a model's own searches. The result is the model with
the book in it. The engine plays from the book with --model-option book=N, or
with the UHP option OwnBook."""


def add_book(add_method: Callable[..., ArgumentParser]) -> None:
    parser = add_method("book", help="make an opening book for a model", description=HELP)
    parser.add_argument(
        "--model", metavar="FILE", help="the model that searches (default: the shipped one)"
    )
    parser.add_argument(
        "--variants",
        default="Base,Base+MLP",
        metavar="TYPES",
        help="the game types, with commas between them (default Base,Base+MLP)",
    )
    most = whole_number(1, MAX_POSITIONS)
    add_number(parser, "--positions", most, 300, "the positions to search in each game type")
    add_number(parser, "--nodes", whole_number(100), 1_000_000, "the nodes searched in each")
    add_number(parser, "--plies", whole_number(1, 100), 10, "the book ends after this many plies")
    add_run_arguments(parser)
    parser.set_defaults(train=_train)


def _train(args: Namespace, log: Callable[[str], None]) -> str:
    from entrant.training.hive.book import Plan, make_book

    names = list(dict.fromkeys(game_type_named(name.strip()) for name in args.variants.split(",")))
    if args.positions * len(names) > MAX_POSITIONS:
        raise InputError(f"a book has at most {MAX_POSITIONS:,} positions in all its game types")
    plan = Plan(names, args.positions, args.nodes, args.plies)
    return str(make_book(run_options(args), args.model or DEFAULT_MODEL, plan))
