"""``entrant bench serve``."""

from argparse import ArgumentParser

from entrant.arena.bench_server import measure
from entrant.base.options import whole_number
from entrant.cli.arguments import add_json


def add_serve_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--calls", type=whole_number(100), default=30_000, help="of play (default 30000)")
    add("--clients", type=whole_number(1, 900), default=200, help="at once (default 200)")
    add("--tables", type=whole_number(1), default=100_000, help="among them (default 100000)")
    add_json(parser)
    parser.set_defaults(measure=lambda args: measure(args.calls, args.clients, args.tables))
