"""Turns the words after ``entrant match`` into a run."""

import math
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from itertools import repeat
from pathlib import Path

from entrant.arena.entries import MatchConfig
from entrant.arena.match import Run
from entrant.arena.players import Player, parse_players, player_named
from entrant.arena.schedule import GAUNTLET, KNOCKOUT, ROUND_ROBIN, SCHEDULES, lineups
from entrant.arena.sprt import MODELS, Sprt
from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_MATCH_GAMES
from entrant.cli.arguments import add_json, key_value, whole_number
from entrant.cli.games import game_parsers
from entrant.cli.playing import add_playing_arguments, clock_of

DEFAULT_GAMES = 10
MAX_SPRT_ELO = 200


def parse_match(parser: ArgumentParser, arguments: list[str]) -> tuple[Namespace, Run]:
    for subparser, commands in game_parsers(parser):
        _add_arguments(subparser, commands.DIALECTS)
        add_playing_arguments(subparser, commands)
    args, others = parser.parse_known_args(arguments)
    if any(word.startswith("-") for word in others):
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    args.players += others  # those named after a flag
    players, clock = _players(args), clock_of(args)
    args.entrants = players  # for a referee whose rules follow from them
    terms = _terms(args, [player.name for player in players])._replace(
        move_seconds=None if clock.limits.seconds == math.inf else clock.limits.seconds,
        arguments=arguments,
        working_folder=os.getcwd(),
    )
    setups = args.commands.make_setups(args)
    if args.setup is not None:
        setups = partial(repeat, args.commands.check_setup(args, args.setup))
    return args, Run(terms, args.commands.make_referee(args, clock), players, setups, args.lineup)


def _add_arguments(parser: ArgumentParser, dialects: tuple[str, ...]) -> None:
    add = parser.add_argument
    add("players", nargs="+", metavar="PLAYER", help="[NAME=] a bot, a model file or a command")
    add(
        "--games",
        type=whole_number(1, MAX_MATCH_GAMES),
        metavar="N",
        help=f"in all, or in each tie of a knockout (default {DEFAULT_GAMES}; --sprt has no limit)",
    )
    add("--schedule", choices=SCHEDULES, help="default: a round robin, or for --sprt a gauntlet")
    add(
        "--sprt",
        type=_hypotheses,
        metavar="ELO0,ELO1",
        help="stop when the first player's Elo is told",
    )
    add("--sprt-model", choices=MODELS, default=MODELS[0], help="the kind of Elo in --sprt")
    add("--alpha", type=_error_rate, default=0.05, help="the chance of a false H1 (default 0.05)")
    add("--beta", type=_error_rate, default=0.05, help="the chance of a false H0 (default 0.05)")
    add(
        "--option",
        type=key_value,
        action="append",
        default=[],
        metavar="NAME:KEY=VALUE",
        help="set an engine option of the player NAME",
    )
    parser.set_defaults(dialect=[])
    if dialects:
        add(
            "--dialect",
            type=key_value,
            action="append",
            metavar="NAME=DIALECT",
            help=f"how the player NAME takes its clock: {', '.join(dialects)}",
        )
    add("--setup", metavar="TEXT", help="start every game from this opening")
    add("--lineup", type=_lineup, metavar="N,N", help="play one game, with these players by seat")
    add("--out", type=Path, metavar="DIR", help="keep the journal, games and results here")
    add_json(parser)


def _hypotheses(text: str) -> tuple[float, float]:
    try:
        elo0, elo1 = map(float, text.split(","))
        if -MAX_SPRT_ELO <= elo0 < elo1 <= MAX_SPRT_ELO:
            return elo0, elo1
    except ValueError:
        pass
    raise ArgumentTypeError(f"{quote(text)} is not two rising numbers within {MAX_SPRT_ELO} of 0")


def _error_rate(text: str) -> float:
    try:
        if 0 < float(text) < 0.5:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{quote(text)} is not a chance between 0 and 0.5")


def _lineup(text: str) -> tuple[int, ...]:
    return tuple(whole_number(1)(word) - 1 for word in text.split(","))


def _terms(args: Namespace, names: list[str]) -> MatchConfig:
    if len(names) < min(args.seats, 2):
        raise InputError("a match needs at least 2 players")
    if args.lineup:
        if len(args.lineup) != args.seats or max(args.lineup) >= len(names):
            raise InputError(f"--lineup takes {args.seats} numbers from 1 to {len(names)}")
        return MatchConfig(names, args.seats, 1, ROUND_ROBIN)
    schedule = args.schedule or (GAUNTLET if args.sprt else ROUND_ROBIN)
    if args.sprt and schedule != GAUNTLET and (len(names) > args.seats or schedule == KNOCKOUT):
        raise InputError("--sprt tests the first player, so its schedule is a gauntlet")
    pairings = 1 if schedule == KNOCKOUT else len(lineups(schedule, len(names), args.seats))
    cycle = pairings * args.seats
    games = args.games or (MAX_MATCH_GAMES if args.sprt else DEFAULT_GAMES + -DEFAULT_GAMES % cycle)
    if pairings > 1 and games % cycle and not args.sprt:
        note = f"pairings play alike only if --games is a multiple of {cycle}"
        print(f"entrant: warning: {note}", file=sys.stderr)
    if schedule == KNOCKOUT:
        if args.seats != 2 or games % 2:
            raise InputError("a knockout needs two seats, and an even number of --games in a tie")
        games *= len(names) - 1
    sprt = Sprt(*args.sprt, args.alpha, args.beta, args.sprt_model) if args.sprt else None  # type: ignore[call-arg]
    return MatchConfig(names, args.seats, games, schedule, sprt=sprt._asdict() if sprt else None)


def _players(args: Namespace) -> list[Player]:
    players = parse_players(args.game, args.players, args.seed)
    for player in players:
        player.memory_mb = args.memory
    for key, value in args.option:
        name, colon, option = key.rpartition(":")
        if not colon:
            raise InputError(f"--option {key}={value}: expected NAME:KEY=VALUE")
        player_named(players, name).options[option] = value
    for name, dialect in args.dialect:
        if dialect not in args.commands.DIALECTS:
            raise InputError(f"{quote(dialect)} is not one of {', '.join(args.commands.DIALECTS)}")
        player_named(players, name).dialect = dialect
    return players
