"""Plays a game by running the user's referee command, and reads its result."""

import os
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from entrant.arena.custom.starters import text_for
from entrant.arena.launch import start_process
from entrant.arena.players import Player, join_command
from entrant.arena.process import PlayerProcess
from entrant.arena.referee import Outcome, Seat
from entrant.base.errors import InputError
from entrant.base.files import read_stored
from entrant.base.limits import MAX_LINE_BYTES
from entrant.engines.core.clock import now
from entrant.protocol.channel import Channel, PeerError
from entrant.protocol.custom.command import LOG, SEED, TIME, filled, placeholders
from entrant.protocol.custom.verdict import Verdict, read_verdict

_KEPT_CHARS = 4 * MAX_LINE_BYTES  # of the end of its output
_LINES_SHOWN, _CHARS_SHOWN = 5, 300
_RECORDED_CHARS = 1 << 16


@dataclass
class CommandReferee:
    """Referees by running a user's command.

    ``program`` describes that command as a Player, so that its files go to a cluster's workers as a
    player's do.
    """

    program: Player
    seats: int
    seconds: float  # for a whole game
    move_seconds: float | None

    def connect(self, channel: Channel, player: Player) -> Channel:
        return channel

    def play(self, number: int, setup: str, seats: Sequence[Seat[Channel]]) -> Outcome:
        players, template = [seat.player for seat in seats], self.program.command
        with TemporaryDirectory(prefix="entrant-game-") as scratch:
            texts = [
                text_for(player, self.program.folder, Path(scratch, f"seat-{seat}"))
                for seat, player in enumerate(players, 1)
            ]
            log = Path(scratch, "replay")
            values = {SEED: setup, TIME: f"{self.move_seconds or 0:g}", LOG: str(log)}
            command = filled(template, texts, values)
            with closing(start_process(self.program, command)) as process:
                lines, fault = self._output(process)
            replay = {".replay": read_stored(log)} if log.is_file() else {}
        stderr, output = process.take_stderr(), "\n".join(lines)[-_RECORDED_CHARS:]
        try:
            if fault:
                raise InputError(fault)
            verdict = read_verdict(lines, self.seats, plain_scores="-p1" in template)
        except InputError as error:
            outcome = Outcome.voided(
                self.seats, f"the referee {error}", last_lines(stderr or output)
            )
        else:
            # The moves are unknown, so a game can only be a duplicate of the same game in another
            # run.
            chance = "" if SEED in placeholders(template) else os.urandom(8).hex()
            outcome = outcome_of(verdict, players, f"{number} {verdict} {chance}", stderr)
        outcome.records = {**record(command, output, stderr), **replay}
        return outcome

    def _output(self, process: PlayerProcess) -> tuple[Sequence[str], str | None]:
        """Return the last lines, and what went wrong if it did not exit in time and with 0."""
        lines: deque[str] = deque()
        kept, until, fault = 0, now() + self.seconds, None
        process.end_input()
        try:
            while now() < until and (received := process.receive(until)):
                lines.append(received[0])
                kept += len(received[0]) + 1
                while kept > _KEPT_CHARS:
                    kept -= len(lines.popleft()) + 1
        except PeerError as error:  # its output has ended, or has too long a line
            if not process.output_ended:
                fault = str(error)
            elif process.exits_within(until - now()):
                return lines, process.how_it_ended() if process.exit_status else None
        process.close(at_once=True)
        return lines, fault or timed_out(self.seconds)


def timed_out(seconds: float) -> str:
    return f"did not finish within the --referee-timeout of {seconds:g} s"


def last_lines(text: str) -> list[str]:
    return [line[:_CHARS_SHOWN] for line in text.strip().expandtabs(4).splitlines()[-_LINES_SHOWN:]]


def outcome_of(verdict: Verdict, players: Sequence[Player], transcript: str, said: str) -> Outcome:
    points = verdict.points()
    forfeits = {seat for seat, error in enumerate(verdict.errors) if error}
    reason = "tied" if points.count(max(points)) > 1 else "decided"
    if forfeits:
        names = ", ".join(players[seat].name for seat in sorted(forfeits))
        reason = f"forfeit: the referee reports an error of {names}"
    elif verdict.scores:
        reason += f": scores {', '.join(f'{score:.15g}' for score in verdict.scores)}"
    return Outcome(
        points,
        reason,
        {},
        [[] for _ in players],
        transcript,
        forfeits,
        scores=verdict.scores,
        traits=dict(verdict.traits),
        figures=dict(verdict.figures),
        referee_said=last_lines(said),
    )


def record(command: Sequence[str], output: str, stderr: str) -> Mapping[str, bytes]:
    """Write what a run keeps of a game: the command, and the end of all that it printed."""
    text = f"$ {join_command(command)}\n{output}\n" + f"--- stderr\n{stderr}\n" * bool(stderr)
    return {".log": text.encode(errors="replace")}
