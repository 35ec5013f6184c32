"""The flags of every command that plays games."""

import math
import signal
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from entrant.arena.clock import Clock
from entrant.base.errors import InputError, quote
from entrant.cli.arguments import add_seed, seconds, whole_number
from entrant.cli.games import GameCommands
from entrant.protocol.limits import Limits


def add_playing_arguments(parser: ArgumentParser, commands: GameCommands) -> None:
    add = parser.add_argument
    usual = commands.MOVE_SECONDS
    add("--time", type=seconds, metavar="SECONDS", help=f"per move (default {usual:g})")
    add("--clock", type=_game_clock, metavar="S[+S]", help="per game, with an increment per move")
    add("--depth", type=whole_number(1), default=0, metavar="N", help="per move")
    add("--nodes", type=whole_number(1), default=0, metavar="N", help="per move")
    add("--margin", type=seconds, default=1.0, help="a move this late forfeits (default 1 s)")
    add("--start-time", type=seconds, default=30.0, help="to start up (default 30 s)")
    add("--memory", type=whole_number(1), default=0, metavar="MB", help="for each player")
    add("--seats", type=int, choices=commands.SEATS, default=commands.SEATS[0], help="in a game")
    add_seed(parser)
    add_worker_arguments(parser)
    commands.add_match_arguments(parser)


def add_worker_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-j", "--jobs", type=whole_number(1, 1024), metavar="N", help="games at a time (default 1)")
    add("--cluster", metavar="ADDRESS", help="play on the workers of this Dask scheduler")


def clock_of(args: Namespace) -> Clock:
    unstated = math.inf if args.depth or args.nodes or args.clock else args.commands.MOVE_SECONDS
    left, increment = args.clock or (math.inf, 0.0)
    per_move = unstated if args.time is None else args.time
    limits = Limits(per_move, args.depth, args.nodes, left=left, increment=increment)
    return Clock(limits, args.margin, args.start_time)


def require_plain_clock(args: Namespace) -> None:
    """For games whose protocols have only a time for each turn."""
    for flag in ("depth", "nodes", "clock", "option"):
        if getattr(args, flag, None):
            raise InputError(f"--{flag} has no meaning in {args.game}")
    if args.time == 0:
        raise InputError(f"--time must be above 0 in {args.game}")


def stop_cleanly_on_sigterm() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def _game_clock(text: str) -> tuple[float, float]:
    whole, _, increment = text.partition("+")
    if not seconds(whole):
        raise ArgumentTypeError(f"{quote(text)} leaves no time for the first move")
    return seconds(whole), seconds(increment or "0")
