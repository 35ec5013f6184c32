"""Finds every ``--help`` page, for the site and for the tests of those pages."""

import re
from argparse import ArgumentParser, _SubParsersAction
from collections.abc import Iterable, Iterator
from unittest.mock import patch

from entrant.base.registry import GAMES
from entrant.cli import main
from entrant.cli.arguments import Parser


class Parsed(BaseException):
    """Ends a command before it does anything. It carries the parser, or the words left over."""


def parser_of(words: list[str]) -> ArgumentParser:
    """Return the parser that would print the help of this command."""

    def stop(parser: ArgumentParser) -> None:
        raise Parsed(parser)

    try:
        with patch.object(Parser, "print_help", stop):
            main._dispatch([*words, "--help"])
    except Parsed as parsed:
        parser: ArgumentParser = parsed.args[0]
        return parser
    raise ValueError(f"entrant {' '.join(words)} printed no help")


def pages_from(words: list[str]) -> Iterator[tuple[str, ArgumentParser]]:
    """Yield this command and its parser, and then those of its games and methods."""
    parser = parser_of(words)
    yield " ".join(["entrant", *words]), parser
    following: Iterable[str] = [
        name
        for each in parser._actions
        if isinstance(each, _SubParsersAction)
        for name in each.choices
    ]
    if not words:
        following = main.COMMANDS
    elif games := re.search(r"\{(.*)\}", parser.usage or ""):
        following = [name for name in games[1].split(",") if ":" not in name]
    elif len(words) == 1 and parser.get_default("game"):  # a command of only one game
        following = [parser.get_default("game")]
    elif words == ["engine"]:
        following = GAMES.built_in
    for word in following:
        yield from pages_from([*words, word])
