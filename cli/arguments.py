"""The argument parser and the value types that the subcommands share."""

import re
import signal
from argparse import ArgumentParser, RawDescriptionHelpFormatter, _ActionsContainer
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

from entrant.base import options as parsers
from entrant.base.errors import InputError
from entrant.base.options import Option
from entrant.base.registry import GAMES, Part

HELP_COLUMNS = 79
GAME = "{game}"  # stands for a game's name in the examples of a parser's description
BOT_HELP = "a built-in bot's name, or your own class as FILE.py:CLASS or MODULE:CLASS"
MODEL_HELP = "the model file to play with; without --bot, the bot that fits the file plays"
_MODEL_OPTION = (
    "change a setting of the bot or its model (entrant model settings GAME lists them), or pass "
    "a keyword argument to your class"
)


class Formatter(RawDescriptionHelpFormatter):
    """Formats help at a fixed width, since asking for the terminal's slows an engine's start."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=HELP_COLUMNS)


class Parser(ArgumentParser):
    """Raises InputError for bad usage, and starts its help with the description.

    A command's description opens with examples, so that they are the first thing a user reads.
    """

    example_game = next(iter(GAMES.built_in))

    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=Formatter, **options)
        # Without this, argparse would take the ``-2,0`` of ``--sprt -2,0`` for a flag.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def format_help(self) -> str:
        description, self.description = self.description or "", None
        try:
            usage_and_flags = super().format_help()
        finally:
            self.description = description
        opening = description.replace("%(prog)s", self.prog).replace(GAME, self.example_game)
        return f"{opening}\n\n{usage_and_flags}".lstrip()

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")

    def add_subparsers(self, **options: Any) -> Any:
        return super().add_subparsers(**{"parser_class": _Subparser, **options})


class _Subparser(Parser):
    """Refuses unknown flags itself, so that the error points to its own help page."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        parsed, unknown = super().parse_known_args(args, namespace)
        if unknown:
            self.error(f"unrecognized arguments: {' '.join(unknown)}")
        return parsed, unknown


def add_options(parser: _ActionsContainer, options: Iterable[Option[Any]]) -> None:
    """Add a flag for each option."""
    for option in options:
        if option.default is False:
            parser.add_argument(option.flag, action="store_true", help=option.summary)
            continue
        more: dict[str, Any] = {}
        if isinstance(option.default, list):
            more = {"nargs": "+"} if option.several else {"action": "append"}
        parser.add_argument(
            option.flag,
            type=option.parse,
            default=option.default,
            metavar=option.metavar or ("SECONDS" if option.parse is parsers.seconds else None),
            help=option.summary,
            **more,
        )


def add_number(
    parser: _ActionsContainer,
    flag: str,
    parse: Callable[[str], float],
    default: float,
    meaning: str,
    metavar: str = "N",
) -> None:
    """Add a flag that takes a number, and whose help ends with its default."""
    summary = f"{meaning} (default {default:.10g})"
    parser.add_argument(flag, type=parse, default=default, metavar=metavar, help=summary)


def add_seed(parser: ArgumentParser) -> None:
    add_number(parser, "--seed", int, 0, "the seed of all random choices")


def add_model_option(parser: _ActionsContainer, meaning: str = _MODEL_OPTION, **more: Any) -> None:
    """Add ``--model-option``, which gathers (key, value) pairs unless ``more`` says otherwise."""
    more = {
        "type": parsers.key_value,
        "action": "append",
        "default": [],
        "metavar": "KEY=VALUE",
        **more,
    }
    parser.add_argument("--model-option", help=f"{meaning}; may be repeated", **more)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def take_game(
    parser: ArgumentParser, arguments: list[str], part: Part[Any], others: Sequence[str] = ()
) -> tuple[str, list[str]]:
    """Split off the game that a command starts with, and make ``parser`` that game's own.

    Only that game is loaded. ``others`` are words that may stand in place of a game. If the command
    has only one game, its flags may also come before the game, and ``--help`` lists them at once.
    """
    if not arguments or arguments[0].startswith("-"):
        names, page = [*part.games(), *others], f"{parser.prog} GAME --help"
        if len(names) == 1 and {*names, "-h", "--help"}.intersection(arguments):
            at = [*arguments, *names].index(names[0])
            return take_game(parser, [*names, *arguments[:at], *arguments[at + 1 :]], part, others)
        names = [*part.choices(), *others]
        parser.usage = f"%(prog)s [-h] {{{','.join(names)}}} ..."
        parser.epilog = f"Name the game before any flag. To list its flags, run:\n  {page}"
        _name_in_examples(parser, names[0])
        parser.parse_known_args(arguments[:1])  # which shows the help, if that is asked for
        raise InputError(f"the game is required, before any flag: {', '.join(names)} (see {page})")
    game = arguments[0]
    if game not in others:
        part.of(game)
    parser.prog += f" {game}"
    parser.set_defaults(game=game)
    _name_in_examples(parser, game)
    return game, arguments[1:]


def _name_in_examples(parser: ArgumentParser, game: str) -> None:
    parser.description = (parser.description or "").replace(GAME, game)


def stop_cleanly_on_sigterm() -> None:
    """Make SIGTERM act like Ctrl+C, so that the command saves its work and ends its players."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
