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
from entrant.base.options import seconds, whole_number
from entrant.bots.interface import BotConfig
from entrant.cli.arguments import BOT_HELP, MODEL_HELP, add_model_option, add_options, take_game
from entrant.cli.strength import add_strength, with_strength
from entrant.protocol.limits import Limits

MOVE_SECONDS = 1.0

HELP = """\
examples:
  entrant play {game}
      Play against the strongest built-in bot.
  entrant play {game} --level Easy
      Play against a weaker one.
  entrant play {game} mybot.py:MyBot
      Play against your own Python class.

Play a turn-based game against a bot, in the terminal. During the game, type
help to list the commands. For a board in the browser, use entrant ui."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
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
    add(
        "player",
        nargs="?",
        metavar="BOT-OR-MODEL",
        help="your opponent, as a bot or a model file (default: the game's strongest bot)",
    )
    add("--bot", help=BOT_HELP)
    add("--model", metavar="FILE", help=MODEL_HELP)
    add_model_option(parser)
    add_strength(parser)
    add(
        "--side",
        type=str.lower,
        choices=sides,
        help="the side that you play (default: the one that moves next)",
    )
    add(
        "--time",
        type=seconds,
        metavar="SECONDS",
        help=f"the bot's time for each move (default {MOVE_SECONDS:g}, if no other limit is given)",
    )
    add(
        "--depth",
        type=whole_number(1),
        default=0,
        metavar="N",
        help="the bot looks N moves ahead, counting both sides' moves",
    )
    add(
        "--nodes",
        type=whole_number(1),
        default=0,
        metavar="N",
        help="the bot searches N positions for each move",
    )
    add(
        "--threads",
        type=whole_number(1, MAX_THREADS),
        default=usual.threads,
        metavar="N",
        help="how many threads the bot's search uses (default 1)",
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
