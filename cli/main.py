"""Finds the subcommand, imports only that one, and turns errors into exit statuses."""

import io
import os
import sys
from argparse import REMAINDER
from collections.abc import Sequence
from importlib import import_module

from entrant.base.errors import EntrantError, InputError, printable
from entrant.base.files import is_broken_pipe
from entrant.base.registry import GAMES
from entrant.base.unread import printing_warnings
from entrant.base.version import VERSION
from entrant.cli.arguments import Parser

COMMANDS = {
    "games": "list the games, with their bots and what each supports",
    "engine": "run a bot as an engine, for a GUI or a contest's referee",
    "serve": "let other programs use the games and bots, over msgpack-RPC",
    "connect": "use an engine that runs on another machine",
    "play": "play a turn-based game against a bot, in the terminal",
    "ui": "play, analyse and follow runs on a board in the browser",
    "match": "play a match or a tournament between engines",
    "resume": "continue a match, or add games or players to it",
    "ratings": "print the results and ratings of one or more matches",
    "bundle": "pack a bot for a contest or a GUI",
    "check": "test an engine against its protocol, or a bundle against its contest",
    "referee": "play one game in place of a contest's official referee",
    "replay": "summarise a game record, or verify it against the rules",
    "analyse": "review a game for its mistakes, or study one position",
    "layers": "draw how a bot values each cell of a position",
    "bench": "measure speed on a fixed workload",
    "train": "train a model, or tune a bot's numbers",
    "model": "inspect or convert a model file, or list a bot's settings",
}
SPELLINGS = {"analyze": "analyse"}
INTERRUPTED = 130
OUTPUT_CLOSED = 141  # as shells report a program that SIGPIPE ended

HELP = """\
examples:
  entrant ui
      Play and analyse on a board in your browser.
  entrant match {game} default random --games 20
      Play 20 games between two built-in bots.
  entrant games
      List the games and their bots.

entrant has engines for several games, and the tools to write, test, train and
submit a bot of your own."""


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # users' names may not fit the console's encoding
    try:
        try:
            with printing_warnings():
                _dispatch(list(sys.argv[1:] if arguments is None else arguments))
        except SystemExit:  # after --help
            print(end="", flush=True)
            raise
        print(end="", flush=True)
    except EntrantError as error:
        return _fail(str(error), error.status, getattr(error, "__notes__", ()))
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)
    except OSError as error:  # such as a full disk
        if is_broken_pipe(error) and _reader_has_gone():
            return _finish("", OUTPUT_CLOSED)
        return _fail(f"{error.filename or 'input or output'}: {error.strerror}", InputError.status)
    return 0


def _fail(message: str, status: int, notes: Sequence[str] = ()) -> int:
    lines = [*(line for note in notes for line in note.splitlines()), f"entrant: {message}"]
    return _finish("".join(f"{printable(line)}\n" for line in lines), status)


def _reader_has_gone() -> bool:
    """Tell whether the broken pipe is our own output, as in ``entrant replay FILE | head``."""
    if sys.platform == "win32":
        return True
    import select

    outputs = select.poll()
    for descriptor in 1, 2:
        outputs.register(descriptor, select.POLLERR | select.POLLHUP)
    return bool(outputs.poll(0))


def _finish(told: str, status: int) -> int:
    for stream, text in (sys.stdout, ""), (sys.stderr, told):
        try:
            print(text, end="", file=stream, flush=True)
        except OSError:
            # Otherwise Python would flush again as it exits, and change the exit status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return status


def _dispatch(arguments: list[str]) -> None:
    arguments[:1] = [SPELLINGS.get(name, name) for name in arguments[:1]]
    if not arguments or arguments[0] not in COMMANDS:
        listing = "\n".join(f"  {name:9}{summary}" for name, summary in COMMANDS.items())
        top = Parser(prog="entrant", description=HELP, epilog=f"commands:\n{listing}")
        top.add_argument("--version", action="version", version=f"entrant {VERSION}")
        top.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="one of those below")
        top.add_argument("arguments", nargs=REMAINDER, help="entrant COMMAND --help lists them")
        parsed = top.parse_args(arguments or ["--help"])
        arguments = [parsed.command, *parsed.arguments]
    name = arguments[0]
    parser = Parser(prog=f"entrant {name}", description=COMMANDS[name])
    if arguments[1:] and arguments[1] in GAMES.built_in:
        parser.example_game = arguments[1]
    import_module(f"entrant.cli.{name}").run(parser, arguments[1:])
