"""Plays games on a worker."""

from collections import Counter
from threading import local
from typing import Any, NamedTuple

from entrant.arena.executors import paused
from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Referee, Seat
from entrant.arena.schedule import Fixture
from entrant.base.errors import InputError
from entrant.base.version import VERSION

MOST_KEPT_SEATS = 8
MOST_TRIES = 3


class Sitting(NamedTuple):
    """Games to be played one after another on one machine."""

    referee: Referee[Any]
    players: dict[int, Player]
    fixtures: list[Fixture]
    keep: bool  # whether the processes stay for the next sitting, which has the same players
    version: str = VERSION


class _Table(local):
    def __init__(self) -> None:
        self.seats: dict[tuple[int, int], Seat[Any]] = {}  # by player and copy; last used last


_table = _Table()


def play_sitting(sitting: Sitting) -> list[Outcome]:
    if sitting.version != VERSION:
        raise InputError(f"a worker has entrant {VERSION}, but the run has {sitting.version}")
    try:
        return [_play(sitting, fixture) for fixture in sitting.fixtures]
    finally:
        close_seats(MOST_KEPT_SEATS if sitting.keep else 0)


def close_seats(kept: int = 0) -> None:
    while len(_table.seats) > kept:
        _table.seats.pop(next(iter(_table.seats))).close()


def _play(sitting: Sitting, fixture: Fixture) -> Outcome:
    copies: Counter[int] = Counter()
    seated = []
    for player in fixture.players:
        copies[player] += 1
        key = player, copies[player]
        seat = _table.seats.pop(key, None) or Seat(sitting.players[player], sitting.referee)
        _table.seats[key] = seat
        seated.append(seat)
    for _ in range(MOST_TRIES):
        paused.clear()
        outcome = sitting.referee.play(fixture.number, fixture.setup, seated)
        if not paused:
            break
    written = enumerate(seat.take_stderr() for seat in seated)
    outcome.stderr = {seat: text for seat, text in written if text}
    return outcome
