"""``entrant check``."""

import json
from argparse import ArgumentParser

from entrant.arena.checks import checks_of, run_checks
from entrant.arena.games import CHECKS
from entrant.arena.players import parse_spec
from entrant.base.errors import CheckFailedError, InputError, printable, quote
from entrant.cli.arguments import add_json, seconds
from entrant.cli.playing import stop_cleanly_on_sigterm


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    add = parser.add_argument
    add("game", choices=CHECKS)
    add("engine", metavar="COMMAND", help="a command line in quotes, a bot or a model file")
    add("--skip", action="append", default=[], metavar="CHECK[,CHECK...]", help="leave these out")
    add("--start-time", type=seconds, default=10.0, help="to start up (default 10 s)")
    add_json(parser)
    args = parser.parse_args(arguments)
    checks = dict(checks_of(args.game))
    for name in {name for text in args.skip for name in text.lower().split(",")}:
        if checks.pop(name, None) is None:
            known = ", ".join(checks_of(args.game))
            raise InputError(f"{quote(name)} is not a check; they are {known}")
    stop_cleanly_on_sigterm()
    findings = []
    for finding in run_checks(checks, parse_spec(args.game, args.engine), args.start_time):
        findings.append(finding)
        if not args.json:
            mark = "ok  " if finding.passed else "FAIL"
            print(printable(f"{mark} {finding.check}: {finding.detail}"), flush=True)
    if args.json:
        print(json.dumps({"checks": [finding._asdict() for finding in findings]}))
    if failed := sum(not finding.passed for finding in findings):
        raise CheckFailedError(f"{failed} of {len(findings)} checks failed")
