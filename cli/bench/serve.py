"""``entrant bench serve``."""

from argparse import ArgumentParser

from entrant.arena.bench_server import measure
from entrant.base.options import whole_number
from entrant.cli.arguments import add_json, add_number


def add_serve_arguments(parser: ArgumentParser) -> None:
    add_number(parser, "--calls", whole_number(100), 30_000, "of play")
    add_number(parser, "--clients", whole_number(1, 900), 200, "at once")
    add_number(parser, "--tables", whole_number(1), 100_000, "among them")
    add_json(parser)
    parser.set_defaults(measure=lambda args: measure(args.calls, args.clients, args.tables))
