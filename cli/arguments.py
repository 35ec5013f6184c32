"""The argument parser and the value types that the subcommands share."""

import re
import signal
from argparse import ArgumentParser, RawDescriptionHelpFormatter, _ActionsContainer
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

from entrant.base.errors import InputError
from entrant.base.options import Option
from entrant.base.registry import Part

HELP_COLUMNS = 79


class Formatter(RawDescriptionHelpFormatter):
    """Has a fixed width, since asking for the terminal's would slow an engine's start."""

    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=HELP_COLUMNS)


class Parser(ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=Formatter, **options)
        # So that the value in ``--sprt -2,0`` is no flag, as that in ``--seed -2`` is none.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")

    def add_subparsers(self, **options: Any) -> Any:
        return super().add_subparsers(**{"parser_class": _Subparser, **options})


class _Subparser(Parser):
    """Refuses unknown flags itself, so that the error names the page that lists its own."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        parsed, unknown = super().parse_known_args(args, namespace)
        if unknown:
            self.error(f"unrecognized arguments: {' '.join(unknown)}")
        return parsed, unknown


def add_options(parser: ArgumentParser, options: Iterable[Option[Any]]) -> None:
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
            metavar=option.metavar,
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
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default 0")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def take_game(
    parser: ArgumentParser, arguments: list[str], part: Part[Any], others: Sequence[str] = ()
) -> tuple[str, list[str]]:
    """Split off the game that a command starts with, and make ``parser`` that game's own.

    Only that game is loaded. ``others`` are words that may stand in its place. Where there is only
    one, flags may come before it, and ``--help`` lists them.
    """
    if not arguments or arguments[0].startswith("-"):
        names, page = [*part.games(), *others], f"{parser.prog} GAME --help"
        if len(names) == 1 and {*names, "-h", "--help"}.intersection(arguments):
            at = [*arguments, *names].index(names[0])
            return take_game(parser, [*names, *arguments[:at], *arguments[at + 1 :]], part, others)
        names = [*part.choices(), *others]
        parser.usage = f"%(prog)s [-h] {{{','.join(names)}}} ..."
        parser.epilog = f"The flags follow the game, and this lists them: {page}"
        parser.parse_known_args(arguments[:1])  # which shows the help, if that is asked for
        raise InputError(f"the game is required, before any flag: {', '.join(names)} (see {page})")
    game = arguments[0]
    if game not in others:
        part.of(game)
    parser.prog += f" {game}"
    parser.set_defaults(game=game)
    return game, arguments[1:]


def stop_cleanly_on_sigterm() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
