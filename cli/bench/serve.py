"""``entrant bench serve``."""

from argparse import ArgumentParser

from entrant.arena.bench_server import measure
from entrant.base.options import whole_number
from entrant.cli.arguments import add_json, add_number

HELP = """\
example:
  %(prog)s --clients 50
      Measure the server, with 50 clients in the load test.

Measure the speed of entrant serve, and how it copes with many clients and
tables. A table is one open game."""


def add_serve_arguments(parser: ArgumentParser) -> None:
    parser.description = HELP
    add_number(
        parser, "--calls", whole_number(100), 30_000, "how many calls of the method play to time"
    )
    add_number(
        parser, "--clients", whole_number(1, 900), 200, "how many clients are connected at once"
    )
    add_number(
        parser, "--tables", whole_number(1), 100_000, "how many tables those clients open in all"
    )
    add_json(parser)
    parser.set_defaults(measure=lambda args: measure(args.calls, args.clients, args.tables))
