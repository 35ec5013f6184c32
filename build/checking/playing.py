"""One game between a bundle and a quick engine of ours, or copies of itself."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

from entrant.arena.checks import fallback_fault
from entrant.arena.fallbacks import warns_of_fallback, warns_of_fault
from entrant.arena.players import Player, parse_spec
from entrant.arena.referee import Seat
from entrant.base.errors import InputError, quote
from entrant.build.checking.launch import MeteredProcess
from entrant.build.checking.mistakes import advice_on, cause_in, note_in
from entrant.build.games import BUNDLE, Bundling, TrialGame
from entrant.build.targets import Launch
from entrant.protocol.channel import PeerError
from entrant.protocol.games import SERVER

NAME = "the bot"
_RESULTS = {0.0: "lost", 0.5: "drew", 1.0: "won"}


class Played(NamedTuple):
    fault: str | None
    summary: str
    move_seconds: list[float]
    process: MeteredProcess | None
    late: bool = False  # our engine had to move for it
    late_stack: str = ""  # where the bot was, the first time


class _MeteredSeat(Seat[Any]):
    def __init__(self, trial: TrialGame, launch: Launch, *, binary: bool) -> None:
        super().__init__(Player(NAME, [], ours=False, binary=binary, proven=True), trial.referee)
        self.process: MeteredProcess | None = None
        self._launch = launch

    def _start(self) -> MeteredProcess:
        self.process = MeteredProcess(self._launch, binary=self.player.binary)
        return self.process


def play_trial(game: str, trial: TrialGame, launch: Launch) -> Played:
    """Start the bundle, play the game, and say what went wrong, if anything."""
    bundling, binary, seconds, summary = BUNDLE.of(game), is_binary(game), [], ""
    copies = trial.referee.seats if bundling.self_play else 1
    own = [_MeteredSeat(trial, launch, binary=binary) for _ in range(copies)]
    seat, seats = own[0], [*own, *(_rival(game, trial) for _ in range(copies, trial.referee.seats))]
    try:
        for copy in own[1:]:  # first, so that their start does not count as that of the bundle
            copy.client()
        outcome = trial.referee.play(1, trial.setup, seats)
        failed = [at for at in range(copies) if at in outcome.forfeits]
        seat, seconds = own[min(failed, default=0)], outcome.move_seconds[0]
        fault = outcome.reason if failed or outcome.void else None
        result = "played itself" if bundling.self_play else _RESULTS[outcome.points[0]]
        moves = "1 move" if len(seconds) == 1 else f"{len(seconds)} moves"
        summary = f"{result} in {moves} ({outcome.reason})"
    except (InputError, PeerError) as error:
        fault = str(error)
    finally:
        for each in seats:
            each.close()
    stderr, failures = seat.take_stderr(), seat.take_fallbacks()
    warnings = "" if seat.reports else stderr  # a bundle of an earlier release sends no reports
    if not fault and warns_of_fault(warnings):
        fault = f"{NAME} failed, and the engine moved for it"
    if errors := [failure for failure in failures if not failure.late]:
        line, _, trace = fallback_fault(errors).partition("\n")
        fault = "; ".join(filter(None, [fault, line, advice_on(trace)])) + f"\n{trace}".rstrip()
    else:
        if not fault and seat.process:
            fault = _hidden_fault(bundling, seat.process, stderr)
        fault = fault and "; ".join(filter(None, [fault, cause_in(stderr)]))
    late = [failure for failure in failures if failure.late]
    overran = bool(late) or warns_of_fallback(warnings)
    return Played(fault, summary, seconds, seat.process, overran, late[0].traceback if late else "")


def is_binary(game: str) -> bool:
    """Tell whether the game's players exchange bytes, and not lines."""
    return SERVER.exists(game) and bool(SERVER.of(game).pipe_flags)


def _rival(game: str, trial: TrialGame) -> Seat[Any]:
    engine = parse_spec(game, "random")
    command = [word for word in engine.command if not word.startswith("--bot=")]
    return Seat(replace(engine, command=[*command, *BUNDLE.of(game).opponent]), trial.referee)


def _hidden_fault(bundling: Bundling, process: MeteredProcess, stderr: str) -> str | None:
    """Describe a fault that did not stop the game here, but would spoil it in the contest."""
    if note_in(stderr):
        return f"{NAME} never gave an order"
    if bundling.most_stderr and process.stderr_total > bundling.most_stderr:
        return (
            f"{NAME} wrote {process.stderr_total} bytes to stderr, which the contest does not "
            f"read: after {bundling.most_stderr} it would block and time out; log to a file"
        )
    for line in process.lines if bundling.chatter else ():
        if not re.fullmatch(bundling.chatter or "", line):
            return (
                f"{NAME} wrote {quote(line.strip())} to stdout, which a manager takes for an error"
            )
    return None
