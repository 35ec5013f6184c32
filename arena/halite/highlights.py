"""What a Halite replay page points out: collisions, new dropoffs, tie-breaks and statistics."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from entrant.arena.views.pages.replay_data import Event, Side, called
from entrant.protocol.halite.recorder import Json

Point = tuple[int, int]

_UNLISTED = ("player_id", "random_id")


def events_of(
    turn: int, during: Json, sides: Sequence[Side], ports: dict[Point, int]
) -> Iterator[Event]:
    """Describe a turn's events. ``ports`` has the owner of each, and gains the new dropoffs."""
    owners = {
        str(name): int(seat) for seat, fleet in during["entities"].items() for name in fleet
    } | {str(e["id"]): e["owner_id"] for e in during["events"] if e["type"] == "spawn"}
    for event in during["events"]:
        point = int(event["location"]["x"]), int(event["location"]["y"])
        if event["type"] == "construct":
            ports[point], ship = event["owner_id"], str(event["id"])
            text = f"Ship {ship} of {called(sides, ports[point])} becomes a dropoff at {point}."
            yield Event("dropoff", turn, text, point, [ship])
        elif event["type"] == "shipwreck":
            ships = [str(ship) for ship in event["ships"]]
            crews: dict[int | None, list[str]] = defaultdict(list)
            for ship in ships:
                crews[owners.get(ship)].append(ship)
            names = " and ".join(_ships(own, seat, sides) for seat, own in crews.items())
            text = f"{names[:1].upper()}{names[1:]} sink{'s' * (len(ships) == 1)} at {point}."
            yield Event(_kind(crews.keys() - {None}, ports.get(point)), turn, text, point, ships)


def _ships(ships: list[str], seat: int | None, sides: Sequence[Side]) -> str:
    owner = "" if seat is None else f" of {called(sides, seat)}"
    return f"ship{'s' * (len(ships) > 1)} {', '.join(ships)}{owner}"


def _kind(owners: Collection[int | None], port: int | None) -> str:
    """Classify a collision. Bots crash at their own dropoffs on purpose, to unload at the end."""
    if len(owners) > 1:
        return "collision"
    return "crash at home" if port is not None and port in owners else "self-collision"


def stated_statistics(replay: Json, seats: int) -> list[Json]:
    """Give each seat's part of the record's ``game_statistics``, which may be missing."""
    whole = replay.get("game_statistics")
    listed = whole.get("player_statistics") if isinstance(whole, dict) else None
    players = (
        [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    )
    return [next((p for p in players if p.get("player_id") == seat), {}) for seat in range(seats)]


def statistics_table(players: list[Json]) -> dict[str, list[str]]:
    """Spell each statistic for each seat, the result first."""
    keys = dict.fromkeys(key for player in players for key in player if key not in _UNLISTED)
    return {
        key.replace("_", " "): [_spell(player.get(key)) for player in players]
        for key in sorted(keys, key=lambda key: (key != "rank", key != "final_production", key))
    }


def _spell(value: object) -> str:
    if isinstance(value, list):  # of each port's place and its halite
        return "; ".join(_spell(v[-1] if isinstance(v, list) and v else v) for v in value)
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if isinstance(value, int) else "" if value is None else str(value)


def tie_breaks(
    sides: Sequence[Side], ranks: Sequence[int | None], players: list[Json], banks: list[list[int]]
) -> str:
    """Explain each rank that the final banks do not decide."""
    order = sorted((rank, seat) for seat, rank in enumerate(ranks) if isinstance(rank, int))
    reasons = []
    for (_, ahead), (_, behind) in pairwise(order if banks else []):
        if banks[-1][ahead] > banks[-1][behind]:
            continue
        own, other = (players[seat].get("last_turn_alive") for seat in (ahead, behind))
        if not (isinstance(own, int) and isinstance(other, int)):
            continue
        gaps = [turn for turn, row in enumerate(banks[: own + 1]) if row[ahead] != row[behind]]
        if own > other:
            reason = "it stayed in the game longer"
        elif gaps and banks[gaps[-1]][ahead] > banks[gaps[-1]][behind]:
            reason = f"it had more halite at turn {gaps[-1]}, the last on which they differed"
        elif not gaps:
            reason = "their banks never differed, so lots were drawn"
        else:
            continue
        reasons.append(f"{called(sides, ahead)} is ahead of {called(sides, behind)}: {reason}")
    return "; ".join(reasons)
