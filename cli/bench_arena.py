"""``entrant bench arena``."""

from argparse import ArgumentParser, Namespace
from typing import Any

from entrant.arena import bench
from entrant.arena.match import Run
from entrant.cli.arguments import Parser, add_json, whole_number
from entrant.cli.match_arguments import parse_match

# Random bots answer at once, so that the arena works as hard as it ever does.
QUICK_GAMES = ["gomoku", "random", "random", "--setup=h8"]
THOUGHTFUL_GAMES = ["gomoku", "default", "default", "--nodes=5000", "--max-moves=100"]


def add_arena_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--games", type=whole_number(4), default=200, help="to play (default 200)")
    parser.add_argument(
        "--journal",
        type=whole_number(10, 10**6),
        default=100_000,
        help="its games (default 100000)",
    )
    add_json(parser)
    parser.set_defaults(measure=bench_arena)


def bench_arena(args: Namespace) -> dict[str, Any]:
    def run_of(words: list[str]) -> Run:
        return parse_match(Parser(), [*words, f"--games={args.games}"])[1]

    return {
        "growth": bench.growth(args.journal),
        "arena_time": bench.cost_per_move(run_of(QUICK_GAMES)),
        "two_workers": bench.gain_from_two_workers(run_of(THOUGHTFUL_GAMES)),
    }
