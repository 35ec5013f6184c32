"""What a reader must know before trusting a table's ratings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from entrant.base.errors import printable


def rating_notes(results: Mapping[str, Any]) -> list[str]:
    if "connected" not in results:
        return []
    players, sets, lines = results["players"], results["connected"], []
    if len(sets) > 1:
        lines.append(
            "no games connect these sets of players, so compare ratings only within one: "
            + "; ".join(map(_listed, sets))
        )
    if alone := [each["name"] for each in players if each["games"] and each["rating"] is None]:
        lines.append(f"no rating without a game against another player: {_listed(alone)}")
    if tiers := _swept_tiers(results["crosstable"]):
        tiers.sort(key=lambda tier: -max(players[player]["rating"] or 0 for player in tier))
        lines.append(
            "one side won every game between these sets of players, "
            "so the gaps may be wider than the intervals say: "
            + "; ".join(_listed(players[player]["name"] for player in tier) for tier in tiers)
        )
    return lines


def _swept_tiers(crosstable: Sequence[Sequence[Sequence[int]]]) -> list[list[int]]:
    """List the strongly connected components of "took points from" that have met another one."""
    everyone = range(len(crosstable))
    reach = [
        sum(1 << other for other, (ahead, level, _) in enumerate(row) if ahead or level) | 1 << own
        for own, row in enumerate(crosstable)
    ]
    for middle in everyone:  # Warshall's transitive closure, on sets of bits
        reach = [each | reach[middle] if each >> middle & 1 else each for each in reach]
    tiers: dict[int, list[int]] = {}
    for player in everyone:
        tiers.setdefault(reach[player], []).append(player)
    return [
        tier
        for tier in tiers.values()
        if any(any(crosstable[a][b]) and reach[a] != reach[b] for a in tier for b in everyone)
    ]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(map(printable, names))
