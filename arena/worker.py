"""Plays games on a worker."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from threading import local
from typing import Any, NamedTuple

from entrant.arena.executors import Pool, Result, Task, paused
from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Referee, Seat
from entrant.arena.schedule import Fixture
from entrant.base.errors import InputError
from entrant.base.version import VERSION

MAX_KEPT_SEATS = 8
MAX_TRIES = 3


class GameBatch(NamedTuple):
    """Games to be played one after another on one machine."""

    referee: Referee[Any]
    players: dict[int, Player]
    fixtures: list[Fixture]
    keep: bool  # whether the processes stay for the next batch, which has the same players
    version: str = VERSION


class _KeptSeats(local):
    def __init__(self) -> None:
        self.seats: dict[tuple[int, int], Seat[Any]] = {}  # by player and copy; last used last


_kept = _KeptSeats()


def play_batch(batch: GameBatch) -> list[Outcome]:
    if batch.version != VERSION:
        raise InputError(f"a worker has entrant {VERSION}, but the run has {batch.version}")
    try:
        return [_play(batch, fixture) for fixture in batch.fixtures]
    finally:
        close_seats(MAX_KEPT_SEATS if batch.keep else 0)


def close_seats(kept: int = 0) -> None:
    while len(_kept.seats) > kept:
        _kept.seats.pop(next(iter(_kept.seats))).close()


def _play(batch: GameBatch, fixture: Fixture) -> Outcome:
    copies: Counter[int] = Counter()
    seated = []
    for player in fixture.players:
        copies[player] += 1
        key = player, copies[player]
        seat = _kept.seats.pop(key, None) or Seat(batch.players[player], batch.referee)
        _kept.seats[key] = seat
        seated.append(seat)
    for _ in range(MAX_TRIES):
        paused.clear()
        outcome = batch.referee.play(fixture.number, fixture.setup, seated)
        failures = [seat.take_fallbacks() for seat in seated]
        if not paused:
            break
    written = enumerate(seat.take_stderr() for seat in seated)
    outcome.stderr = {seat: text for seat, text in written if text}
    outcome.fallbacks = {seat: found for seat, found in enumerate(failures) if found}
    outcome.reporting = {number for number, seat in enumerate(seated) if seat.reports}
    return outcome


class _InlinePool(Pool):
    def as_finished(
        self, work: Callable[[Task], Result], tasks: Iterable[Task], *, ahead: int = 0
    ) -> Iterator[tuple[Task, Result]]:
        return ((task, work(task)) for task in tasks)


@contextmanager
def inline_pool() -> Iterator[Pool]:
    """Play on the calling thread, so that nothing need be pickled. Leaving closes the seats."""
    try:
        yield _InlinePool(Executor(), 1)
    finally:
        close_seats()
