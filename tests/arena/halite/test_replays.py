import copy
import json
from random import Random

import pytest
import zstandard
from altering import altered, numbers
from halite_games import play, short_game
from in_process import entrant
from processes import script

from entrant.arena.games import replay_file
from entrant.base.errors import InputError
from entrant.engines.halite.state import State
from entrant.protocol.halite.hlt import pack_replay
from entrant.protocol.halite.recorder import Recorder


@pytest.fixture(scope="module")
def replay():
    return json.loads(json.dumps(play(short_game(side=8, turns=40), "default", "greedy")))


def difference(folder, data):
    (folder / "game.hlt").write_bytes(data)
    return replay_file(str(folder / "game.hlt"))[0].difference


def test_a_replay_loads_however_it_is_packed(replay, tmp_path):
    plain = pack_replay(replay, compress=False)
    stream = zstandard.ZstdCompressor().compressobj()
    edited = b"\xef\xbb\xbf" + json.dumps(replay, indent=1).replace("\n", "\r\n").encode()
    for data in plain, pack_replay(replay), stream.compress(plain) + stream.flush(), edited:
        assert difference(tmp_path, data) is None
    assert zstandard.frame_content_size(pack_replay(replay)) == len(plain)


def test_one_altered_number_fails_at_its_turn(replay, tmp_path):
    for path in Random(1).sample(list(numbers(replay["full_frames"][1:])), 60):
        turn = path[0] + 1
        found = difference(tmp_path, altered(replay, ("full_frames", turn, *path[1:])))
        assert found.startswith((f"turn {turn}:", f"turn {turn} (the end):")), path


def test_an_altered_map_or_result_fails(replay, tmp_path):
    cell = ("production_map", "grid", 0, 0, "energy")
    assert difference(tmp_path, altered(replay, cell)).startswith("the start")
    for key in ("rank", "final_production", "total_mined", "mining_efficiency", "player_id"):
        path = ("game_statistics", "player_statistics", 1, key)
        assert key in difference(tmp_path, altered(replay, path))
    frames = replay["full_frames"]
    assert "ends before" in difference(tmp_path, pack_replay({**replay, "full_frames": frames[:9]}))
    strict = {**replay["GAME_CONSTANTS"], "STRICT_ERRORS": True}
    cut = {**replay, "GAME_CONSTANTS": strict, "full_frames": frames[:5]}
    assert "ends before" in difference(tmp_path, pack_replay(cut))


def test_a_damaged_replay_is_refused_with_the_place(replay, tmp_path):
    broken = copy.deepcopy(replay)
    del broken["full_frames"][7]["moves"]
    for data, cause in [
        (pack_replay(replay)[:-9], "cut short"),
        (pack_replay(replay, compress=False)[:999], "not valid JSON"),
        (pack_replay(broken), "turn 7: the field 'moves' is missing"),
        (pack_replay({**replay, "players": 3}), "wrong form"),
    ]:
        with pytest.raises(InputError, match=cause):
            difference(tmp_path, data)


def test_a_bot_is_fed_one_seats_view(replay, tmp_path):
    (tmp_path / "game.hlt").write_bytes(pack_replay(replay))
    feed = ("replay", tmp_path / "game.hlt", "--verify", "--json", "--feed")
    done = entrant(*feed, "greedy", "--seat", 1)
    assert (done.returncode, json.loads(done.stdout)) == (0, {"departures": []})
    done = entrant(*feed, script("scripted_halite.py", "", "m 1 o m7n"), "--seat", 1)
    first, second, *_ = json.loads(done.stdout)["departures"]
    assert (done.returncode, first) == (1, {"turn": 1, "recorded": "g", "answered": ""})
    assert (second["turn"], second["answered"]) == (2, "m 7 n")
    done = entrant(*feed, script("scripted_halite.py", "", "!raise KeyError('lost')"))
    assert (done.returncode, "turn 2" in done.stderr, "lost" in done.stderr) == (1, True, True)


def recorded(version, turns, *, old_spawns=False, **constants):
    """A game on a flat sea, in which the first player gives these lines and the second stays."""
    rules = {"MAX_TURNS": len(turns), **constants}
    recorder = Recorder(State([[8] * 8] * 8, [(1, 1), (6, 1)], rules, old_spawns=old_spawns))
    for line in turns:
        recorder.step([line, ""])
    recorder.state.halt()
    recorder.finish()
    return {**recorder.replay("ab", 0), "ENGINE_VERSION": version}


@pytest.mark.parametrize(
    ("version", "old"),
    [("1.0.2", True), ("1.1.5", True), ("1.1.7.g0a1", True), ("1.1.6", False), (None, False)],
)
def test_an_old_engine_made_no_ship_on_an_occupied_shipyard(tmp_path, version, old):
    replay = recorded(version, ["g", "g", "g"], old_spawns=True)
    frames = replay["full_frames"]
    assert frames[2]["events"] == [
        {"location": {"x": 1, "y": 1}, "ships": [0], "type": "shipwreck"}
    ]
    assert (frames[2]["energy"]["0"], list(frames[4]["entities"]["0"])) == (3000, ["1"])
    assert (difference(tmp_path, pack_replay(replay)) is None) == old
    assert (difference(tmp_path, pack_replay(recorded(version, ["g"] * 3))) is None) != old


def test_the_first_engines_ended_a_game_when_a_player_had_just_a_ships_price(tmp_path):
    replay = recorded("1.0.2", ["g", "g"], old_spawns=True, INITIAL_ENERGY=3000, MAX_TURNS=9)
    statistics = replay["game_statistics"]
    statistics["number_turns"], statistics["player_statistics"][0]["final_production"] = 2, 0
    assert difference(tmp_path, pack_replay(replay)) is None
    assert "ends before" in difference(tmp_path, pack_replay(replay | {"ENGINE_VERSION": "1.1"}))
    statistics["player_statistics"][0]["final_production"] = 7
    assert "final_production" in difference(tmp_path, pack_replay(replay))


def test_an_old_engines_winner_must_have_the_most_halite(replay, tmp_path):
    old = copy.deepcopy(replay) | {"ENGINE_VERSION": "1.1.6"}
    assert difference(tmp_path, pack_replay(old)) is None
    first, second = old["game_statistics"]["player_statistics"]
    first["rank"], second["rank"] = second["rank"], first["rank"]
    assert "player 0: rank" in difference(tmp_path, pack_replay(old))
