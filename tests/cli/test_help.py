"""Every help page starts with an example that parses, and explains each of its arguments."""

import re
import shlex
from argparse import SUPPRESS, ArgumentParser, _SubParsersAction
from unittest.mock import patch

import pytest
from help_pages import Parsed, pages_from

from entrant.base.errors import InputError
from entrant.cli import main
from entrant.cli.arguments import HELP_COLUMNS, Parser


def left_over(words):
    """Parse a command line with its own command's parser, and return what that does not know."""

    def stop(method):
        def parse(parser, arguments):
            with patch.object(Parser, "parse_known_args", ArgumentParser.parse_known_args):
                raise Parsed(method(parser, arguments)[1])

        return parse

    with (
        patch.object(Parser, "parse_known_args", stop(ArgumentParser.parse_known_args)),
        patch.object(Parser, "parse_intermixed_args", stop(Parser.parse_known_intermixed_args)),
        patch.object(Parser, "parse_args", stop(ArgumentParser.parse_known_args)),
        pytest.raises(Parsed) as caught,
    ):
        main._dispatch(words)
    return caught.value.args[0]


@pytest.fixture(
    scope="module", params=[None, pytest.param("kaggle:connectx", marks=pytest.mark.slow)]
)
def pages(request):
    """The walk from the top does not enter families, so one member's pages are added."""
    if request.param is None:
        return dict(pages_from([]))
    pytest.importorskip("kaggle_environments")
    starts = [[command, request.param] for command in ("match", "bench", "train")]
    return dict(page for words in starts for page in pages_from(words))


def examples(parser):
    heading, *lines = parser.format_help().partition("\n\n")[0].splitlines()
    commands = [line.strip() for line in lines if re.match(r"  \S", line)]
    return commands if heading in ("example:", "examples:") else []


def test_the_walk_reaches_commands_games_and_methods():
    some = ["engine nero", "match custom", "bench ui", "model info", "train hive cull"]
    assert {f"entrant {words}" for words in some} < dict(pages_from([])).keys()


def test_every_page_starts_with_an_example_of_its_own_command(pages):
    for command, parser in pages.items():
        assert examples(parser), command
        assert all(f"{each} ".startswith(f"{command} ") for each in examples(parser)), command


def test_every_example_parses(pages):
    for example in sorted({each for parser in pages.values() for each in examples(parser)}):
        assert "{game}" not in example and "%(" not in example
        assert left_over(shlex.split(example)[1:]) == [], example


def test_a_wrong_example_would_be_noticed():
    assert left_over(["match", "hive", "default", "random", "--bogus"]) == ["--bogus"]
    with pytest.raises(InputError, match="--out"):
        left_over(["train", "hive", "tune"])


def test_every_argument_says_more_than_its_default(pages):
    def is_explained(action):
        if isinstance(action, _SubParsersAction):
            listed = action._get_subactions()
            return len(listed) == len(action.choices) and all(map(is_explained, listed))
        meaning = re.sub(r"\(?default[: ].*", "", action.help or "")
        return action.help == SUPPRESS or len(meaning.split()) >= 3

    unexplained = [
        f"{command}: {action.dest}"
        for command, parser in pages.items()
        for action in parser._actions
        if not is_explained(action)
    ]
    assert unexplained == []


def test_the_prose_of_a_page_fits_a_terminal(pages):
    for command, parser in pages.items():
        opening = parser.format_help().partition("usage:")[0].splitlines()
        prose = [line for line in opening if not line.startswith("  entrant ")]
        assert max(map(len, prose)) <= HELP_COLUMNS, command
