"""The flags of ``entrant match``, and of every other command that plays games."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from entrant.arena.match import Run
from entrant.arena.match_spec import MATCH, MatchSpec
from entrant.arena.planning import plan_run
from entrant.base.errors import InputError
from entrant.base.limits import MAX_JOBS
from entrant.base.options import lone_key_value, whole_number
from entrant.cli.arguments import add_json, add_options, take_game

_ENGINE_FLAGS = {
    "--model-option": "KEY=VALUE",
    "--model": "model=FILE",
    "--level": "level=LEVEL",
    "--strength": "strength=N",
    "--threads": "threads=N",
    "--hash": "hash=MB",
}


def parse_match(parser: ArgumentParser, arguments: list[str]) -> tuple[Namespace, Run]:
    """Turn the words after ``entrant match`` into a run."""
    args, spec = parse_match_spec(parser, arguments)
    return args, plan_run(spec, warn, arguments)


def parse_match_spec(parser: ArgumentParser, arguments: list[str]) -> tuple[Namespace, MatchSpec]:
    game, words = take_game(parser, arguments, MATCH)
    add, rules = parser.add_argument, MATCH.of(game)
    add("players", nargs="+", metavar="PLAYER", help="[NAME=] a bot, a model file or a command")
    add_options(parser, [*rules.shared_options(), *rules.options])
    add("--out", type=Path, metavar="DIR", help="keep the journal, games and results here")
    add_worker_arguments(parser)
    add_json(parser)
    args, others = parser.parse_known_args(words)
    for flag, advice in _ENGINE_FLAGS.items():
        if any(word.partition("=")[0] == flag for word in others):
            raise InputError(f"{flag} is for one player, so write --option NAME:{advice}")
    if any(word.startswith("-") for word in others):
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    args.players += others  # those named after a flag
    return args, MatchSpec.of(game, args.players, vars(args))


def add_game_arguments(parser: ArgumentParser, game: str) -> None:
    """Add the clock, the workers and the game's own options. ``spec_of`` reads them."""
    rules = MATCH.of(game)
    add_options(parser, [*rules.playing_options(), *rules.options])
    add_worker_arguments(parser)


def spec_of(args: Namespace) -> MatchSpec:
    return MatchSpec.of(args.game, (), vars(args))


def add_player_arguments(add: Callable[..., object]) -> None:
    """Add the flags that set up the player of a command that has only one."""
    for flag, summary in ("--option", "a setting of the player"), ("--env", "a variable for it"):
        add(flag, type=lone_key_value, action="append", metavar="KEY=VALUE", help=summary)
    add("--folder", metavar="DIR", help="where the player runs")


def add_worker_arguments(parser: ArgumentParser) -> None:
    add, jobs = parser.add_argument, whole_number(1, MAX_JOBS)
    add("-j", "--jobs", type=jobs, metavar="N", help="games at a time (default 1)")
    add("--cluster", metavar="ADDRESS", help="play on the workers of this Dask scheduler")


def warn(text: str) -> None:
    print(f"entrant: warning: {text}", file=sys.stderr)
