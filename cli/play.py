"""``entrant play``."""

import math
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from rich.console import Console as Terminal
from rich.text import Text

from entrant.arena.console import CONSOLE, Session
from entrant.arena.players import parse_spec
from entrant.arena.views.styled import Styled
from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_THREADS
from entrant.base.options import key_value, seconds, whole_number
from entrant.bots.interface import BotConfig
from entrant.cli.arguments import add_options, take_game
from entrant.cli.strength import add_strength, with_strength
from entrant.protocol.limits import Limits

MOVE_SECONDS = 1.0


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    game, arguments = take_game(parser, arguments, CONSOLE)
    maker = CONSOLE.of(game)
    _add_arguments(parser, maker.sides)
    add_options(parser, maker.options)
    args = parser.parse_args(arguments)
    console = maker.open_console(vars(args), _config(args))
    terminal = Terminal(highlight=False, soft_wrap=True)

    def show(styled: Styled) -> None:
        terminal.print(Text.assemble(*styled), end="")

    unstated = math.inf if args.depth or args.nodes else MOVE_SECONDS
    limits = Limits(unstated if args.time is None else args.time, args.depth, args.nodes)
    session = Session(console, _config(args), limits, show, lambda m: print(m, file=sys.stderr))
    board = console.table.board
    try:
        session.begin(maker.sides.index(args.side) if args.side else board.to_move)
        _converse(session)
    finally:
        if board.ply:
            print(f"The game, for --position: {board}")


def _add_arguments(parser: ArgumentParser, sides: tuple[str, str]) -> None:
    add, usual = parser.add_argument, BotConfig()
    add("player", nargs="?", metavar="BOT-OR-MODEL", help="your opponent (default: default)")
    add("--bot", help="a built-in name, FILE.py:CLASS or MODULE:CLASS")
    add("--model", metavar="FILE", help="alone, it picks the bot that fits the file")
    add(
        "--model-option",
        type=key_value,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="as for entrant engine",
    )
    add_strength(parser)
    add("--side", type=str.lower, choices=sides, help="yours (default: the one to move)")
    add(
        "--time",
        type=seconds,
        metavar="SECONDS",
        help=f"the bot's, a move (default {MOVE_SECONDS:g})",
    )
    add(
        "--depth",
        type=whole_number(1),
        default=0,
        metavar="N",
        help="moves to look ahead, of both sides",
    )
    add("--nodes", type=whole_number(1), default=0, metavar="N", help="positions to search a move")
    add(
        "--threads",
        type=whole_number(1, MAX_THREADS),
        default=usual.threads,
        metavar="N",
        help="of the search (default 1)",
    )


def _config(args: Namespace) -> BotConfig:
    named = parse_spec(args.game, args.player).bot if args.player else BotConfig()
    if named is None:
        raise InputError(f"{quote(args.player)} is a program; play takes a bot or a model")
    if args.player and (args.model if named.model else args.bot):
        raise InputError(f"the opponent is named twice: leave out {quote(args.player)} or its flag")
    config = BotConfig(
        bot=args.bot or named.bot,
        model=args.model or named.model,
        model_options=dict(args.model_option),
        threads=args.threads,
    )
    return with_strength(config, args)


def _converse(session: Session) -> None:
    if sys.stdin is None:
        return
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  # it gives input() line editing and history
    elif hasattr(sys.stdin, "reconfigure"):
        sys.stdin.reconfigure(errors="replace")
    try:
        while True:
            line = input(session.prompt)
            if not sys.stdin.isatty():
                print()  # as a terminal would echo the end of the line
            if not session.answer(line):
                return
    except EOFError:
        print()
