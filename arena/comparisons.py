"""Who finished ahead of whom, summed so that memory grows with the line-ups, not the games."""

from collections.abc import Iterable
from itertools import combinations
from operator import add

from entrant.arena.entries import Entry

# For each pair in a group: both players, the lower number first, and their meetings' worth in
# games.
Meetings = tuple[tuple[int, int, float], ...]
# For the groups that had the same meetings: their number, the sum of the first player's wins in
# each meeting, and the sum of the products of those wins, for each two meetings.
Comparisons = dict[Meetings, list[float]]


def add_group(comparisons: Comparisons, group: Iterable[Entry]) -> None:
    """Break each game's ranking into pairs, and count the games of one setup as one sample.

    A tie is half a win. The pairs of one game overlap, so each is worth 3 / (seats + 1) of a
    game: among equals, a player's sum then varies as it would over that many separate games.
    """
    pairs: dict[tuple[int, int], list[float]] = {}
    for entry in group:
        worth = 3 / (len(entry.players) + 1)
        seats = sorted(zip(entry.players, entry.points, strict=True))
        for (a, own), (b, other) in combinations(seats, 2):
            if a != b:
                pair = pairs.setdefault((a, b), [0.0, 0.0])
                pair[0] += worth
                pair[1] += worth / 2 if own == other else worth * (own > other)
    if pairs:
        meetings = tuple([(a, b, games) for (a, b), (games, _) in pairs.items()])
        wins = [won for _, won in pairs.values()]
        sums = [1.0, *wins, *[one * other for one in wins for other in wins]]
        known = comparisons.get(meetings)
        comparisons[meetings] = list(map(add, known, sums)) if known else sums


def islands(comparisons: Comparisons, players: int) -> list[list[int]]:
    """Return the sets of players that games connect. One who met nobody is a set alone."""
    homes = [{player} for player in range(players)]
    for meetings in comparisons:
        for a, b, _ in meetings:
            if homes[a] is not homes[b]:
                joined = homes[a] | homes[b]
                for player in joined:
                    homes[player] = joined
    return [sorted(home) for player, home in enumerate(homes) if player == min(home)]
