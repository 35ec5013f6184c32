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


def add_arena_arguments(parser: ArgumentParser) -> None:
    add_number(parser, "--games", whole_number(4), 200, "to play")
    add_number(parser, "--journal", whole_number(10, 10**6), 100_000, "its games")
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
