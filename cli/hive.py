"""Hive's part of ``match``, ``bench`` and ``train``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from entrant.arena.hive import bench as workload
from entrant.arena.hive.openings import read_positions
from entrant.arena.hive.referee import HiveReferee
from entrant.arena.players import Player
from entrant.arena.referee import Clock
from entrant.base.limits import MAX_GAME_PLIES
from entrant.cli.arguments import add_jobs, add_seed, whole_number
from entrant.engines.hive.board import game_type_named
from entrant.protocol.hive import limits

DIALECTS = limits.DIALECTS


def add_match_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--variant",
        action="append",
        default=[],
        metavar="TYPE[,TYPE...]",
        help="game types, played in turn (default: those of --openings, or Base)",
    )
    add("--openings", metavar="FILE", help="GameStrings, JSON lines or PGN (default: random)")
    add(
        "--max-moves",
        type=whole_number(1, MAX_GAME_PLIES),
        default=300,
        metavar="N",
        help="a game is drawn at this many moves, counting both sides' (default 300)",
    )


def make_referee(args: Namespace, clock: Clock) -> HiveReferee:
    names = [game_type_named(name) for text in args.variant for name in text.split(",")]
    variants = list(dict.fromkeys(names))
    book = read_positions(args.openings, variants) if args.openings else []
    return HiveReferee(clock, book, variants, args.max_moves)


def add_bench_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--positions", default=workload.POSITIONS, metavar="FILE", help="in place of the fixed set")
    add("--perft-depth", type=whole_number(1, 8), default=workload.PERFT_DEPTH, metavar="N")
    add("--nodes", type=whole_number(1), default=workload.SEARCH_NODES, help="per position")


def bench(args: Namespace, peer: Player | None) -> dict[str, Any]:
    return workload.run_bench(args.positions, args.perft_depth, args.nodes, peer)


def add_train_arguments(parser: ArgumentParser) -> None:
    methods = parser.add_subparsers(dest="method", required=True)
    fit = methods.add_parser("fit", help="fit the default evaluation to self-play")
    add = fit.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="new, or a run to go on with")
    add("--generations", type=whole_number(1), default=8, metavar="N", help="default 8")
    add("--games", type=whole_number(1), default=2000, metavar="N", help="per generation")
    add("--nodes", type=whole_number(100), default=3000, metavar="N", help="per move")
    add_seed(fit)
    add_jobs(fit)


def train(args: Namespace, log: Callable[[str], None]) -> str:
    from entrant.training.hive.fit import Plan, fit  # numpy is slow to load

    plan = Plan(args.games, args.nodes, args.seed)
    return str(fit(args.out, plan, args.generations, args.jobs, log))
