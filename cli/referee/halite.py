"""``entrant referee halite``, which takes the official ``halite`` program's flags."""

import json
import os
import sys
import time
from argparse import SUPPRESS, ArgumentParser, Namespace

from entrant.arena.clock import Clock
from entrant.arena.fallbacks import account_of, moves_in
from entrant.arena.halite.game import Game
from entrant.arena.halite.referee import HaliteReferee
from entrant.arena.halite.result import MAP_TYPE, OutputFolder, game_result
from entrant.arena.players import Player, parse_spec
from entrant.arena.process import SHELL
from entrant.arena.referee import Seat
from entrant.base.errors import InputError, printable, quote
from entrant.base.limits import MAX_SECONDS
from entrant.base.options import whole_number
from entrant.bots.halite.catalogue import CATALOGUE
from entrant.cli.arguments import stop_cleanly_on_sigterm
from entrant.cli.commands import Command
from entrant.engines.halite.constants import MAX_SIDE, MAX_TURNS, Constants
from entrant.engines.halite.maps import MAX_SEED, default_size
from entrant.engines.halite.start import new_game
from entrant.protocol.halite.client import HaliteClient
from entrant.protocol.halite.constants_file import load_constants
from entrant.protocol.halite.frames import TURN_SECONDS
from entrant.protocol.halite.hlt import pack_replay
from entrant.protocol.halite.recorder import ENGINE_VERSION, Json, Recorder
from entrant.protocol.limits import Limits

START_SECONDS = 30.0
LOG_BYTES = 16 << 20  # of the end of a bot's stderr
LEVELS = ("error", "warn", "info", "debug")  # each -v shows one more; the default is three

