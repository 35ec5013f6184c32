"""``entrant bench ui``."""

from argparse import ArgumentParser

from entrant.base.options import whole_number
from entrant.cli.arguments import add_json, add_number

HELP = """\
example:
  %(prog)s --moves 100
      Measure the web app over 100 moves of analysis.

Measure the start-up time, response time and memory of entrant ui in Chromium.
This needs the optional packages of entrant[browser]."""


def add_ui_arguments(parser: ArgumentParser) -> None:
    from entrant.ui.bench import measure

    parser.description = HELP
    add_number(
        parser,
        "--moves",
        whole_number(5),
        1000,
        "how many moves to make on the analysis board of each game",
    )
    add_number(parser, "--starts", whole_number(1), 5, "how often to time the start of the app")
    add_json(parser)
    parser.set_defaults(measure=lambda args: measure(args.moves, args.starts))
