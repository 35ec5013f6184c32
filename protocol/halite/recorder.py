"""Writes a game down as the official engine does in its replays."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from entrant.base.version import VERSION
from entrant.engines.halite.maps import tie_breakers
from entrant.engines.halite.pieces import Event, Player
from entrant.engines.halite.state import State

ENGINE_VERSION = f"1.2.2.entrant-{VERSION}"  # viewers go by its start
REPLAY_FILE_VERSION = 3

Json = dict[str, Any]

COUNTERS = (
    "all_collisions",
    "carried_at_end",
    "dropoff_collisions",
    "interaction_opportunities",
    "last_turn_ship_spawn",
    "max_entity_distance",
    "number_dropoffs",
    "self_collisions",
    "ships_peak",
    "ships_spawned",
    "total_dropped",
    "total_production",
)


def _place(x: int, y: int) -> Json:
    return {"x": x, "y": y}


class Recorder:
    """Plays the turns on ``state``, and keeps a frame of each."""

    def __init__(self, state: State, map_players: int = 0) -> None:
        self.state = state
        self.map_players = max(map_players, len(state.players()))
        self.total_halite = state.halite_left
        self._first = state.copy()
        self._tallies: list[Counter[str]] = [Counter() for _ in state.players()]
        self._deposits: list[list[Any]] = [[] for _ in self._tallies]
        self.frames = [self._frame({})]
        self._tally_fleets()

    def fail_start(self, player: int) -> None:
        self._first.eject(player)
        self.state.eject(player)

    def step(self, orders: Sequence[str | None], spawn_order: Sequence[int] | None = None) -> Json:
        state, entities = self.state, self._entities()
        state.step(orders, spawn_order)
        frame = self._frame(entities)
        frame["cells"] = [{"production": left, "x": x, "y": y} for x, y, left in state.touched()]
        playing = [number for number, each in enumerate(state.players()) if not each.ejected]
        moves = frame["moves"] = {str(number): [] for number in playing}
        wrecks: defaultdict[tuple[int, int], list[Event]] = defaultdict(list)
        for event in state.events():
            kind, player, ship, x, y, _ = event
            if len(kind) == 1:
                moves[str(player)].append(_move(kind, ship))
            elif kind == "wrecked":
                wrecks[x, y].append(event)
            elif kind in ("built", "spawned"):
                frame["events"].append(self._happening(event))
        frame["events"] += [self._shipwreck(sunk) for sunk in wrecks.values()]
        self.frames.append(frame)
        self._tally_fleets()
        return frame

    def finish(self) -> Json:
        """Add the frame of the last ships. Call it once."""
        self.frames.append(self._frame(self._entities()))
        self._tally_fleets(at_end=True)
        return self.frames[-1]

    def replay(self, names: Sequence[str], milliseconds: int) -> Json:
        first = self._first
        width, height = first.size
        grid = [[{"energy": amount} for amount in row] for row in first.halite()]
        return {
            "ENGINE_VERSION": ENGINE_VERSION,
            "GAME_CONSTANTS": first.constants,
            "REPLAY_FILE_VERSION": REPLAY_FILE_VERSION,
            "full_frames": self.frames,
            "game_statistics": {"execution_time": milliseconds, **self.statistics()},
            "map_generator_seed": first.seed,
            "number_of_players": self.map_players,
            "players": [
                {
                    "energy": player.bank,
                    "entities": [],
                    "factory_location": _place(*player.shipyard),
                    "name": name,
                    "player_id": number,
                }
                for number, (player, name) in enumerate(zip(first.players(), names, strict=True))
            ],
            "production_map": {"grid": grid, "height": height, "width": width},
        }

    def statistics(self) -> Json:
        players, ranks = self.state.players(), self.state.ranks()
        lots = tie_breakers(self.state.seed, len(players))
        return {
            "map_total_halite": self.total_halite,
            "number_turns": self.state.turn,
            "player_statistics": [
                {**self._summary(number, player), "random_id": lots[number], "rank": ranks[number]}
                for number, player in enumerate(players)
            ],
        }

    def _summary(self, number: int, player: Player) -> Json:
        tally = self._tallies[number]
        return {
            **{key: tally[key] for key in COUNTERS},
            "average_entity_distance": tally["distance"] // max(tally["ship_turns"], 1),
            "final_production": player.score,
            "halite_per_dropoff": self._deposits[number],
            "last_turn_alive": player.last_turn_alive,
            "mining_efficiency": tally["total_production"] / player.mined if player.mined else 0.0,
            "player_id": number,
            "total_bonus": player.bonus,
            "total_mined": player.mined,
        }

    def _frame(self, entities: Json) -> Json:
        players = {str(number): player for number, player in enumerate(self.state.players())}
        return {
            "cells": [],
            "deposited": {number: player.deposited for number, player in players.items()},
            "energy": {number: player.bank for number, player in players.items()},
            "entities": entities,
            "events": [],
            "moves": {},
        }

    def _entities(self) -> Json:
        return {
            str(number): {
                str(ship): {"energy": cargo, "is_inspired": inspired, "x": x, "y": y}
                for ship, _, x, y, cargo, inspired in self.state.ships(number)
            }
            for number in range(len(self._tallies))
        }

    def _happening(self, event: Event) -> Json:
        place = _place(event.x, event.y)
        fields = {"id": event.ship, "location": place, "owner_id": event.player}
        if event.kind == "built":
            return {**fields, "type": "construct"}
        self._tallies[event.player]["ships_spawned"] += 1
        self._tallies[event.player]["last_turn_ship_spawn"] = self.state.turn - 1
        return {"energy": 0, **fields, "type": "spawn"}

    def _shipwreck(self, sunk: list[Event]) -> Json:
        point, owners = (sunk[0].x, sunk[0].y), Counter(event.player for event in sunk)
        for event in sunk:
            tally, ports = self._tallies[event.player], self.state.dropoffs(event.player)
            tally["all_collisions"] += 1
            tally["self_collisions"] += owners[event.player] > 1
            shipyard = self.state.players()[event.player].shipyard
            if point in (shipyard, *((port.x, port.y) for port in ports)):
                tally["dropoff_collisions"] += 1
            else:
                tally["total_dropped"] += event.amount
        ships = [event.ship for event in sunk]
        return {"location": _place(*point), "ships": ships, "type": "shipwreck"}

    def _tally_fleets(self, *, at_end: bool = False) -> None:
        """Update each player's statistics as the official engine does.

        That is while the player is in the game, and once more at the end.
        """
        state = self.state
        for number, player in enumerate(state.players()):
            if player.ejected or player.last_turn_alive < state.turn - (not at_end):
                continue
            tally, ships, ports = self._tallies[number], state.ships(number), state.dropoffs(number)
            steps = [state.distance((ship.x, ship.y), player.shipyard) for ship in ships]
            if ships or player.bank >= state.constants["NEW_ENTITY_ENERGY_COST"]:
                tally["carried_at_end"] = sum(ship.cargo for ship in ships)
            tally["number_dropoffs"], tally["total_production"] = len(ports), player.deposited
            tally["ships_peak"] = max(tally["ships_peak"], len(ships))
            tally["max_entity_distance"] = max([tally["max_entity_distance"], *steps])
            tally["distance"] += sum(steps)
            tally["ship_turns"] += len(ships)
            tally["interaction_opportunities"] += state.contacts(number)
            at_shipyard = player.deposited - sum(port.deposited for port in ports)
            self._deposits[number] = [[_place(*player.shipyard), at_shipyard]]
            self._deposits[number] += [[_place(p.x, p.y), p.deposited] for p in ports]


def _move(kind: str, ship: int) -> Json:
    if kind == "g":
        return {"type": "g"}
    return (
        {"id": ship, "type": "c"} if kind == "c" else {"direction": kind, "id": ship, "type": "m"}
    )
