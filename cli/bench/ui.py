"""``entrant bench ui``."""

from argparse import ArgumentParser

from entrant.base.options import whole_number
from entrant.cli.arguments import add_json, add_number


def add_ui_arguments(parser: ArgumentParser) -> None:
    from entrant.ui.bench import measure

    add_number(parser, "--moves", whole_number(5), 1000, "of analysis, in each game")
    add_number(parser, "--starts", whole_number(1), 5, "of the command")
    add_json(parser)
    parser.set_defaults(measure=lambda args: measure(args.moves, args.starts))
