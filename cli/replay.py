"""``entrant replay``."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from entrant.arena.fallbacks import account_of, moves_in
from entrant.arena.games import Replay, replay_file, write_games
from entrant.arena.playback import Mismatch, TurnPlayback
from entrant.arena.player_options import lone_player
from entrant.arena.run_folder import entry_of, fallbacks_of, fallbacks_path
from entrant.arena.views.pages.page import require_page_path, save_page
from entrant.arena.views.pages.replay_page import replay_page
from entrant.arena.views.tables import fact_list
from entrant.base.errors import CheckFailedError, InputError, printable
from entrant.base.files import is_broken_pipe
from entrant.base.options import integer, seconds, whole_number
from entrant.cli.arguments import add_json, stop_cleanly_on_sigterm
from entrant.cli.match.arguments import add_player_arguments, warn
from entrant.protocol.host.fallbacks import Fallback, Report
from entrant.protocol.limits import Limits

ALLOWED_SECONDS = 30.0  # for a turn of a bot that is fed

HELP = """\
examples:
  entrant replay game.sgf
      Print the players, the result and the last position.
  entrant replay game.sgf --html game.html
      Write a web page on which you can step through the game.
  entrant replay game.sgf --verify
      Check every move and the result against the rules.

Read a game record of any game, and summarise, draw, convert or verify it."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a game record; entrant recognises the game and the format from its content",
    )
    parser.add_argument(
        "--verify",
        action="store_true",
        help="exit with status 1 if the record breaks the rules, or if the bot of --feed "
        "answers differently or fails",
    )
    parser.add_argument(
        "--html", type=Path, metavar="OUT", help="write a web page that replays the game"
    )
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        help="convert the games to this file, whose suffix chooses the format",
    )
    parser.add_argument(
        "--game",
        type=whole_number(1),
        metavar="N",
        help="take only game N of a file that holds several, counting from 1",
    )
    add = parser.add_argument_group("showing the game to a bot").add_argument
    add(
        "--feed",
        metavar="PLAYER",
        help="show each position to this player, given as in a match, and list the turns on "
        "which it answers differently from the record",
    )
    add(
        "--seat",
        type=whole_number(0),
        default=0,
        help="the seat whose turns the player gets, counting from 0 (default 0)",
    )
    add(
        "--time",
        type=seconds,
        metavar="SECONDS",
        help="the seconds for each turn (default: the player is told a match's usual time, "
        "but may take 30 s)",
    )
    add(
        "--depth",
        type=whole_number(1),
        default=0,
        metavar="N",
        help="in a turn-based game, search each move N plies deep",
    )
    add(
        "--nodes",
        type=whole_number(1),
        default=0,
        metavar="N",
        help="in a turn-based game, search each move for N nodes",
    )
    add(
        "--seed",
        type=integer,
        default=0,
        metavar="N",
        help="the seed of a built-in bot or of your class (default 0)",
    )
    add_player_arguments(add)
    add_json(parser)
    args = parser.parse_args(arguments)
    if args.html:
        require_page_path(args.html, Path(args.file))
    replays = chosen_replays(args.file, args.game)
    if args.out:
        require_other_file(args.out, args.file)
        write_games(args.out, replays)
        print(printable(f"wrote {args.out}"), file=sys.stderr)
    if args.html:
        path = Path(args.file)
        save_page(args.html, replay_page(path, replays, entry=entry_of(path)))
        print(printable(f"wrote {args.html}"), file=sys.stderr)
    warn_of_fallbacks(Path(args.file))
    if args.feed:
        _feed(args, replays[0])
        return
    try:
        _report(args, replays)
        print(end="", flush=True)
    except OSError as error:
        if args.verify and is_broken_pipe(error):  # or no output could be mistaken for a pass
            raise InputError(f"{args.file}: the output was closed before the verdict") from None
        raise


