"""``entrant bench arena``."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

from entrant.arena import bench
from entrant.arena.games import BENCH
from entrant.arena.planning import plan_run
from entrant.base.options import whole_number
from entrant.cli.arguments import add_json, add_number
from entrant.cli.match.arguments import warn

HELP = """\
example:
  %(prog)s --games 100
      Measure the arena with matches of 100 games.

Measure what running a match costs, apart from the players: the time for each
move, the gain from a second worker, and how memory and reading time grow with
a long journal."""


def add_arena_arguments(parser: ArgumentParser) -> None:
    parser.description = HELP
    add_number(parser, "--games", whole_number(4), 200, "how many games each timed match has")
    add_number(
        parser, "--journal", whole_number(10, 10**6), 100_000, "how many games the long journal has"
    )
    add_json(parser)
    parser.set_defaults(measure=bench_arena)


def bench_arena(args: Namespace) -> dict[str, Any]:
    matches = next(filter(None, (BENCH.of(game).arena_matches for game in BENCH.games())))
    # Random bots answer at once, so that the arena works as hard as it ever does.
    quick, thoughtful = (plan_run(replace(spec, games=args.games), warn, None) for spec in matches)
    return {
        "growth": bench.growth(args.journal),
        "arena_time": bench.cost_per_move(quick),
        "two_workers": bench.gain_from_two_workers(thoughtful),
    }
