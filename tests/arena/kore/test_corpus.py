"""Against episodes and positions from the official interpreter."""

import json
import lzma

from entrant.arena.games import replay_file
from entrant.engines.kore.state import State


def test_every_episode_matches_from_its_seed_on(kore_data):
    paths = sorted(kore_data.glob("*.json.xz"))
    assert paths
    for path in paths:
        (replay,) = replay_file(str(path))
        assert (replay.difference, replay.facts.get("doubt")) == (None, None), path


def test_every_position_matches(kore_data):
    with lzma.open(kore_data / "positions.jsonl.xz") as lines:
        cases = list(map(json.loads, lines))
    assert cases
    for case in cases:
        state = State(case["observation"], case["configuration"])
        state.step(case["actions"])
        assert state.observation() == case["next"]
