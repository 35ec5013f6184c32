"""Seats players so that none is favoured by its neighbours, or by its place in the list."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, cycle, permutations
from random import Random

Lineup = tuple[int, ...]  # players by seat

MAX_PERMUTED_SEATS = 5  # more have too many orders to play, so a sample of them stands in
_SAMPLED_ORDERS = 24
_CHOICES = 512  # how many pairings are weighed for each next place in a round


def rotations(lineup: Lineup) -> list[Lineup]:
    """List the games of a group, in which each player has each seat once."""
    return [lineup[shift:] + lineup[:shift] for shift in range(len(lineup))]


def orders(players: Lineup) -> list[Lineup]:
    """List the ways round a table. With their rotations, they are all the ways to be seated."""
    first, *rest = players
    if len(players) <= MAX_PERMUTED_SEATS:
        return list(dict.fromkeys((first, *order) for order in permutations(rest)))
    random = Random(0)
    drawn = (sorted(rest, key=lambda _: random.random()) for _ in range(_SAMPLED_ORDERS))
    return list(dict.fromkeys((first, *order) for order in drawn))


class Neighbours:
    """Counts how often each player has had each other so many seats further round the table."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[int, int, int, int]] = Counter()

    def add(self, lineup: Lineup) -> None:
        for (seat, player), (far, other) in permutations(enumerate(lineup), 2):
            self._counts[player, other, (far - seat) % len(lineup), len(lineup)] += 1

    def rarest(self, choices: Sequence[Lineup]) -> Lineup:
        """Pick the order that evens out who sits opposite whom, and then on which side."""
        return min(choices, key=self._familiarity)

    def _familiarity(self, lineup: Lineup) -> tuple[int, int]:
        seats, same, mirrored = len(lineup), 0, 0
        for (seat, player), (far, other) in combinations(enumerate(lineup), 2):
            same += self._counts[player, other, far - seat, seats]
            mirrored += self._counts[other, player, far - seat, seats]
        return same + mirrored, same


def balanced_lineups(pairings: Sequence[Lineup]) -> Iterator[Lineup]:
    """Yield rounds without end. Each has every pairing once, in an order that it has not had yet.

    The pairings and their orders are picked greedily, so that a run which stops short of a whole
    cycle is about as even as its length allows. Stored runs are resumed by this very sequence.
    """
    if len(set(pairings[0])) <= 2:  # there is only one order
        return cycle(pairings)
    return cycle(_one_cycle(pairings))


def _one_cycle(pairings: Sequence[Lineup]) -> Iterator[Lineup]:
    neighbours, unused = Neighbours(), []

    def take(choices: list[Lineup]) -> Lineup:
        choices.remove(lineup := neighbours.rarest(choices))
        neighbours.add(lineup)
        return lineup

    for pairing in _spread(pairings):
        unused.append(orders(pairing))
        yield take(unused[-1])
    while unused[0]:
        yield from map(take, unused)


def _spread(pairings: Sequence[Lineup]) -> Iterator[Lineup]:
    """Yield next the players who have played least, and then those who have met least."""
    random, games, meetings = Random(0), Counter[int](), Counter[tuple[int, int]]()
    waiting = sorted(pairings, key=lambda _: random.random())

    def met(index: int) -> int:
        return sum(meetings[pair] for pair in combinations(waiting[index], 2))

    while waiting:
        played = [sum(map(games.__getitem__, pairing)) for pairing in waiting[-_CHOICES:]]
        least = min(played)
        rested = (index for index, each in enumerate(played, -len(played)) if each == least)
        pairing = waiting.pop(min(rested, key=met))
        games.update(pairing)
        meetings.update(combinations(pairing, 2))
        yield pairing
