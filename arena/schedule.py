"""Who plays whom, from which seats, on which setups."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement, islice
from typing import NamedTuple

from entrant.arena.seating import Lineup as Lineup

SCHEDULES = ("round-robin", "gauntlet", "knockout", "ladder")
ROUND_ROBIN, GAUNTLET, KNOCKOUT, LADDER = SCHEDULES

Setups = Callable[[], Iterator[str]]  # endless, and the same at each call


class Fixture(NamedTuple):
    number: int  # from 1
    group: int  # the first number of the games that rotate the same players round one setup
    setup: str
    players: Lineup


class Stage(NamedTuple):
    """A run as it was begun, or as it was after being extended."""

    players: int
    games: int  # with those of the stages before
    schedule: str


def fair_pairings(schedule: str, players: int, seats: int) -> list[Lineup]:
    """List who meets whom. With too few players for the seats, one meets copies of another.

    In a round robin they take turns at that; in a gauntlet it is always the first.
    """
    if players >= seats:
        return lineups(schedule, players, seats)
    alone = range(1 if schedule == GAUNTLET else players)
    return [(a, *[(a + step) % players] * (seats - 1)) for step in range(1, players) for a in alone]


def lineups(schedule: str, players: int, seats: int) -> list[Lineup]:
    """List the first release's pairings, where the first of too few meets copies of the others."""
    if players < seats:
        return [(0, *rest) for rest in combinations_with_replacement(range(1, players), seats - 1)]
    if schedule == GAUNTLET:
        return [(0, *rest) for rest in combinations(range(1, players), seats - 1)]
    return list(combinations(range(players), seats))


def fixtures(
    pairings: Sequence[Lineup], setups: Iterable[str], games: int, first: int = 1
) -> Iterator[Fixture]:
    """Yield the games to play. Every pairing plays the same setups, each from every seat."""
    rotations = (
        (setup, pairing[shift:] + pairing[:shift], shift)
        for setup in setups
        for pairing in pairings
        for shift in range(len(pairing))
    )
    for number, (setup, lineup, shift) in enumerate(islice(rotations, games), first):
        yield Fixture(number, number - shift, setup, lineup)


def knockout(players: int, beats: Callable[[int, int], bool]) -> Iterator[list[Lineup]]:
    """Yield each round's ties, and last the champion alone. ``beats`` is asked after each round.

    The order of the players is their seeding: the first get any byes, meet the last, and go through
    if a tie is level.
    """
    field = list(range(players))
    while len(field) > 1:
        byes = (1 << (len(field) - 1).bit_length()) - len(field)
        rest = field[byes:]
        ties: list[Lineup] = [(rest[i], rest[-1 - i]) for i in range(len(rest) // 2)]
        yield ties
        field = sorted(field[:byes] + [b if beats(b, a) else a for a, b in ties])
    yield [(field[0],)]
