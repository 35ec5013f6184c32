"""``entrant bench envs``."""

import time
from argparse import ArgumentParser, Namespace
from typing import Any

from entrant.base.errors import InputError
from entrant.base.limits import MAX_THREADS
from entrant.base.options import whole_number
from entrant.cli.arguments import add_json, add_number

HELP = """\
example:
  %(prog)s {game}
      Measure one game's environment.

Measure how many steps a second the reinforcement-learning environments make,
on one thread and on several. This needs the optional packages of
entrant[envs]."""


def add_envs_arguments(parser: ArgumentParser) -> None:
    parser.description = HELP
    parser.add_argument(
        "games", nargs="*", metavar="GAME", help="the games to measure (default: all)"
    )
    add_number(
        parser,
        "--rounds",
        whole_number(1, 1000),
        9,
        "how often to repeat each measurement; the median is printed",
    )
    add_number(
        parser,
        "--threads",
        whole_number(2, MAX_THREADS),
        2,
        "the number of threads to compare with a single thread",
    )
    parser.add_argument(
        "--cpu-time",
        action="store_true",
        help="count processor time and not elapsed time, which helps on a busy machine",
    )
    add_json(parser)
    parser.set_defaults(measure=bench_envs)


def bench_envs(args: Namespace) -> dict[str, Any]:
    try:
        from entrant.envs.bench import measure
        from entrant.envs.games import ENVIRONMENT
    except ImportError as error:
        raise InputError(str(error)) from None
    games = args.games or list(ENVIRONMENT.games())
    for game in games:
        ENVIRONMENT.of(game)
    clock = time.process_time if args.cpu_time else time.perf_counter
    return measure(games, args.rounds, args.threads, clock)
