"""Summarises, verifies and draws the episodes of any environment, and shows them to an agent."""

import json
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import pairwise
from typing import Any, NoReturn

from entrant.arena.differences import explain_seats
from entrant.arena.games import RecordReader, Replay
from entrant.arena.kaggle import environment
from entrant.arena.kaggle.referee import agent_seed, shown_configuration
from entrant.arena.kaggle.verifying import Verdict, recorded_seed, verify
from entrant.arena.launch import start_process
from entrant.arena.playback import START_SECONDS, Mismatch
from entrant.arena.players import Player
from entrant.base.errors import CheckFailedError, InputError, WrongGameError, printable, reading
from entrant.base.files import read_unpacked_start
from entrant.base.registry import GAMES
from entrant.protocol.channel import PeerError
from entrant.protocol.kaggle.client import AgentClient
from entrant.protocol.kaggle.episodes import (
    ACTIVE,
    FAILURES,
    Json,
    episode_source,
    parse_episode,
    seen_by,
)
from entrant.protocol.kaggle.package import package
from entrant.protocol.notes import notes_in

MAX_EPISODE_BYTES = 1 << 30
_NAME = r'"name(?:\\?")\s*:\s*\\?"'
_NAMED = re.compile(_NAME)
_KORE = re.compile(rf'{_NAME}kore_fleets|"kore\\?"\s*:\s*\[')  # which has a reader of its own
_MASK = "\\uf8ff"  # stands for < while the page is made, so that no text in it can end a script
_LAST_LINES = 8


def room(start: bytes) -> int:
    """Return the most bytes that a file may have, if it begins as such an episode does."""
    text = start.decode(errors="replace")
    named = '"episodeSteps' in text and _NAMED.search(text) and not _KORE.search(text)
    return MAX_EPISODE_BYTES if named else 0


def replay_file(path: str) -> list[Replay]:
    episode = _read(path)
    with reading(path):
        game, info = GAMES[f"{environment.FAMILY}:{episode['name']}"].name, episode["info"]
        names, last = [*(info.get("TeamNames") or ())], episode["steps"][-1]
        players = {
            str(seat): {"name": names[seat] if seat < len(names) else None}
            | {"status": each["status"], "reward": each["reward"]}
            for seat, each in enumerate(last)
        }
        facts: Json = {"game": game, "seed": recorded_seed(episode), "steps": len(episode["steps"])}
        facts["players"] = players
        if forfeits := notes_in(info).forfeits:
            facts["forfeits"] = "; ".join(forfeits.values())
        verdict, unverified = Verdict(), None
        try:
            verdict = verify(episode)
        except InputError as error:
            unverified = str(error)
    if verdict.chance_steps and not verdict.difference:
        facts["doubt"] = f"it has no seed for what chance decided on {verdict.chance_steps} steps"
    if any(each["status"] == ACTIVE for each in last):
        facts["unfinished"] = "the record ends before the game does"
    replay = Replay(
        facts,
        _picture(episode),
        verdict.difference and f"{explain_seats(verdict.difference)}{_versions(episode)}",
        _no_film,
        partial(_feed, path, episode),
        state=last,
        record=episode,
        page=partial(_page, episode),
        unverified=unverified,
    )
    return [replay]


def _read(path: str) -> Json:
    other = WrongGameError(f"{path}: not an episode of a Kaggle environment")
    claimed = False
    try:
        claimed = bool(room(read_unpacked_start(path)))
        text = episode_source(path, room)
    except InputError as error:
        raise (error if claimed else other) from None
    if _KORE.search(text) or not _NAMED.search(text):
        raise other
    episode = parse_episode(path, text, room)
    if "name" not in episode:
        raise other
    with reading(path):
        episode["info"] = episode.get("info") or {}
        for index, step in enumerate(episode["steps"]):
            with reading(f"step {index}"):
                if not step or not all(isinstance(each["observation"], dict) for each in step):
                    raise InputError("it lacks an observation")
                if not all(isinstance(each["status"], str) for each in step):
                    raise InputError("it lacks a status")
        if not episode["steps"]:
            raise InputError("it has no steps")
    return episode


def _versions(episode: Json) -> str:
    theirs, ours = episode.get("module_version"), package().__version__
    return f"; it was played by version {theirs}, and this is {ours}" * (theirs not in (None, ours))


def _restored(episode: Json) -> Any:
    """Make the environment, and give it the episode without playing it."""
    structify = package().utils.structify
    with environment.refereeing():
        env = environment.make(episode["name"], environment.given(episode["configuration"]))
    env.configuration, env.info = structify(episode["configuration"]), episode["info"]
    env.id, env.steps, env.logs = episode.get("id"), structify(episode["steps"]), []
    env.state = env.steps[-1]
    return env


def _picture(episode: Json) -> str:
    with suppress(Exception):  # some environments draw nothing, or only from a live game
        env = _restored(episode)
        return "\n".join(map(printable, env.render(mode="ansi").splitlines()))
    return ""


def _page(episode: Json) -> str:
    masked = json.loads(json.dumps(episode).replace("<", _MASK))
    with environment.blaming(f"{episode['name']} cannot draw it"):
        return str(_restored(masked).render(mode="html")).replace(_MASK, "\\u003c")


def _no_film() -> NoReturn:
    raise InputError("only its environment can draw it")


def _feed(path: str, episode: Json, player: Player, seat: int, limit: float) -> Iterator[Mismatch]:
    steps, names = episode["steps"], episode["info"].get("TeamNames") or ()
    if seat >= len(steps[0]):
        raise InputError(f"{path}: its seats are 0 to {len(steps[0]) - 1}")
    with environment.blaming(f"{episode['name']} cannot start as the record says"):
        env = _restored({**episode, "steps": steps[:1]})
    configuration = shown_configuration(episode["name"], episode["configuration"])
    seed = agent_seed(recorded_seed(episode) or 0, seat, names[seat] if names[seat:] else "")
    with closing(start_process(player)) as process:
        client, index = AgentClient(process), 0
        try:
            client.begin(seed, START_SECONDS)
            for index, (step, after) in enumerate(pairwise(steps)):
                if step[seat]["status"] != ACTIVE:
                    continue
                seen = {"step": index, **seen_by(step, seat, env.specification.observation)}
                given = client.act(seen, configuration, limit).action
                recorded = after[seat].get("action")
                failed = recorded is None and after[seat]["status"] in FAILURES
                if not failed and recorded not in (given, environment.refusal(env, given)[1]):
                    yield Mismatch(index, json.dumps(recorded), json.dumps(given))
        except PeerError as fault:
            process.close()
            error = CheckFailedError(f"at step {index}, {player.name} {fault}")
            error.add_note("\n".join(process.take_stderr().splitlines()[-_LAST_LINES:]))
            raise error from None


REPLAY = RecordReader(replay_file, (".json",), ("Kaggle's episodes", ".html"), room=room)
