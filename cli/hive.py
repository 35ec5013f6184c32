"""Hive's part of ``match``, ``bench`` and ``train``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from entrant.arena.clock import Clock
from entrant.arena.hive import bench as workload
from entrant.arena.hive.openings import RANDOM_PLIES, deal, read_positions
from entrant.arena.hive.referee import HiveReferee
from entrant.arena.players import Player
from entrant.arena.referee import require_room
from entrant.base.limits import MAX_GAME_PLIES
from entrant.cli.arguments import whole_number
from entrant.cli.fit import add_fit
from entrant.cli.train_nnue import add_nnue_parser
from entrant.cli.tune import add_methods
from entrant.engines.hive.board import Board, game_type_named
from entrant.protocol.hive import limits

DIALECTS = limits.DIALECTS
SEATS = (2,)
MOVE_SECONDS = 0.1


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
    return HiveReferee(clock, args.max_moves)


def make_setups(args: Namespace) -> Callable[[], Iterator[str]]:
    names = [game_type_named(name) for text in args.variant for name in text.split(",")]
    variants = list(dict.fromkeys(names))
    book = read_positions(args.openings, variants) if args.openings else []
    require_room(max((board.ply for board in book), default=RANDOM_PLIES), args.max_moves)
    return partial(deal, book, variants, args.seed)


def check_setup(args: Namespace, setup: str) -> str:
    board = Board(setup, repetition_draws=True)
    require_room(board.ply, args.max_moves, over=board.over)
    return str(board.normalised())


def add_bench_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--positions", default=workload.POSITIONS, metavar="FILE", help="in place of the fixed set")
    add("--perft-depth", type=whole_number(1, 8), default=workload.PERFT_DEPTH, metavar="N")
    add("--nodes", type=whole_number(1), default=workload.SEARCH_NODES, help="per position")


def bench(args: Namespace, peer: Player | None) -> dict[str, Any]:
    return workload.run_bench(args.positions, args.perft_depth, args.nodes, peer)


def add_train_arguments(parser: ArgumentParser) -> None:
    from entrant.cli.hive_profiles import add_profile_methods  # other commands start without it

    add_method = add_methods(parser)
    add_fit(add_method)
    add_nnue_parser(add_method)
    add_profile_methods(add_method)
