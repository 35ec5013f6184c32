"""Runs a game's conformance checks, each on a fresh process of the engine."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from entrant.arena.launch import start_process
from entrant.arena.players import Player
from entrant.arena.process import PlayerProcess
from entrant.base.errors import InputError
from entrant.base.registry import Part
from entrant.protocol.channel import PeerError

REPLY_SECONDS = 5.0  # for a command that needs no thought
LATE_SECONDS = 0.1  # what a timed reply is allowed beyond its time
EXIT_SECONDS = 2.0

# Given a process and its limit for starting. Says what it saw, or raises PeerError.
Check = Callable[[PlayerProcess, float], str]


CHECKS: Part[dict[str, Check]] = Part("checks", dict, "entrant.arena.{}.checks", "checks")


class Finding(NamedTuple):
    check: str
    passed: bool | None  # None if it could not be made
    detail: str


def checks_of(game: str) -> Mapping[str, Check]:
    return CHECKS.of(game)


def run_checks(checks: Mapping[str, Check], player: Player, start: float) -> Iterator[Finding]:
    return run_checks_on(checks, lambda: start_process(player), start)


def run_checks_on(
    checks: Mapping[str, Check], launch: Callable[[], PlayerProcess], start: float
) -> Iterator[Finding]:
    for name, check in checks.items():
        process = launch()
        try:
            finding = Finding(name, True, check(process, start))
        except (PeerError, InputError) as error:
            finding = Finding(name, False, str(error))
        finally:
            process.close()
        if not finding.passed and (words := process.take_stderr().strip().splitlines()):
            finding = finding._replace(detail=f"{finding.detail}; stderr ends: {words[-1][:200]}")
        yield finding


def require(condition: object, fault: str) -> None:
    if not condition:
        raise PeerError(fault)


def require_exit(process: PlayerProcess, cause: str) -> str:
    require(process.exits_within(EXIT_SECONDS), f"still runs {EXIT_SECONDS:g} s after {cause}")
    return f"exits after {cause}"
