"""Watches for void games: those that the referee failed to judge, through no player's fault."""

from entrant.arena.entries import Entry
from entrant.arena.referee import Outcome
from entrant.base.errors import RunError

MAX_FIRST_VOIDS = 10  # games, if the referee has yet to judge one
MAX_SPOILT_GROUPS = 25  # in a row, each with a void game


class RefereeError(RunError):
    """The referee fails so often that the run would measure nothing."""


def referee_error(extent: str, last: Outcome) -> RefereeError:
    """Make the error for a failed referee. ``extent`` says in which games it failed."""
    error = RefereeError(f"the referee failed in {extent}; in the last, {last.reason}")
    error.add_note("\n".join(f"referee: {line}" for line in last.referee_said))
    return error


class VoidWatch:
    """Stops a run whose referee is broken, and keeps the failed games out of its journal.

    So those games are played when the referee has been mended and the run goes on.
    """

    def __init__(self, judged: bool) -> None:
        self._judged = judged  # whether any game of the run has had a result
        self.held: list[tuple[Entry, Outcome]] = []  # the void games since the last that had one
        self._groups: dict[int, list[bool]] = {}
        self._spoilt = 0
        self._last: Outcome | None = None

    def add(self, entry: Entry, outcome: Outcome) -> list[tuple[Entry, Outcome]]:
        """Take a finished game, and return those that are now to be saved."""
        voids = self._groups.setdefault(entry.group, [])
        voids.append(entry.void)
        if len(voids) == len(entry.players):
            self._spoilt = self._spoilt + 1 if any(self._groups.pop(entry.group)) else 0
        self.held.append((entry, outcome))
        if entry.void:
            self._last = outcome
            return []
        due, self.held, self._judged = self.held, [], True
        return due

    def check(self, *, ended: bool = False) -> None:
        """Raise RefereeError if the run should stop, or has ``ended`` with no result at all."""
        if self._last is None:
            return
        if not self._judged and (ended or len(self.held) >= MAX_FIRST_VOIDS):
            raise referee_error("every game", self._last)
        if self._spoilt >= MAX_SPOILT_GROUPS:
            raise referee_error(f"each of the last {self._spoilt} groups of games", self._last)
