"""Plays ``.hlt`` replays again under our rules."""

from collections.abc import Iterator
from functools import partial

from entrant.arena.differences import compare
from entrant.arena.games import Replay
from entrant.arena.halite.feed import departures
from entrant.arena.views.halite_board import draw_board
from entrant.base.errors import reading
from entrant.protocol.halite import hlt
from entrant.protocol.halite.recorder import Json, Recorder

# Older engines counted their statistics in other ways.
_SAME_STATISTICS = "1.2"
_OLD_STATISTICS = ("player_id", "final_production")


def replay_file(path: str) -> list[Replay]:
    replay = hlt.read_replay(path)
    with reading(path):
        recorder = Recorder(hlt.first_state(replay))
        difference = next(_differences(replay, recorder), None)
        state, names = recorder.state, [player["name"] for player in hlt.players_of(replay)]
        places = zip(names, state.ranks(), state.players(), strict=True)
        facts: dict[str, object] = {
            "game": "halite",
            "size": "{}x{}".format(*state.size),
            "seed": state.seed,
            "turns": state.turn - 1,
            "players": {
                str(number): {"name": name, "rank": rank, "score": player.score}
                | ({"ejected": True} if player.ejected else {})
                for number, (name, rank, player) in enumerate(places)
            },
        }
    return [Replay(facts, draw_board(state), difference, partial(departures, replay))]


def _differences(replay: Json, recorder: Recorder) -> Iterator[str]:
    state, frames = recorder.state, replay["full_frames"]
    seats, strict = len(state.players()), state.constants["STRICT_ERRORS"]
    statistics = replay.get("game_statistics", {})
    yield from compare("the start", _header(replay), _header(recorder.replay([""] * seats, 0)))
    yield from _compare_frames("the start", frames[0], recorder.frames[0])
    for turn, frame in enumerate(frames[1:-1], 1):
        if state.over:
            yield f"turn {turn}: the record goes on after the game has ended"
        if strict and turn == len(frames) - 2 and not frame["moves"]:
            return  # the official engine abandons a strict game in the middle of a turn
        with reading(f"turn {turn}"):
            orders = hlt.recorded_orders(frame, seats)
            ours = recorder.step(orders, hlt.recorded_spawn_order(frame, seats))
            for seat, fault in enumerate(state.faults):
                if fault and orders[seat] is not None:
                    yield f"turn {turn}: player {seat} {fault}, but the record plays on"
            # With nobody left to order anything, the official engine repeats its last cells.
            ignored = () if frame["moves"] else ("cells",)
            yield from _compare_frames(f"turn {turn}", frame, ours, ignored)
    if strict and not state.over:
        return
    if not state.over:
        yield f"turn {state.turn}: the record ends before the game does"
    yield from _compare_frames(f"turn {state.turn} (the end)", frames[-1], recorder.finish())
    ours, theirs = _keyed_statistics(recorder.statistics()), _keyed_statistics(statistics)
    same = str(replay.get("ENGINE_VERSION")).startswith(_SAME_STATISTICS)
    for seat, recorded in theirs.get("player_statistics", {}).items():
        found = ours["player_statistics"].get(seat, {})
        keys = [key for key in recorded if key in found and (same or key in _OLD_STATISTICS)]
        for key in keys:
            yield from compare(f"the end: player {seat}: {key}", recorded[key], found[key])
    yield from compare("the end: number_turns", theirs.get("number_turns", state.turn), state.turn)


def _header(replay: Json) -> Json:
    grid = replay["production_map"]
    total = sum(cell["energy"] for row in grid["grid"] for cell in row)
    return {
        "size": [grid["width"], grid["height"]],
        "map_total_halite": replay.get("game_statistics", {}).get("map_total_halite", total),
        "opening banks": [player["energy"] for player in hlt.players_of(replay)],
        "players": [player["player_id"] for player in hlt.players_of(replay)],
    }


def _keyed_statistics(statistics: Json) -> Json:
    players = {}
    for each in statistics.get("player_statistics", []):
        ports = {_point(place): amount for place, amount in each.get("halite_per_dropoff", [])}
        players[each["player_id"]] = {**each, "halite_per_dropoff": ports}
        players[each["player_id"]].pop("mining_efficiency", None)  # a ratio of two that are checked
    return {**statistics, "player_statistics": players}


def _point(place: Json) -> str:
    return f"({place['x']}, {place['y']})"


def _compare_frames(
    place: str, recorded: Json, ours: Json, ignored: tuple[str, ...] = ()
) -> Iterator[str]:
    """Cells and events come in no fixed order."""
    for key in ("entities", "events", "cells", "energy", "deposited"):
        if key not in ignored:
            arrange = {"events": _keyed_events, "cells": _keyed_cells}.get(key, dict)
            yield from compare(f"{place}: {key}", arrange(recorded[key]), arrange(ours[key]))


def _keyed_cells(cells: list[Json]) -> Json:
    return {_point(cell): cell["production"] for cell in cells}


def _keyed_events(events: list[Json]) -> Json:
    return {
        f"{event['type']} at {_point(event['location'])}": {
            key: sorted(value) if key == "ships" else value for key, value in event.items()
        }
        for event in events
    }
