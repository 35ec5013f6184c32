"""Kaggle's episode JSON."""

import json
import re
import uuid
from collections.abc import Sequence
from itertools import islice
from typing import Any

from entrant.base.errors import InputError, quote, reading
from entrant.engines.kore.configuration import MAX_STEPS, PLAYER_COUNTS, complete
from entrant.engines.kore.game import FAILURES, Game
from entrant.engines.kore.state import State
from entrant.protocol.json_records import keys, require_at_most, warn_of_unknown_keys
from entrant.protocol.kaggle.episodes import episode_source, parse_episode
from entrant.protocol.notes import NOTES_KEY, NOTES_KEYS, GameNotes

NAME = "kore_fleets"
_HEADER = {
    "name": NAME,
    "title": "Kore Fleets",
    "description": "An episode refereed by entrant.",
    "version": "1.2.0",
    "schema_version": 1,
}
_SHARED = ("step", "kore", "players")  # only player 0's observation holds these
_STEP_START = re.compile(r"\[\s*\{")
_OTHER_ARRAYS = 100  # of objects, outside the steps
_STEPS = re.compile(rb'"episodeSteps\\?"\s*:\s*([0-9]{1,9})')
_SIZE = re.compile(rb'"size\\?"\s*:\s*([0-9]{1,9})')
_CELL_BYTES = 200  # on one step: its kore, and a fleet or a shipyard with its order
_KEYS = keys(
    [*_HEADER, "id", "module_version", "specification", "rewards", "statuses"],
    configuration=keys([*complete({}), "randomSeed", "seed", "__raw_path__"]),
    info=keys("TeamNames EpisodeId LiveVideoPath Agents seed", **{NOTES_KEY: NOTES_KEYS}),
    steps=keys(
        "action reward status info", observation=keys([*_SHARED, "player", "remainingOverageTime"])
    ),
)

Json = dict[str, Any]


def step_entry(game: Game, actions: Sequence[object], overages: Sequence[float]) -> list[Json]:
    """Make an episode's entry for the game's present state, which ``actions`` led to."""
    seen = game.state.observation()
    return [
        {
            "action": actions[seat],
            "reward": game.rewards[seat],
            "info": {},
            "observation": {
                "remainingOverageTime": overages[seat],
                "player": seat,
                **({key: seen[key] for key in _SHARED} if seat == 0 else {}),
            },
            "status": status,
        }
        for seat, status in enumerate(game.statuses)
    ]


def episode_text(
    game: Game, steps: list[list[Json]], names: Sequence[str], notes: GameNotes | None = None
) -> str:
    configuration = game.state.configuration
    specification = {
        "action": {"type": "object"},
        "agents": PLAYER_COUNTS,
        "configuration": {key: {"default": value} for key, value in configuration.items()},
        "info": {},
        "observation": {key: {"shared": key in _SHARED} for key in game.state.observation()},
        "reward": {"type": ["number", "null"]},
    }
    episode = {
        "id": str(uuid.uuid4()),
        **_HEADER,
        "configuration": configuration,
        "specification": specification,
        "info": {"TeamNames": list(names), **({NOTES_KEY: notes.as_json()} if notes else {})},
        "rewards": game.rewards,
        "statuses": game.statuses,
        "steps": steps,
    }
    return json.dumps(episode, separators=(",", ":"))


def room(start: bytes) -> int:
    """Return the most bytes that an episode of this length and size fills."""
    steps, size = _STEPS.search(start), _SIZE.search(start)
    return int(steps[1]) * int(size[1]) ** 2 * _CELL_BYTES if steps and size else 0


def read_episode(path: str) -> Json:
    """Read an episode, even from the wrappers of Kaggle's episode service or an HTML replay."""
    text = episode_source(path, room)
    starts = islice(_STEP_START.finditer(text), _OTHER_ARRAYS, _OTHER_ARRAYS + MAX_STEPS + 1)
    require_at_most(path, len(list(starts)), MAX_STEPS, "steps")
    episode = parse_episode(path, text, room)
    if episode.get("name", NAME) != NAME:
        raise InputError(f"{path}: an episode of {quote(episode['name'])}, not of {NAME}")
    with reading(path):
        steps = len(episode["steps"])
    require_at_most(path, steps, MAX_STEPS, "steps")
    warn_of_unknown_keys(path, _KEYS, [episode])
    return episode


def observation_at(episode: Json, step: int, seat: int = 0) -> Json:
    """Return an observation as its player got it: with the shared fields, and pieces oldest first.

    Kaggle's site sorts the ids as text, which loses that order.
    """
    entry = episode["steps"][step]
    seen = {"step": step, **entry[0]["observation"], **entry[seat]["observation"], "player": seat}
    seen["players"] = [
        [bank, _oldest_first(yards), _oldest_first(fleets)]
        for bank, yards, fleets in seen["players"]
    ]
    return seen


def state_at(episode: Json, step: int, seat: int = 0) -> State:
    return State(observation_at(episode, step, seat), episode["configuration"])


def actions_at(episode: Json, step: int) -> list[object]:
    """Return the actions that produced a step."""
    return [each.get("action") for each in episode["steps"][step]]


def failures_at(episode: Json, step: int) -> dict[int, str]:
    statuses = enumerate(each["status"] for each in episode["steps"][step])
    return {seat: status for seat, status in statuses if status in FAILURES}


def _oldest_first(pieces: Json) -> Json:
    if not all(re.fullmatch(r"[0-9]{1,9}-[0-9]{1,9}", name) for name in pieces):
        return pieces
    return dict(sorted(pieces.items(), key=lambda item: tuple(map(int, item[0].split("-")))))
