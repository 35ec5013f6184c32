"""Gomoku's part of ``match``, ``bench`` and ``train``."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from entrant.arena.clock import Clock
from entrant.arena.gomoku import bench as workload
from entrant.arena.gomoku.openings import deal, read_book
from entrant.arena.gomoku.referee import GomokuReferee
from entrant.arena.players import Player
from entrant.arena.referee import require_room
from entrant.base.errors import quote
from entrant.base.limits import MAX_GAME_PLIES
from entrant.bots.gomoku.balance import MAX_STONES
from entrant.cli.arguments import board_size, whole_number
from entrant.cli.fit import add_fit
from entrant.cli.gomoku_nets import add_alphazero, add_dqn
from entrant.cli.train_nnue import add_nnue_parser
from entrant.cli.tune import add_methods
from entrant.engines.gomoku.board import RULES, SIZES, Board
from entrant.protocol.gomoku.rules import RULE_CODES

DIALECTS: tuple[str, ...] = ()
SEATS = (2,)
MOVE_SECONDS = 0.1
RENJU_DRAW_STONES = 200  # as in the contest


def _rule(text: str) -> str:
    for name, code in RULE_CODES.items():
        if text.lower() in (name, str(code)):
            return name
    raise ArgumentTypeError(f"{quote(text)} is not one of {', '.join(RULES)}, or its number")


def add_match_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--rule", type=_rule, default=RULES[0], help=f"{', '.join(RULES)} (default {RULES[0]})")
    add("--size", type=board_size(SIZES), default=(15, 15), metavar="N|WxH", help="default 15")
    add("--openings", metavar="FILE", help="offset or pos notation (default: random, even ones)")
    add(
        "--max-moves",
        type=whole_number(1, MAX_GAME_PLIES),
        metavar="N",
        help=f"draw at this many stones (default: a full board; in renju {RENJU_DRAW_STONES})",
    )


def make_referee(args: Namespace, clock: Clock) -> GomokuReferee:
    return GomokuReferee(clock, args.size, args.rule, _max_stones(args))


def make_setups(args: Namespace) -> Callable[[], Iterator[str]]:
    book = read_book(args.openings, args.size, args.rule) if args.openings else []
    require_room(max(map(len, book), default=MAX_STONES), _max_stones(args))
    return partial(deal, book, args.size, args.rule, args.seed)


def check_setup(args: Namespace, setup: str) -> str:
    board = Board(setup, size=args.size, rule=args.rule)
    require_room(board.ply, _max_stones(args), over=board.over)
    return str(board)


def _max_stones(args: Namespace) -> int:
    return args.max_moves or (RENJU_DRAW_STONES if args.rule == "renju" else MAX_GAME_PLIES)


def add_bench_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--positions", default=workload.POSITIONS, metavar="FILE", help="freestyle, on 15x15")
    add("--nodes", type=whole_number(1), default=workload.SEARCH_NODES, help="per position")


def bench(args: Namespace, peer: Player | None) -> dict[str, Any]:
    return workload.run_bench(args.positions, args.nodes, peer)


def add_train_arguments(parser: ArgumentParser) -> None:
    add_method = add_methods(parser)
    add_nnue_parser(add_method)
    add_fit(add_method)
    add_dqn(add_method("dqn", help="train a dense net by deep Q-learning"), _rule)
    add_alphazero(add_method("alphazero", help="train a residual net by tree search"), _rule)
