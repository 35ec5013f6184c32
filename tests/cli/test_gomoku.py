import json
import shlex
import sys
from pathlib import Path

import pytest
from engine_process import ENTRANT
from in_process import entrant

TESTS = Path(__file__).parents[1]


def fake(*arguments):
    script = TESTS / "support" / "fake_gomocup.py"
    return "fake=" + shlex.join([sys.executable, str(script), *map(str, arguments)])


def match(*arguments):
    done = entrant("match", "gomoku", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    players = json.loads(done.stdout)["players"]
    assert not any(player["games_with_warnings"] for player in players), done.stderr
    return [(player["wins"], player["forfeits"]) for player in players], done.stderr


@pytest.mark.parametrize(("rule", "size"), [("Renju", "15"), ("9", "12x20")])
def test_a_match_saves_games_that_verify(tmp_path, rule, size):
    example = f"{TESTS.parent / 'examples' / 'gomoku_bot.py'}:Huddler"
    flags = ["--rule", rule, "--size", size, "--games", 2, "--nodes", 2000, "--out", tmp_path]
    assert match("default", example, *flags)[0] == [(2, 0), (0, 0)]
    facts = []
    for suffix in ("psq", "sgf"):
        done = entrant("replay", tmp_path / f"game-0002.{suffix}", "--verify", "--json")
        assert done.returncode == 0, done.stderr
        facts += json.loads(done.stdout)["games"]
    assert facts[0] == facts[1]
    assert (facts[0]["white"], facts[0]["result"]) == ("default", "white wins")


@pytest.mark.parametrize("habit", ["none", "suggest"])
def test_a_foreign_engine_gets_its_settings_and_keeps_its_process(tmp_path, habit):
    log, book = tmp_path / "log", tmp_path / "book"
    book.write_text("0,0, 1,1\n")
    flags = ["--games", 2, "--time", 0.25, "--depth", 2, "--openings", book, "--rule", "standard"]
    counts, _ = match("default", fake(habit, log), *flags, "--option", "fake:caution_factor=3")
    lines = log.read_text().splitlines()
    assert counts == [(2, 0), (0, 0)] and lines.count("START 15") == lines.count("BOARD") == 2
    assert {"INFO rule 1", "INFO timeout_turn 250", "INFO caution_factor 3", "7,7,2"} <= set(lines)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("crash", "exited with status 3"), ("hang", "gave no answer"), ("cheat", "99,99 is off")],
)
def test_a_faulty_engine_forfeits(fault, cause):
    counts, log = match("random", fake(fault), "--games", 2, "--margin", 0.3)
    assert counts == [(2, 0), (0, 2)] and cause in log


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["random", "--rule", "go"], "'go' is not one of"),
        (["random", "--size", "15x40"], "from 5 to 32"),
        (["random", "--max-moves", "2"], "--max-moves must be more"),
        ([fake("size")], "fake refused 'START 15': ERROR only 20"),
    ],
)
def test_a_match_that_cannot_start(arguments, cause):
    done = entrant("match", "gomoku", "random", *arguments)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr


def test_bench_has_a_signature_and_reads_a_peers_nodes(tmp_path):
    (tmp_path / "book").write_text("h8i9c3h9\n")
    flags = ["bench", "gomoku", "--json", "--nodes", 3000]
    peer = ["--positions", tmp_path / "book", "--peer", shlex.join([*ENTRANT, "engine", "gomoku"])]
    first, second, beside = (json.loads(entrant(*flags, *more).stdout) for more in ([], [], peer))
    assert first["signature"] == second["signature"] != beside["signature"]
    assert first["nodes"] == 36_000 and beside["peer"]["nodes_per_second"] > 0
