"""``entrant check``."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Iterator

from entrant.arena.checks import CHECKS, Finding, checks_of, run_checks
from entrant.arena.player_options import lone_player
from entrant.base.errors import (
    CheckFailedError,
    InputError,
    printable,
    quote,
    showing_users_failures,
)
from entrant.base.options import seconds
from entrant.base.registry import GAMES
from entrant.build.targets import CONTESTS, is_bundle, target_for
from entrant.cli.arguments import add_json, stop_cleanly_on_sigterm
from entrant.cli.match.arguments import add_player_arguments, warn

MARKS = {True: "ok  ", False: "FAIL", None: "skip"}

HELP = """\
examples:
  entrant check {game} ./my-engine
      Test whether a program keeps to the game's protocol.
  entrant check {game} mybot.py:MyBot
      Test your own Python class.
  entrant check {game} entry.zip --sandbox
      Test a bundle as its contest would run it, away from your files.

Test anyone's engine or bundle. Each check prints one line, and the exit status
is 1 if any check fails."""


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.description = HELP
    add = parser.add_argument
    add("game", choices=GAMES, metavar="GAME", help="the engine's game: %(choices)s")
    add(
        "engine",
        metavar="COMMAND",
        help="what to test: an engine's command line in quotes, a bot, a model file or a bundle",
    )
    add(
        "--skip",
        action="append",
        default=[],
        metavar="CHECK[,CHECK...]",
        help="leave out the checks with these names, which the output shows",
    )
    add(
        "--start-time",
        type=seconds,
        metavar="SECONDS",
        default=10.0,
        help="the seconds that an engine may take to start (default 10)",
    )
    add(
        "--sandbox",
        action="store_true",
        help="run the engine under bubblewrap, without access to the network or your files",
    )
    add_json(parser)
    add_player_arguments(parser.add_argument_group("for a command").add_argument)
    add = parser.add_argument_group("for a bundle, which is a .zip or a .tar.gz").add_argument
    add(
        "--target",
        type=str.lower,
        choices=CONTESTS,
        metavar="TARGET",
        help="the contest or system to check for: %(choices)s (default: the one that the "
        "bundle was made for, or else the game's contest)",
    )
    add(
        "--time",
        type=seconds,
        metavar="SECONDS",
        help="tell the bot that it has this many seconds for each move",
    )
    add(
        "--protocol",
        action="store_true",
        help="also run all the protocol checks that a command gets",
    )
    add("--entry", metavar="FILE", help="the executable to start, if the bundle holds several")
    add(
        "--python",
        metavar="PROGRAM",
        help="run the bundle's scripts with this Python and its packages (default: entrant's "
        "own Python, without its packages)",
    )
    add(
        "--with",
        dest="lent",
        action="append",
        default=[],
        metavar="PACKAGE",
        help="assume that the contest's machine has PACKAGE installed; yours is used in the check",
    )
    args = parser.parse_args(arguments)
    stop_cleanly_on_sigterm()
    if args.game in GAMES.hosted and not (GAMES[args.game].family or CHECKS.exists(args.game)):
        advice = f"play a few games with entrant match {args.game}, which shows any forfeit"
        raise InputError(f"{args.game} has no checks, since only its referee can judge; {advice}")
    findings, shown = [], set()
    for finding in (_of_bundle if is_bundle(args.engine) else _of_command)(args):
        findings.append(finding)
        if not args.json:
            detail, _, trace = finding.detail.partition("\n")
            lines = [f"{MARKS[finding.passed]} {finding.check}: {detail}"]
            if trace not in shown:  # many checks may meet one bug
                shown.add(trace)
                lines += [f"     {line}" for line in trace.splitlines()]
            print("\n".join(map(printable, lines)), flush=True)
    if args.json:
        print(json.dumps({"checks": [finding._asdict() for finding in findings]}))
    if failed := sum(finding.passed is False for finding in findings):
        raise CheckFailedError(f"{failed} of {len(findings)} checks failed")


def _skipped(args: Namespace, known: Collection[str]) -> set[str]:
    names = {name for text in args.skip for name in text.lower().split(",")}
    for name in sorted(names.difference(known)):
        raise InputError(f"{quote(name)} is not a check; they are {', '.join(known)}")
    return names


def _of_command(args: Namespace) -> Iterator[Finding]:
    if args.target or args.time or args.entry or args.python or args.lent:
        raise InputError("--target, --time, --entry, --python and --with are only for a bundle")
    skipped = _skipped(args, checks_of(args.game))
    checks = {name: check for name, check in checks_of(args.game).items() if name not in skipped}
    flags = {name: getattr(args, name) for name in ("option", "env", "folder", "sandbox")}
    player = lone_player(args.game, args.engine, warn, **flags)
    for key in player.options:
        raise InputError(f"{quote(key)} is set through the game's protocol, which checks drive")
    return run_checks(checks, player, args.start_time)


def _of_bundle(args: Namespace) -> Iterator[Finding]:
    from entrant.build.checking.check import Request, check_bundle, check_names

    if args.option or args.env or args.folder:
        raise InputError("a bundle is checked as it is, without --option, --env or --folder")
    if args.python and args.lent:
        raise InputError("--with lends to this Python; install the package in that of --python")
    request = Request(
        game=args.game,
        path=args.engine,
        target=target_for(args.game, args.target) if args.target else None,
        move_seconds=args.time,
        python=args.python,
        lent=args.lent,
        skipped=_skipped(args, dict.fromkeys(check_names(args.game))),
        protocol=args.protocol,
        entry=args.entry,
        sandbox=args.sandbox,
    )
    with showing_users_failures():  # a plug-in's contest is a user's code
        yield from check_bundle(request)