HELP = """\
example:
  %(prog)s --seed 42 "python3 MyBot.py" default
      Play your program against the strongest built-in bot, and write a replay.

Play one game of Halite III in place of the official halite program, with the
same flags, results and replay files. To play many games, use entrant match."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    _add_arguments(parser)
    args = parser.parse_intermixed_args(arguments)
    if args.from_snapshot is not None:
        raise InputError("--from-snapshot is not supported; games start from a seed")
    if args.map_type != MAP_TYPE:
        raise InputError(f"the map type {quote(args.map_type)} is not supported; use {MAP_TYPE}")
    constants = load_constants(
        args.constants_file, None if args.print_constants else args.turn_limit
    )
    if args.print_constants:
        print(json.dumps(constants, separators=(",", ":")))
        return
    if not args.bots:
        parser.error("give a command for each bot")
    constants["STRICT_ERRORS"] |= args.strict
    stop_cleanly_on_sigterm()
    result = _play(args, constants)
    if args.results_as_json:
        print(json.dumps(result, indent=4, sort_keys=True))


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "bots",
        nargs="*",
        metavar="COMMAND",
        help="one for each player: a shell command in quotes, or a built-in bot's name",
    )
    add(
        "-s",
        "--seed",
        type=whole_number(0, 10**20),
        help="the seed of the map (default: taken from the clock)",
    )
    add(
        "--width",
        type=whole_number(1, MAX_SIDE),
        help="the map's width (default: chosen by the seed)",
    )
    add(
        "--height",
        type=whole_number(1, MAX_SIDE),
        help="the map's height (default: chosen by the seed)",
    )
    add(
        "-n",
        "--players",
        type=whole_number(1),
        default=1,
        help="make the map for this many players, even if fewer take part",
    )
    add(
        "--turn-limit",
        type=whole_number(0, MAX_TURNS),
        metavar="N",
        help="end the game after N turns (default: the contest's number for the map's size)",
    )
    add(
        "-i",
        "--replay-directory",
        default=os.curdir,
        metavar="DIR",
        help="the folder for the replay and the error logs (default: the current one)",
    )
    add("--no-replay", action="store_true", help="do not write a replay")
    add(
        "--no-logs",
        action="store_true",
        help="write logs only for bots that are ejected from the game",
    )
    add("--no-timeout", action="store_true", help="let the bots take as long as they like")
    add("--no-compression", action="store_true", help="write the replay as plain JSON")
    add("--results-as-json", action="store_true", help="print the result as JSON, and nothing else")
    add("--strict", action="store_true", help="if a bot gets a warning, eject it and end the game")
    add(
        "-o",
        "--override-names",
        action="append",
        default=[],
        metavar="NAME",
        help="rename the next player, starting with the first; may be repeated",
    )
    add(
        "-c",
        "--constants-file",
        metavar="FILE",
        help="a JSON file that changes the game's constants",
    )
    add(
        "--print-constants",
        action="store_true",
        help="print the game's constants as JSON, and exit",
    )
    add(
        "-m",
        "--map-type",
        default=MAP_TYPE,
        help=f"the map generator; only {MAP_TYPE} is supported",
    )
    add("--from-snapshot", help=SUPPRESS)
    add(
        "-v",
        "--verbosity",
        action="count",
        help="how much to print: -v errors, -vv warnings too, -vvv progress too (the "
        "default), -vvvv every turn",
    )
    add("--version", action="version", version=ENGINE_VERSION)


def _say(args: Namespace, level: str, text: str) -> None:
    if not args.results_as_json and LEVELS.index(level) < (args.verbosity or 3):
        print(printable(f"[{level}] {text}"), file=sys.stderr)


def _player(command: str) -> Player:
    if command in CATALOGUE.bots:
        player = parse_spec("halite", command)
    else:
        player = Player(command, [*SHELL, command], ours=False, proven=True)
    player.stderr_bytes = LOG_BYTES
    return player


def _play(args: Namespace, constants: Constants) -> Json:
    seed = (time.time_ns() if args.seed is None else args.seed) & MAX_SEED
    size = args.width or default_size(seed), args.height or default_size(seed)
    state = new_game(seed, len(args.bots), size, constants, map_players=args.players)
    seconds, start = (MAX_SECONDS,) * 2 if args.no_timeout else (TURN_SECONDS, START_SECONDS)
    referee = HaliteReferee(Clock(Limits(seconds), 0, start), constants, len(args.bots))
    seats = [Seat(_player(command), referee) for command in args.bots]
    game = Game(Recorder(state, args.players), seats, referee.clock)
    _say(args, "info", f"Map seed is {seed}")
    game.play(lambda turn: _say(args, "debug", f"Starting turn {turn}"))
    return _report(args, game, seats)


def _report(args: Namespace, game: Game, seats: list[Seat[HaliteClient]]) -> Json:
    result = game_result(game)
    names = [*args.override_names, *game.names[len(args.override_names) :]][: len(seats)]
    folder = OutputFolder(
        args.replay_directory or os.curdir, game, lambda text: _say(args, "error", text)
    )
    for number, (turn, fault) in game.ejections.items():
        _say(args, "error", f"[{turn}] [P{number}] the bot {fault}")
    if not args.no_replay:
        packed = pack_replay(game.replay(names), compress=not args.no_compression)
        result["replay"] = folder.put("replay", ".hlt", packed)
        _say(args, "info", f"Opening a file at {result['replay']}")
    for number, name in enumerate(names):
        line = "Player {}, '{}', was rank {rank} with {score} halite"
        _say(args, "info", line.format(number, name, **result["stats"][str(number)]))
    for number, seat in enumerate(seats):
        if failures := seat.take_fallbacks():
            moves = result.setdefault("fallbacks", {})[str(number)] = moves_in(failures)
            text = f"the bot {account_of(failures[0])}; fallback moves: {moves}"
            _say(args, "warn", f"[P{number}] {text}")
        stderr, ejected = seat.take_stderr(), number in game.ejections
        lines = game.logs[number] + (["Bot error output was:", stderr] if stderr else [])
        if lines:
            result["terminated"][str(number)] = ejected
        if lines and (ejected or not args.no_logs):
            path = folder.put("errorlog", f"-{number}.log", "\n".join(lines) + "\n")
            result["error_logs"][str(number)] = path
            _say(args, "warn", f"[P{number}] has log output, in {path}")
    return result


REFEREE = Command(run)