def chosen_replays(file: str, number: int | None) -> Sequence[Replay]:
    """Replay all the games of a file, or only the one with this number, from 1."""
    replays = replay_file(file)
    if number and number > len(replays):
        raise InputError(f"{file}: has no game {number}; its last is {len(replays)}")
    return [replays[number - 1]] if number else replays


def require_other_file(out: Path, file: str) -> None:
    if out.exists() and out.samefile(file):
        raise InputError(f"{out}: is the file that is read; give -o another name")


def _report(args: Namespace, replays: Sequence[Replay]) -> None:
    if args.json:
        games = [
            {**r.facts, "difference": r.difference}
            | ({"unverified": r.unverified} if r.unverified else {})
            for r in replays
        ]
        print(json.dumps({"games": games}))
    for replay in replays:
        if not (args.json or args.html or args.out):
            print(fact_list(replay.facts), replay.picture, sep="\n\n", end="\n\n")
        if replay.difference and args.verify:
            raise CheckFailedError(f"{args.file}: {replay.difference}")
        unverified = replay.unverified and f"cannot be verified: {replay.unverified}"
        if unverified and args.verify:
            raise InputError(f"{args.file}: {unverified}")
        if doubt := replay.difference or unverified:
            print(printable(f"entrant: warning: {args.file}: {doubt}"), file=sys.stderr)
    if args.verify and not args.json:
        print(f"verified: {len(replays)} of {len(replays)} games follow the rules")


def warn_of_fallbacks(record: Path) -> None:
    for seat, failures in fallbacks_of(record).items():
        text = f"in the recorded game, the bot in seat {seat + 1} (from 1) "
        text += account_of(failures[0])
        text += f"; fallback moves: {moves_in(failures)}; see {fallbacks_path(record)}"
        print(printable(f"entrant: warning: {text}"), file=sys.stderr)


def _feed(args: Namespace, replay: Replay) -> None:
    if replay.difference:
        raise CheckFailedError(f"{args.file}: {replay.difference}")
    stop_cleanly_on_sigterm()
    unit = replay.playback.unit if replay.playback else "turn"
    failures: list[Fallback] = []
    departures = []

    def on_fallback(failure: Fallback) -> None:
        lines = [] if failures else failure.traceback.splitlines()
        failures.append(failure)
        for line in f"entrant: warning: the bot {account_of(failure)}", *lines:
            print(printable(line), file=sys.stderr)

    for departure in _departures(args, replay, on_fallback):
        departures.append(departure._asdict())
        if not args.json:
            line = "{} {}: recorded '{}', answered '{}'".format(unit, *departure)
            print(printable(line), flush=True)
    summary = (
        f"the bot answers differently on {len(departures)} {unit}{'s' * (len(departures) != 1)}"
    )
    found = {"departures": departures}
    if failures:
        times = "once" if len(failures) == 1 else f"{len(failures)} times"
        summary += f", and failed {times}; entrant.api.rerun repeats a failure"
        found["fallbacks"] = [failure._asdict() for failure in failures]
    print(json.dumps(found) if args.json else summary)
    if (departures or failures) and args.verify:
        raise CheckFailedError(f"{args.file}: {summary}")


def _departures(args: Namespace, replay: Replay, on_fallback: Report) -> Iterator[Mismatch]:
    game, playback = str(replay.facts["game"]), replay.playback
    flags = {name: getattr(args, name) for name in ("seed", "option", "env", "folder")}
    player = lone_player(game, args.feed, warn, **flags)
    allowance = ALLOWED_SECONDS if args.time is None else args.time
    if playback is None:
        if replay.feed is None:
            raise InputError(f"{args.file}: --feed is not for {game} records")
        return replay.feed(player, args.seat, allowance)
    limits = None if args.time is None else Limits(args.time)
    if args.depth or args.nodes:
        if not isinstance(playback, TurnPlayback):
            raise InputError(f"--depth and --nodes are not for {game}")
        limits = (limits or Limits())._replace(depth=args.depth, nodes=args.nodes)
    return playback.departures(player, args.seat, allowance, limits, on_fallback)
