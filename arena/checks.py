"""Runs a game's conformance checks, each on a fresh process of the engine."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from entrant.arena.fallbacks import account_of, warns_of_fault
from entrant.arena.launch import start_process
from entrant.arena.players import Player
from entrant.arena.process import PlayerProcess
from entrant.base.errors import InputError
from entrant.base.registry import Part
from entrant.protocol.channel import PeerError
from entrant.protocol.host.fallbacks import STOPPED, Fallback

REPLY_SECONDS = 5.0  # for a command that needs no thought
LATE_SECONDS = 0.1  # what a timed reply is allowed beyond its time
EXIT_SECONDS = 2.0

# Given a process and its limit for starting. Says what it saw, or raises PeerError.
Check = Callable[[PlayerProcess, float], str]


CHECKS: Part[dict[str, Check]] = Part("checks", dict, "entrant.arena.{}.checks", "checks")


class Finding(NamedTuple):
    check: str
    passed: bool | None  # None if it could not be made
    detail: str  # one line, and after it any traceback


class _FallbackError(Exception):
    """The bot failed, and its engine stood in for it."""


def checks_of(game: str) -> Mapping[str, Check]:
    return CHECKS.of(game)


def run_checks(checks: Mapping[str, Check], player: Player, start: float) -> Iterator[Finding]:
    return run_checks_on(checks, lambda: start_process(player), start)


def run_checks_on(
    checks: Mapping[str, Check], launch: Callable[[], PlayerProcess], start: float
) -> Iterator[Finding]:
    for name, check in checks.items():
        process, failures = launch(), list[Fallback]()
        try:
            finding = Finding(name, True, check(process, start))
        except (PeerError, InputError) as error:
            finding = Finding(name, False, str(error))
        except _FallbackError as error:
            failures += error.args
        finally:
            process.close()
        # A check that stops a search asks for a legal move, which the engine may give.
        failures += [each for each in process.take_fallbacks() if each.cause != STOPPED]
        if failures:  # any other finding would describe the fallback's moves, and not the bot's
            yield Finding(name, False, fallback_fault(failures))
            continue
        stderr = process.take_stderr()
        if finding.passed and not process.fallbacks.greeted and warns_of_fault(stderr):
            finding = Finding(name, False, "the bot failed, and the engine stood in for it")
        if not finding.passed and (words := stderr.strip().splitlines()):
            finding = finding._replace(detail=f"{finding.detail}; stderr ends: {words[-1][:200]}")
        yield finding


def fallback_fault(failures: Sequence[Fallback]) -> str:
    """Describe a bot's failures by the first, with its traceback on further lines."""
    first, times = failures[0], f" {len(failures)} times" * (len(failures) > 1)
    fault = f"the bot failed{times}, and the engine stood in for it: it {account_of(first)}"
    return f"{fault}\n{first.traceback}".rstrip()


def excuse_lateness(process: PlayerProcess) -> None:
    """Pass over the overruns so far: the bot was warming up, or was given no time."""
    if failures := [each for each in process.take_fallbacks() if not each.late]:
        raise _FallbackError(*failures)


def require(condition: object, fault: str) -> None:
    if not condition:
        raise PeerError(fault)


def require_exit(process: PlayerProcess, cause: str) -> str:
    require(process.exits_within(EXIT_SECONDS), f"still runs {EXIT_SECONDS:g} s after {cause}")
    return f"exits after {cause}"


def exit_at_end_of_input(begin: Callable[[PlayerProcess, float], object]) -> Check:
    """Make the check that an engine exits when its input ends, once ``begin`` has talked to it."""

    def check(process: PlayerProcess, start: float) -> str:
        begin(process, start)
        process.end_input()
        return require_exit(process, "the end of input")

    return check
