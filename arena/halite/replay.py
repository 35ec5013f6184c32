"""Plays ``.hlt`` replays again under our rules."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from entrant.arena.differences import compare, explain_seats
from entrant.arena.games import RecordReader, Replay
from entrant.arena.halite.feed import HalitePlayback, departures
from entrant.arena.halite.replay_data import make_replay_data
from entrant.arena.views.halite_board import draw_board
from entrant.base.errors import InputError, quote, reading
from entrant.engines.halite.constants import PLAYER_COUNTS
from entrant.engines.halite.state import State
from entrant.protocol.halite import hlt
from entrant.protocol.halite.recorder import Json, Recorder

# Engines before 1.2 counted their other statistics in other ways.
_OLD_STATISTICS = ("player_id", "final_production")
_STATED = (("rank", "rank"), ("final_production", "score"))


def replay_file(path: str) -> list[Replay]:
    replay = hlt.read_replay(path)
    with reading(path):
        recorder = Recorder(hlt.first_state(replay))
        difference = explain_seats(next(_differences(replay, recorder), None))
        state = recorder.state
        endings = _recorded_endings(replay) if difference else _endings(state)
        for seat, stated in _by_player(replay.get("game_statistics", {})).items():
            if seat in endings:
                endings[seat] |= {ours: stated[key] for key, ours in _STATED if key in stated}
        facts: dict[str, object] = {
            "game": "halite",
            "size": "{}x{}".format(*state.size),
            "seed": state.seed,
            "turns": max(len(replay["full_frames"]) - 2, 0) if difference else state.turn - 1,
            "players": {
                str(seat): {"name": player["name"], **endings[seat]}
                for seat, player in enumerate(hlt.players_of(replay))
            },
        }
    feed, playback = partial(departures, replay), HalitePlayback(replay)
    ranks = [ending["rank"] for ending in endings.values()]
    replay_data = partial(make_replay_data, path, replay, ranks)
    return [
        Replay(facts, draw_board(state), difference, replay_data, feed, state, playback=playback)
    ]


def _endings(state: State) -> dict[int, Json]:
    return {
        seat: {"rank": rank, "score": player.score} | ({"ejected": True} if player.ejected else {})
        for seat, (rank, player) in enumerate(zip(state.ranks(), state.players(), strict=True))
    }


def _recorded_endings(replay: Json) -> dict[int, Json]:
    """Take what the last frames show. Only the statistics could give the ranks."""
    frames = replay["full_frames"]
    endings: dict[int, Json] = {}
    for seat in range(len(replay["players"])):
        ending = endings[seat] = {"rank": None, "score": None}
        with suppress(InputError), reading("the end"):  # it may be nonsense by then
            ending["score"] = int(frames[-1]["energy"][str(seat)])
            last = len(frames) - 2 - hlt.is_abandoned(replay, len(frames) - 2)
            if last > 0 and str(seat) not in frames[last]["moves"]:
                ending["ejected"] = True
    return endings


def _differences(replay: Json, recorder: Recorder) -> Iterator[str]:
    state, frames = recorder.state, replay["full_frames"]
    seats = len(state.players())
    for seat, player in enumerate(hlt.players_of(replay)):
        if player["energy"] == 0 and str(seat) not in frames[1]["moves"]:
            recorder.fail_start(seat)
    yield from compare("the start", _header(replay), _header(recorder.replay([""] * seats, 0)))
    yield from _compare_frames("the start", frames[0], recorder.frames[0])
    yield from compare("the start: moves", frames[0].get("moves") or {}, {})
    for turn, frame in enumerate(frames[1:-1], 1):
        if state.over:
            yield f"turn {turn}: the record goes on after the game has ended"
        with reading(f"turn {turn}"):
            if hlt.is_abandoned(replay, turn):
                ships = recorder.finish()["entities"]
                yield from compare(f"turn {turn}: entities", frame["entities"], ships)
                return
            yield from _turn_differences(f"turn {turn}", frame, recorder)
    halted = state.constants["STRICT_ERRORS"] and any(state.faults)  # as our referee does
    if not state.over and (halted or _ends_in_old_engine(state, hlt.engine_of(replay))):
        state.halt()
    if not state.over:
        yield f"turn {state.turn}: the record ends before the game does"
    yield from _compare_frames(f"turn {state.turn} (the end)", frames[-1], recorder.finish())
    yield from compare(f"turn {state.turn} (the end): moves", frames[-1].get("moves") or {}, {})
    yield from _statistics_differences(replay, recorder)


def _ends_in_old_engine(state: State, engine: tuple[int, ...]) -> bool:
    """Tell whether an older version of the official engine would end the game here.

    Those versions did not wait for the last cargoes, nor for a player who had just one ship's
    price.
    """
    players, price = state.players(), state.constants["NEW_ENTITY_ENERGY_COST"]
    playing = sum(bool(player.ships or player.bank > price) for player in players)
    bare = engine < (1, 1, 3) and not state.halite_left
    return bare or (engine < (1, 1) and playing < min(len(players), 2))


def _turn_differences(place: str, frame: Json, recorder: Recorder) -> Iterator[str]:
    seats = len(recorder.state.players())
    orders = hlt.recorded_orders(frame, seats)
    ours = recorder.step(orders, hlt.recorded_spawn_order(frame, seats))
    for seat, fault in enumerate(recorder.state.faults):
        if fault and orders[seat] is not None:
            yield f"{place}: player {seat} {fault}, but the record plays on"
    for player in frame["moves"].keys() - map(str, range(seats)):
        yield f"{place}: it has moves of {quote(player)}, which is no player"
    # With nobody left to order anything, the official engine repeats its last cells.
    yield from _compare_frames(place, frame, ours, () if frame["moves"] else ("cells",))


def _statistics_differences(replay: Json, recorder: Recorder) -> Iterator[str]:
    ours, theirs = recorder.statistics(), replay.get("game_statistics", {})
    engine, state, found = hlt.engine_of(replay), recorder.state, _by_player(ours)
    same, players, turns = engine >= (1, 2), state.players(), ours["number_turns"]
    fell = any(player.last_turn_alive < turns for player in players)
    price = state.constants["NEW_ENTITY_ENERGY_COST"]
    # In every engine, players who last to the end with different banks rank by those.
    clear = not fell and len({p.bank for p in players if p.ships or p.bank > price}) == len(players)
    for seat, recorded in _by_player(theirs).items():
        yield from compare("the end: player_id", seat, seat if seat in found else None)
        player = players[seat]
        broke = not player.ships and player.bank <= price
        if engine < (1, 1, 6) and broke and recorded.get("final_production") in (0, player.bank):
            # Whether it kept its bank depended on the order of a hash table.
            del found[seat]["final_production"]
        for key in recorded:
            if key in found[seat] and (same or key in _OLD_STATISTICS or (clear and key == "rank")):
                yield from compare(
                    f"the end: player {seat}: {key}", recorded[key], found[seat][key]
                )
    if "player_statistics" in theirs:
        yield from compare("the end: players", sorted(_by_player(theirs)), sorted(found))
    if not same and (turns <= state.constants["MAX_TURNS"] or fell):
        # Old engines counted one turn fewer in a game that ended early.
        turns -= theirs.get("number_turns") == turns - 1
    yield from compare("the end: number_turns", theirs.get("number_turns", turns), turns)


def _header(replay: Json) -> Json:
    grid = replay["production_map"]
    total = sum(cell["energy"] for row in grid["grid"] for cell in row)
    return {
        "size": [grid["width"], grid["height"]],
        "map_total_halite": replay.get("game_statistics", {}).get("map_total_halite", total),
        "number_of_players fits": replay["number_of_players"] in PLAYER_COUNTS,
        "opening banks": [player["energy"] for player in hlt.players_of(replay)],
        "players": [player["player_id"] for player in hlt.players_of(replay)],
    }


def _by_player(statistics: Json) -> dict[int, Json]:
    players = {}
    for each in statistics.get("player_statistics", []):
        fields = players[each["player_id"]] = dict(each)
        if "halite_per_dropoff" in each:
            ports = each["halite_per_dropoff"]
            fields["halite_per_dropoff"] = {_point(place): amount for place, amount in ports}
        if "mining_efficiency" in each:  # some builds write only 15 digits
            fields["mining_efficiency"] = round(each["mining_efficiency"], 9)
    return players


def _point(place: Json) -> str:
    return f"({place['x']}, {place['y']})"


def _compare_frames(
    place: str, recorded: Json, ours: Json, ignored: tuple[str, ...] = ()
) -> Iterator[str]:
    """Yield the differences between two frames, whatever the order of their cells and events."""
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


REPLAY = RecordReader(replay_file, (".hlt",), (".hlt",), room=hlt.room)
