"""The flags of ``entrant match``, and of every other command that plays games."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from entrant.arena.match import Run
from entrant.arena.match_spec import MATCH, MatchRules, MatchSpec
from entrant.arena.planning import plan_run
from entrant.base.errors import InputError
from entrant.base.limits import MAX_JOBS
from entrant.base.options import lone_key_value, whole_number
from entrant.cli.arguments import GAME, add_json, add_options, take_game

_OWN_OPTIONS = "options of this game"
_ENGINE_FLAGS = {
    "--model-option": "KEY=VALUE",
    "--model": "model=FILE",
    "--level": "level=LEVEL",
    "--strength": "strength=N",
    "--threads": "threads=N",
    "--hash": "hash=MB",
}

HELP = """\
examples:
  entrant match {game} {players} --games 20
      Play 20 games, and print the results.
  entrant match {game} {players} --sprt 0,10 -j 2 --out runs/test
      Play two games at a time, until it is clear whether the first player is
      the stronger one. Keep the games in runs/test.

Play a match between two players, or a tournament between more. Each opening or
map is played from every seat, so that no player has an advantage."""


def parse_match(parser: ArgumentParser, arguments: list[str]) -> tuple[Namespace, Run]:
    """Turn the words after ``entrant match`` into a run."""
    args, spec = parse_match_spec(parser, arguments)
    return args, plan_run(spec, warn, arguments)


def parse_match_spec(parser: ArgumentParser, arguments: list[str]) -> tuple[Namespace, MatchSpec]:
    """Turn the words after ``entrant match`` into a match's description, and start nothing."""
    parser.description = HELP.format(game=GAME, players=MatchRules.example_players)
    game, words = take_game(parser, arguments, MATCH)
    add, rules = parser.add_argument, MATCH.of(game)
    players = f"{rules.example_players} {rules.example_flags}".strip()
    parser.description = HELP.format(game=game, players=players)
    add(
        "players",
        nargs="+",
        metavar="PLAYER",
        help="a built-in bot's name, your own class as FILE.py:CLASS, a model file, a "
        "bundle, or an engine's command line in quotes. Write NAME=PLAYER to give it a "
        "name",
    )
    add_options(parser, rules.shared_options())
    add_options(parser.add_argument_group(_OWN_OPTIONS), rules.options)
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="keep the games, logs and results in this folder, so that entrant resume can "
        "continue the match",
    )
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
    add_options(parser, rules.playing_options())
    add_options(parser.add_argument_group(_OWN_OPTIONS), rules.options)
    add_worker_arguments(parser)


def spec_of(args: Namespace) -> MatchSpec:
    return MatchSpec.of(args.game, (), vars(args))


def add_player_arguments(add: Callable[..., object]) -> None:
    """Add the flags that set up the player of a command that has only one."""
    for flag, what in ("--option", "a setting"), ("--env", "an environment variable"):
        summary = f"give the player {what}; may be repeated"
        add(flag, type=lone_key_value, action="append", metavar="KEY=VALUE", help=summary)
    add("--folder", metavar="DIR", help="run the player in this folder")


def add_worker_arguments(parser: ArgumentParser) -> None:
    add, jobs = parser.add_argument, whole_number(1, MAX_JOBS)
    add("-j", "--jobs", type=jobs, metavar="N", help="how many games to play at once (default 1)")
    add(
        "--cluster",
        metavar="ADDRESS",
        help="play the games on the workers of the Dask scheduler at this address",
    )


def warn(text: str) -> None:
    print(f"entrant: warning: {text}", file=sys.stderr)
