"""Finds the subcommand, imports only that one, and turns errors into exit statuses."""

import io
import os
import sys
from argparse import REMAINDER
from collections.abc import Sequence
from importlib import import_module

from entrant.base.errors import EntrantError, InputError, printable
from entrant.base.unread import printing_warnings
from entrant.base.version import VERSION
from entrant.cli.arguments import Parser

COMMANDS = {
    "games": "list the games, with their bots and what each supports",
    "engine": "play a game in its own protocol, on stdin and stdout",
    "serve": "offer all the games over msgpack-RPC",
    "connect": "join stdin and stdout to an engine on a socket",
    "play": "play a turn-based game against a bot, in the terminal",
    "ui": "play, analyse and follow runs on a board in the browser",
    "match": "play a match or a tournament between engines",
    "resume": "go on with a match, or add games or players",
    "ratings": "print the tables of a match, or of several on one scale",
    "bundle": "pack a bot for a contest or a GUI",
    "check": "test any engine against its game's protocol, or a bundle against its contest",
    "referee": "stand in for a contest's own referee, with its flags",
    "replay": "summarise a game record, or verify it against the rules",
    "analyse": "review a game for its mistakes, or study one position",
    "layers": "draw what a planner sees in a position",
    "bench": "measure speed on a fixed workload",
    "train": "make a model",
    "model": "inspect or convert a model file",
}
SPELLINGS = {"analyze": "analyse"}
INTERRUPTED = 130
OUTPUT_CLOSED = 141  # as shells report a program that SIGPIPE ended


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
        if isinstance(error, BrokenPipeError) and _reader_has_gone():
            return _finish("", OUTPUT_CLOSED)
        return _fail(f"{error.filename or 'input or output'}: {error.strerror}", InputError.status)
    return 0


def _fail(message: str, status: int, notes: Sequence[str] = ()) -> int:
    lines = [*(line for note in notes for line in note.splitlines()), f"entrant: {message}"]
    return _finish("".join(f"{printable(line)}\n" for line in lines), status)


def _reader_has_gone() -> bool:
    """Whether the broken pipe is our own output, as in ``entrant replay FILE | head``."""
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
        except OSError:  # or the interpreter would try again as it exits, with its own status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return status


def _dispatch(arguments: list[str]) -> None:
    arguments[:1] = [SPELLINGS.get(name, name) for name in arguments[:1]]
    if not arguments or arguments[0] not in COMMANDS:
        listing = "\n".join(f"  {name:9}{summary}" for name, summary in COMMANDS.items())
        top = Parser(prog="entrant", epilog=f"commands:\n{listing}")
        top.add_argument("--version", action="version", version=f"entrant {VERSION}")
        top.add_argument("command", choices=COMMANDS, metavar="COMMAND")
        top.add_argument("arguments", nargs=REMAINDER, help="see entrant COMMAND --help")
        parsed = top.parse_args(arguments or ["--help"])
        arguments = [parsed.command, *parsed.arguments]
    name = arguments[0]
    parser = Parser(prog=f"entrant {name}", description=COMMANDS[name])
    import_module(f"entrant.cli.{name}").run(parser, arguments[1:])
