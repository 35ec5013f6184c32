"""``entrant match``."""

import json
import math
import signal
import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from entrant.arena.match import Fixture, play_fixtures, schedule
from entrant.arena.players import Player, parse_players, player_named
from entrant.arena.referee import Clock, Outcome
from entrant.arena.run_folder import RunFolder
from entrant.arena.standings import Standings
from entrant.arena.views.tables import standings_table
from entrant.base.errors import InputError, printable, quote
from entrant.cli.arguments import add_jobs, add_json, add_seed, key_value, seconds, whole_number
from entrant.cli.games import game_parsers
from entrant.protocol.limits import Limits

DEFAULT_SECONDS = 0.1
_STDERR_LINES_SHOWN = 5


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    for subparser, commands in game_parsers(parser):
        _add_arguments(subparser, commands.DIALECTS)
        commands.add_match_arguments(subparser)
    args, others = parser.parse_known_args(arguments)
    if any(word.startswith("-") for word in others):
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    args.players += others  # those named after a flag
    players = _players(args)
    clock = _clock(args)
    referee = args.commands.make_referee(args, clock)
    if len(players) < referee.seats:
        raise InputError(f"a match needs at least {referee.seats} players")
    fixtures = schedule(referee, len(players), args.games, args.seed)
    folder = RunFolder(args.out) if args.out else None
    standings = Standings([player.name for player in players], clock.limits.seconds)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the players are ended too
    try:
        with closing(play_fixtures(referee, players, fixtures, args.jobs)) as games:
            for fixture, outcome in games:
                standings.add(fixture, outcome)
                if folder:
                    folder.save_game(fixture.number, outcome)
                _report(fixture, outcome, players, len(fixtures))
    finally:
        if standings.games:  # an interrupted match still shows what it has
            results = standings.summary()
            if folder:
                folder.save_results(results)
            print(json.dumps(results) if args.json else standings_table(results))


def _add_arguments(parser: ArgumentParser, dialects: tuple[str, ...]) -> None:
    add = parser.add_argument
    add("players", nargs="+", metavar="PLAYER", help="[NAME=] a bot, a model file or a command")
    add("--games", type=whole_number(1, 10**6), default=10, metavar="N", help="default 10")
    add("--time", type=seconds, metavar="SECONDS", help=f"per move (default {DEFAULT_SECONDS})")
    add("--depth", type=whole_number(1), default=0, metavar="N", help="per move")
    add("--nodes", type=whole_number(1), default=0, metavar="N", help="per move")
    add("--margin", type=seconds, default=1.0, help="a move this late forfeits (default 1 s)")
    add("--start-time", type=seconds, default=30.0, help="to start up (default 30 s)")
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
    add("--out", type=Path, metavar="DIR", help="save the games and results here")
    add_seed(parser)
    add_jobs(parser)
    add_json(parser)


def _players(args: Namespace) -> list[Player]:
    players = parse_players(args.game, args.players, args.seed)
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


def _clock(args: Namespace) -> Clock:
    unstated = math.inf if args.depth or args.nodes else DEFAULT_SECONDS
    limits = Limits(unstated if args.time is None else args.time, args.depth, args.nodes)
    return Clock(limits, args.margin, args.start_time)


def _report(fixture: Fixture, outcome: Outcome, players: list[Player], total: int) -> None:
    scores = ", ".join(
        f"{players[player].name} {points:g}"
        for player, points in zip(fixture.players, outcome.points, strict=True)
    )
    lines = [f"game {fixture.number} of {total}: {scores} ({outcome.reason})"]
    for seat, text in outcome.stderr.items():
        if seat in outcome.forfeits or outcome.warned(seat):
            name = players[fixture.players[seat]].name
            lines += [f"  {name}: {line}" for line in text.splitlines()[-_STDERR_LINES_SHOWN:]]
    print("\n".join(map(printable, lines)), file=sys.stderr)
