"""Plays a match or a round robin, several games at a time."""

from collections.abc import Generator, Sequence
from contextlib import suppress
from itertools import combinations, islice
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Any, NamedTuple

from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Referee, Seat


class Fixture(NamedTuple):
    number: int  # from 1
    group: int  # shared by the games that rotate the same players round one setup
    setup: str
    players: tuple[int, ...]  # by seat


def schedule(referee: Referee[Any], players: int, games: int, seed: int) -> list[Fixture]:
    """Every pairing plays the same setups, each from every seat."""
    pairings = list(combinations(range(players), referee.seats))
    setups = referee.setups(-(-games // (len(pairings) * referee.seats)), seed)
    groups = ((setup, pairing) for setup in setups for pairing in pairings)
    rotations = (
        (group, setup, pairing[shift:] + pairing[:shift])
        for group, (setup, pairing) in enumerate(groups)
        for shift in range(referee.seats)
    )
    return [Fixture(number, *game) for number, game in enumerate(islice(rotations, games), 1)]


def play_fixtures(
    referee: Referee[Any], players: Sequence[Player], fixtures: Sequence[Fixture], jobs: int
) -> Generator[tuple[Fixture, Outcome], None, None]:
    """Yield games as they finish. Closing the iterator ends every player's process."""
    waiting: SimpleQueue[Fixture] = SimpleQueue()
    finished: SimpleQueue[tuple[Fixture, Outcome] | BaseException] = SimpleQueue()
    stopping = Event()
    for fixture in fixtures:
        waiting.put(fixture)

    def work(seats: list[Seat[Any]]) -> None:
        try:
            with suppress(Empty):
                while not stopping.is_set():
                    fixture = waiting.get_nowait()
                    seated = [seats[player] for player in fixture.players]
                    outcome = referee.play(fixture.number, fixture.setup, seated)
                    written = enumerate(seat.take_stderr() for seat in seated)
                    outcome.stderr = {seat: text for seat, text in written if text}
                    finished.put((fixture, outcome))
        except BaseException as error:
            finished.put(error)
        finally:
            for seat in seats:
                seat.close()

    tables = [[Seat(p, referee) for p in players] for _ in range(min(jobs, len(fixtures)))]
    workers = [Thread(target=work, args=[seats], daemon=True) for seats in tables]
    try:
        for worker in workers:
            worker.start()
        for _ in fixtures:
            result = finished.get()
            if isinstance(result, BaseException):
                raise result
            yield result
    except BaseException:
        stopping.set()
        for seats in tables:
            for seat in seats:
                seat.kill()
        raise
    finally:
        for worker in workers:
            if worker.is_alive():
                worker.join()
