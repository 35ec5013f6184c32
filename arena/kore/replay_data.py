"""A Kore episode for the replay page, as its record tells it."""

from entrant.arena.kore.highlights import events_of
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
from entrant.base.errors import InputError, reading
from entrant.engines.kore.game import ACTIVE, ERROR, INVALID, TIMEOUT
from entrant.engines.kore.pieces import Fleet
from entrant.engines.kore.state import State
from entrant.protocol.kore import episode as episodes
from entrant.protocol.kore.episode import Json
from entrant.protocol.notes import notes_in

_FAULTS = {
    ERROR: "crashed, or gave an unreadable answer",
    TIMEOUT: "ran out of time",
    INVALID: "gave an invalid action",
}
_ROUTE_LAPS = 3  # of the board, for which a fleet is flown ahead


def make_replay_data(episode: Json) -> ReplayData:
    first, info = episodes.state_at(episode, 0), episode.get("info") or {}
    seats, given = range(len(first.banks())), info.get("TeamNames") or []
    names = [str(given[s]) if s < len(given) and given[s] else f"Player {s}" for s in seats]
    routes, notes = _Routes(), notes_in(info)
    frames, banks, ships, overages, yards = [], [], [], [], []
    sides, before = [Side(names[s], f"Player {s}") for s in seats], first
    events: list[Event] = []
    failures: dict[int, tuple[int, str]] = {}
    notices: list[Notice] = []
    with as_far_as_readable(notices):
        for step, entry in enumerate(episode["steps"]):
            with reading(f"step {step}"):
                state = episodes.state_at(episode, step)
                left = [entry[s]["observation"].get("remainingOverageTime") for s in seats]
                clocks = [None if each is None else round(each * 1000) / 1000 for each in left]
                for seat, status in episodes.failures_at(episode, step).items():
                    failures.setdefault(seats[seat], (max(step - 1, 0), status))
                if len(state.banks()) != len(seats):
                    raise InputError("the number of players changes")
                whole = [round(bank) for bank in state.banks()]
                frame = _frame(state, routes)
                if step:
                    actions = episodes.actions_at(episode, step)
                    events += list(events_of(step, before, actions, state, sides, [*failures]))
            frames.append(frame)
            before = state
            yards.append([len(state.shipyards(s)) for s in seats])
            banks.append(whole)
            ships.append([count for _, _, count in state.forces()])
            overages.append(clocks)
    places = _places(episode["steps"][len(frames) - 1])
    winners = [seat for seat, place in enumerate(places) if place == 1]
    sides = [side._replace(won=winners == [seat]) for seat, side in enumerate(sides)]
    forfeits = {
        seat: f"forfeit at step {step}: {called(sides, seat)} {_FAULTS[status]} ({status})"
        for seat, (step, status) in failures.items()
    }
    notices += [Notice(FORFEIT, cause) for cause in {**forfeits, **notes.forfeits}.values()]
    seconds = seconds_by_frame(notes.seconds, len(seats), len(frames))
    charts = [
        score_chart("Kore in the bank", banks, "kore"),
        score_chart("Ships", ships, "ships"),
        score_chart("Shipyards", yards, "shipyards"),
        *clock_charts(seconds, "step"),
    ]
    if not notes.seconds or overages[0] != overages[-1]:
        charts += clock_charts([], "step", list(zip(*overages, strict=True)))
    scene = {
        "size": first.size,
        "richest": first.configuration["maxRegenCellKore"],
        "routes": routes.flown,
        "frames": frames,
    }
    result = verdict(sides, "Draw" if winners else "No result")
    return ReplayData(
        "kore",
        "step",
        range(len(frames)),
        sides,
        result,
        scene,
        charts,
        notices,
        events=events,
        places=places,
    )


def _places(last: list[Json]) -> list[int | None]:
    """Rank the players by their rewards. One that failed has none, nor has an unfinished game."""
    if any(each.get("status") == ACTIVE for each in last):
        return []
    rewards = [each.get("reward") for each in last]
    scored = [reward for reward in rewards if isinstance(reward, int | float)]
    return [
        1 + sum(other > reward for other in scored) if isinstance(reward, int | float) else None
        for reward in rewards
    ]


def _frame(state: State, routes: "_Routes") -> Json:
    return {
        "kore": [round(amount) for amount in state.kore()],
        "yards": [[y.id, y.owner, y.cell, y.ships, y.spawn_limit] for y in state.shipyards()],
        "fleets": [
            [
                f.id,
                f.owner,
                f.cell,
                f.ships,
                round(f.cargo),
                f.heading,
                f.plan,
                *routes.of(state, f),
            ]
            for f in state.fleets()
        ],
    }


class _Routes:
    """Where each fleet's plan takes it, found by flying it alone under the rules."""

    def __init__(self) -> None:
        self.flown: list[Json] = []
        self._latest: dict[object, tuple[int, int]] = {}  # a route's number and first step

    def of(self, state: State, fleet: Fleet) -> tuple[int, int]:
        """Return the number of a fleet's route, and how far along that route the fleet is."""
        key = fleet.id, fleet.ships, state.forces()[fleet.owner][0]  # each can change its end
        if key in self._latest:
            number, start = self._latest[key]
            cells, along = self.flown[number]["cells"], state.turn - start
            if 0 <= along < min(len(cells), state.size) and cells[along] == fleet.cell:
                return number, along
        self._latest[key] = len(self.flown), state.turn
        self.flown.append(_fly(state, fleet))
        return len(self.flown) - 1, 0


def _fly(state: State, fleet: Fleet) -> Json:
    yards = {yard.id: [yard.cell, 0, 0] for yard in state.shipyards(fleet.owner)}
    fleets = {fleet.id: [fleet.cell, 0, fleet.ships, fleet.heading, fleet.plan]}
    seen = {"step": state.turn, "kore": [0] * state.size**2, "players": [[0, yards, fleets]]}
    alone, cells = State(seen, state.configuration), [fleet.cell]
    for _ in range(_ROUTE_LAPS * state.size):
        alone.step()
        if not (flying := alone.fleets()):
            ports = alone.shipyards()
            if len(ports) > len(yards):
                return {"cells": cells, "converts": True}
            cells += [yard.cell for yard in ports if yard.ships]
            break
        cells.append(flying[0].cell)
    return {"cells": cells, "converts": False}
