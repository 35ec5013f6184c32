"""A Halite game for the replay page, as its record tells it."""

from pathlib import Path

from entrant.arena.halite.highlights import (
    events_of,
    stated_statistics,
    statistics_table,
    tie_breaks,
)
from entrant.arena.views.pages.replay_data import (
    FORFEIT,
    Event,
    Notice,
    ReplayData,
    Side,
    as_far_as_readable,
    called,
    clock_charts,
    score_chart,
    seconds_by_frame,
    verdict,
)
from entrant.base.errors import reading
from entrant.protocol.halite import hlt
from entrant.protocol.halite.recorder import Json
from entrant.protocol.notes import notes_in

_UNKNOWN_FAULT = "crashed, or gave a late or illegal answer; the replay does not say which"


def make_replay_data(path: str, replay: Json, ranks: list[int | None]) -> ReplayData:
    first, recorded = hlt.first_state(replay), replay["full_frames"]
    seats = range(len(first.players()))
    names = [str(player["name"]) for player in hlt.players_of(replay)]
    sides = [Side(names[s], f"Player {s}", ranks[s] == 1) for s in seats]
    ports = {player.shipyard: seat for seat, player in enumerate(first.players())}
    frames: list[Json] = []
    notices: list[Notice] = []
    events: list[Event] = []
    with as_far_as_readable(notices):
        for turn in range(len(recorded) - 1):
            with reading(f"turn {turn}"):
                frame = _frame(recorded[turn], recorded[turn + 1], seats)
                events += list(events_of(turn, recorded[turn], sides, ports))
            frames.append(frame)
    banks, statistics = (
        [frame.pop("banks") for frame in frames],
        stated_statistics(replay, len(seats)),
    )
    notes = notes_in(replay)
    forfeits = {**_ejections(replay, sides, len(frames)), **notes.forfeits}
    notices += [Notice(FORFEIT, cause) for cause in forfeits.values()]
    charts = [
        score_chart("Halite in the bank", banks, "halite"),
        score_chart("Ships", [[len(s) // 5 for s in frame["ships"]] for frame in frames], "ships"),
        *clock_charts(seconds_by_frame(notes.seconds, len(seats), len(frames)), "turn"),
    ]
    scene = {
        "size": first.size,
        "halite": [amount for row in first.halite() for amount in row],
        "capacity": first.constants["MAX_ENERGY"],
        "shipyards": [player.shipyard for player in first.players()],
        "frames": frames,
    }
    result, logs = verdict(sides, "No winner"), _error_logs(Path(path), seats)
    return ReplayData(
        "halite",
        "turn",
        range(len(frames)),
        sides,
        result,
        scene,
        charts,
        notices,
        logs=logs,
        events=events,
        places=[rank if isinstance(rank, int) else None for rank in ranks],
        explanation=tie_breaks(sides, ranks, statistics, banks),
        statistics=statistics_table(statistics),
    )


def _frame(during: Json, after: Json, seats: range) -> Json:
    """Describe the game after a turn. The record gives a turn's ships as they were before it."""
    ships = [
        [
            int(number)
            for name, ship in after["entities"].get(str(seat), {}).items()
            for number in (name, ship["x"], ship["y"], ship["energy"], ship.get("is_inspired", 0))
        ]
        for seat in seats
    ]
    events = [(event, event["location"]) for event in during["events"]]
    return {
        "ships": ships,
        "banks": [int(during["energy"].get(str(seat), 0)) for seat in seats],
        "cells": [int(cell[key]) for cell in during["cells"] for key in ("x", "y", "production")],
        "wrecks": [[int(at["x"]), int(at["y"])] for e, at in events if e["type"] == "shipwreck"],
        "dropoffs": [
            [int(at["x"]), int(at["y"]), seats.index(e["owner_id"])]
            for e, at in events
            if e["type"] == "construct"
        ],
    }


def _ejections(replay: Json, sides: list[Side], frames: int) -> dict[int, str]:
    """Describe each ejection, by seat.

    The official engine's replays show only that a player's orders stop.
    """
    causes: dict[int, str] = {}
    for turn in range(1, frames):
        moves = replay["full_frames"][turn].get("moves")
        if isinstance(moves, dict) and not hlt.is_abandoned(replay, turn):
            for seat in (seat for seat in range(len(sides)) if str(seat) not in moves):
                why = "failed to start" if sides[seat].name == hlt.FAILED_NAME else _UNKNOWN_FAULT
                causes.setdefault(seat, f"forfeit at turn {turn}: {called(sides, seat)} {why}")
    return causes


def _error_logs(path: Path, seats: range) -> dict[int, Path]:
    """Name each seat's error log, in which the official engine says why it ejected a bot."""
    stamp = path.stem.removeprefix("replay-")
    return {seat: path.with_name(f"errorlog-{stamp}-{seat}.log") for seat in seats}
