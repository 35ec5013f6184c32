import json
from pathlib import Path

import pytest
from in_process import entrant
from processes import python_command, script

from entrant.arena.games import replay_file
from entrant.protocol.halite.hlt import read_replay

IDLE = script("scripted_halite.py")


@pytest.fixture
def referee(tmp_path):
    def run(*arguments):
        flags = "-s", 5, "--width", 32, "--height", 32, "--turn-limit", 12, "--results-as-json"
        done = entrant("referee", "halite", *flags, *arguments, cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)

    return run


def test_the_result_and_the_replay_are_the_official_ones(referee, tmp_path):
    bot = script("scripted_halite.py", "g", "m 0 n", "m 0 n")
    result = referee(bot, "-o", "Ann", "-i", "games", IDLE, "--no-compression")
    assert result["stats"] == {"0": {"rank": 2, "score": 4000}, "1": {"rank": 1, "score": 5000}}
    assert (result["terminated"], result["map_generator"]) == ({"0": False}, "fractal")
    assert "[3] [warn] ship 0 cannot pay" in (tmp_path / result["error_logs"]["0"]).read_text()
    assert result["final_snapshot"].endswith(";1;5000;23-16,;;")
    path = tmp_path / result["replay"]
    assert path.match("games/replay-*-5-32-32.hlt")
    replay = json.loads(path.read_text())
    assert [player["name"] for player in replay["players"]] == ["Ann", "scripted"]
    assert (len(replay["full_frames"]), replay_file(str(path))[0].difference) == (14, None)


def test_without_a_replay_there_is_still_a_result(referee, tmp_path):
    result = referee("--no-replay", "--no-logs", script("scripted_halite.py", "g", "g"), IDLE)
    assert ("replay" in result, result["error_logs"], list(tmp_path.iterdir())) == (False, {}, [])
    assert result["terminated"] == {"0": False}


def test_a_traceback_is_logged_whole_and_is_no_name(referee, tmp_path):
    result = referee(python_command("-c", "assert False"), IDLE)
    log = (tmp_path / result["error_logs"]["0"]).read_text()
    assert all(words in log for words in ("failed to start", "Traceback", "AssertionError"))
    replay = str(tmp_path / result["replay"])
    failed = read_replay(replay)["players"][0]
    assert (failed["name"], failed["energy"]) == ("(failed to initialize)", 0)
    assert (result["terminated"], replay_file(replay)[0].difference) == ({"0": True}, None)


def test_a_bot_may_fill_its_stderr(referee, tmp_path):
    result = referee(script("scripted_halite.py", "!sys.stderr.write('~' * 100_000)", "g"), IDLE)
    assert (result["terminated"], result["stats"]["0"]["score"]) == ({"0": False}, 4000)
    assert (tmp_path / result["error_logs"]["0"]).read_text().count("~") == 100_000


def test_each_kind_of_offender_is_ejected_and_the_rest_play_on(referee, tmp_path):
    bots = [["", "!time.sleep(60)"], ["", "", "!os._exit(3)"], ["m 9 n"], []]
    result = referee(*(script("scripted_halite.py", *lines) for lines in bots))
    assert [result["stats"][seat]["rank"] for seat in "0123"] == [3, 2, 4, 1]
    logs = [(tmp_path / result["error_logs"][seat]).read_text() for seat in "012"]
    for log, cause in zip(logs, ["within 2 s", "status 3", "does not own"], strict=True):
        assert cause in log
    assert replay_file(str(tmp_path / result["replay"]))[0].difference is None


def test_a_strict_game_stops_at_a_warning_and_its_replay_verifies(referee, tmp_path):
    result = referee("--strict", script("scripted_halite.py", "g", "g"), IDLE, IDLE, IDLE)
    (replay,) = replay_file(str(tmp_path / result["replay"]))
    assert (result["stats"]["0"]["rank"], replay.facts["turns"], replay.difference) == (4, 2, None)


def test_constants_and_a_larger_map_reach_the_bots(referee, tmp_path):
    (tmp_path / "rules.json").write_bytes(b'\xef\xbb\xbf{\r\n"initial_energy": 1234\r\n}')
    result = referee("-c", "rules.json", "-n", 4, IDLE, "greedy")
    assert [result["stats"][seat]["score"] for seat in "0"] == [1234]
    replay = read_replay(str(tmp_path / result["replay"]))
    assert replay["players"][1]["factory_location"] == {"x": 23, "y": 8}
    printed = entrant("referee", "halite", "--print-constants", "-c", tmp_path / "rules.json")
    assert json.loads(printed.stdout)["INITIAL_ENERGY"] == 1234


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--from-snapshot", "x", "a"], "--from-snapshot is not supported"),
        (["-m", "basic", "a"], "'basic' is not supported"),
        (["a", "b", "c"], "1, 2 or 4"),
        (["--width", "1", "a", "b"], "cannot be mirrored"),
        (["-c", "absent.json", "a"], "absent.json"),
        ([], "a command for each bot"),
    ],
)
def test_what_cannot_be_played_is_refused(tmp_path, arguments, cause):
    done = entrant("referee", "halite", "--results-as-json", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_a_real_bot_beats_idle_ones_from_all_four_seats(tmp_path):
    flags = "--seats", 4, "--size", 16, "--turn-limit", 100, "--games", 4, "--out", tmp_path
    done = entrant("match", "halite", "default", IDLE, *flags, "--json")
    first = json.loads(done.stdout)["players"][0]
    assert (first["wins"], first["forfeits"]) == (4, 0)
    games = [replay_file(str(path))[0] for path in sorted(tmp_path.glob("*.hlt"))]
    assert [game.difference for game in games] == [None] * 4
    winners = [n for g in games for n, p in g.facts["players"].items() if p["rank"] == 1]
    assert sorted(winners) == list("0123")


def test_the_example_bot_plays_and_a_forfeit_names_its_cause():
    example = f"{Path(__file__).parents[2] / 'examples' / 'halite_bot.py'}:Grazer"
    cheat = script("scripted_halite.py", *[""] * 30, "g g")
    done = entrant("match", "halite", example, cheat, "--size", 16, "--games", 1, "--json")
    ours, theirs = json.loads(done.stdout)["players"]
    assert (ours["wins"], ours["games_with_warnings"], theirs["forfeits"]) == (1, 0, 1)
    assert "forfeit at turn 31" in done.stderr
    assert "--setup=1/16x16" in done.stderr


@pytest.mark.parametrize(
    ("width", "shipyards", "total"),
    [(33, [(8, 16), (23, 16)], 119_272), (32, [(8, 8), (23, 8), (8, 23), (23, 23)], 146_768)],
)
def test_an_odd_side_gets_the_official_map(referee, tmp_path, width, shipyards, total):
    """The numbers are those of the official generator, in a release build."""
    bots = ["default", *["greedy"] * (len(shipyards) - 1)]
    result = referee("--width", width, "--height", 33, *bots)
    replay = read_replay(path := str(tmp_path / result["replay"]))
    assert [tuple(p["factory_location"].values()) for p in replay["players"]] == shipyards
    grid = [[cell["energy"] for cell in row] for row in replay["production_map"]["grid"]]
    bare = [row[-1] for row in grid] if width % 2 else grid[-1]
    assert (result["map_total_halite"], len(grid), set(bare)) == (total, 33, {0})
    assert (any(result["terminated"].values()), replay_file(path)[0].difference) == (False, None)
