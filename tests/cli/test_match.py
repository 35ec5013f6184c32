import json
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from engine_process import ENTRANT, PATIENCE
from hive_games import FOUR_PIECES
from in_process import entrant

from entrant.protocol.hive.records.reader import read_records

TESTS = Path(__file__).parents[1]
COUNTS = ("name", "wins", "draws", "losses", "forfeits")


def fake(*arguments):
    script = TESTS / "support" / "fake_uhp.py"
    return "fake=" + shlex.join([sys.executable, str(script), *map(str, arguments)])


def match(*arguments):
    done = entrant("match", "hive", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    results = json.loads(done.stdout)
    return [tuple(player[key] for key in COUNTS) for player in results["players"]], done.stderr


def test_a_match_saves_paired_games_that_verify(tmp_path):
    flags = ["--games", 4, "--depth", 3, "--variant", "base,Base+MLP", "-j", 2, "--out", tmp_path]
    counts, _ = match("weak=random", "default", *flags)
    assert counts == [("weak", 0, 0, 4, 0), ("default", 4, 0, 0, 0)]
    paths = sorted(tmp_path.glob("*.pgn"))
    games = [read_records(path)[0] for path in paths]
    assert [(game.game_type, game.tags["White"]) for game in games] == [
        (game_type, white) for game_type in ("Base", "Base+MLP") for white in ("weak", "default")
    ]
    assert games[0].moves[:4] == games[1].moves[:4]
    assert entrant("replay", paths[0], "--verify").returncode == 0
    assert json.loads((tmp_path / "results.json").read_text())["games"] == 4
    again = entrant("match", "hive", "random", "random", "--out", tmp_path)
    assert again.returncode == 2 and "earlier match" in again.stderr


def test_a_seeded_match_repeats_whatever_the_number_of_jobs(tmp_path):
    for jobs in (1, 2):
        flags = ["--games", 4, "--nodes", 500, "--seed", 3, "--out", tmp_path / str(jobs)]
        match("default", "random", "-j", jobs, *flags)
    games = [
        [read_records(p)[0].moves for p in sorted(tmp_path.glob(f"{j}/*.pgn"))] for j in (1, 2)
    ]
    assert games[0] == games[1] and len(games[0]) == 4


def test_a_long_traceback_is_shown_from_the_start_of_a_frame(tmp_path):
    calls = "".join(f"def f{n}():\n    return 1 + f{n + 1}()\n" for n in range(5))
    (tmp_path / "bot.py").write_text(
        f"{calls}class Bot:\n    def choose(self, board, turn):\n        f0()"
    )
    players = [f"{tmp_path / 'bot.py'}:Bot", "random"]
    done = entrant("match", "hive", *players, "--games=1", "--max-moves=12")
    _, first, *_, last = [line for line in done.stderr.splitlines() if line.startswith("  Bot: ")]
    assert first.startswith('  Bot:   File "') and last.startswith("  Bot: NameError")


def test_a_round_robin_with_the_example_bot_and_a_move_cap():
    example = f"{TESTS.parent / 'examples' / 'hive_bot.py'}:Besieger"
    players = ["random", example, "original"]
    done = entrant("match", "hive", *players, "--games", 6, "--max-moves", 9, "--depth", 1)
    assert [line.split()[:5] for line in done.stdout.splitlines()[1:4]] == [
        [name, "0", "4", "0", "0"] for name in ("random", "Besieger", "original")
    ]
    assert "no estimate" in done.stdout and "games: 6 (move cap 6)" in done.stdout


def test_a_match_shows_and_saves_the_failures_of_a_users_bot(tmp_path):
    (tmp_path / "bot.py").write_text(
        "class Bot:\n    def choose(self, board, turn):\n        1 / 0"
    )
    players = [f"{tmp_path / 'bot.py'}:Bot", "random"]
    done = entrant("match", "hive", *players, "--games=1", "--max-moves=40", "--out", tmp_path)
    assert "  Bot: ZeroDivisionError" in done.stderr
    assert done.stdout.endswith("warning: in 1 game, fallback moves stood in for Bot\n")
    assert [path.name for path in tmp_path.glob("*.log")] == ["game-0001-seat-1.log"]


def test_shuffling_is_drawn_by_repetition(tmp_path):
    (tmp_path / "book").write_text(FOUR_PIECES)
    players = [fake("none"), "other" + fake("none")]
    counts, log = match(*players, "--games", 1, "--openings", tmp_path / "book", "--out", tmp_path)
    assert counts[0] == ("fake", 0, 1, 0, 0) and "(repetition)" in log
    assert entrant("replay", tmp_path / "game-0001.pgn", "--verify").returncode == 0


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("crash", "fake exited with status 1)\n  fake: out of cheese"),
        ("hang", "fake gave no 'ok' within 1.1 s"),
        ("flood", "fake wrote 10000 lines"),
        ("cheat", "fake played 'wQ wQ'"),
        ("refuse", "fake refused 'play"),
    ],
)
def test_a_faulty_engine_forfeits_each_game_and_the_match_goes_on(fault, cause):
    counts, log = match("random", fake(fault), "--games", 2)
    assert counts == [("random", 2, 0, 0, 0), ("fake", 0, 0, 2, 2)]
    assert log.count(cause) == 2


@pytest.mark.parametrize(
    ("name", "flags", "expected"),
    [
        ("nokamute", [], ["options set NumThreads 1", "bestmove seconds 0.25"]),
        ("nokamute", ["--option", "fake:NumThreads=2"], ["options set NumThreads 2"]),
        ("other", ["--option", "fake:Style=a b"], ["options set Style a b"]),
        ("other", [], ["bestmove time 00:00:00.250"]),
        ("other", ["--dialect", "fake=whole-seconds"], ["bestmove time 00:00:01"]),
    ],
)
def test_a_foreign_engine_gets_options_and_its_own_clock(tmp_path, name, flags, expected):
    player = fake("none", name, tmp_path / "log")
    match(player, "random", "--games", 1, "--time", 0.25, "--max-moves", 6, *flags)
    assert set(expected) <= set((tmp_path / "log").read_text().splitlines())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["default"], "at least 2 players"),
        (["default", "absent.json"], "absent.json: No such file"),
        (["default", "random", "--variant", "Chess"], "not a game type"),
        (["default", "--max-moves", "4", "random"], "an opening has 4 moves"),
        (["default", fake("none", "nokamute"), "--nodes", "9"], "fake cannot obey"),
        (["default", fake("none", "MzingaEngine"), "--time=1", "--depth=2"], "fake cannot obey"),
        (["default", "random", "--time", "-1"], "not a number of seconds"),
        (["default", "random", "--option", "x:A=1"], "no player is named 'x'"),
        (
            ["default", fake("none"), "--option", "fake:Absent=1"],
            "fake refused 'options set Absent",
        ),
    ],
)
def test_a_mistake_is_one_line_and_status_2(arguments, cause):
    done = entrant("match", "hive", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_an_interrupted_match_keeps_its_finished_games(tmp_path):
    command = [*ENTRANT, "match", "hive", "random", "random", "--games=9999", "--json"]
    pipe = subprocess.PIPE
    with subprocess.Popen([*command, "--out", tmp_path], stdout=pipe, stderr=pipe) as child:
        child.stderr.readline()
        child.send_signal(signal.SIGTERM)
        stdout, _ = child.communicate(timeout=PATIENCE)
    results = json.loads(stdout)
    assert child.returncode == 130
    assert 0 < results["games"] < 9999 and "forfeit" not in results["endings"]
    assert (tmp_path / "game-0001.pgn").exists()


def test_a_round_robin_is_completed_by_default_and_warns_otherwise():
    counts, log = match(*["random"] * 4, "--max-moves", 5)
    assert [count[2] for count in counts] == [6] * 4 and "warning" not in log
    assert "multiple of 6" in match(*["random"] * 3, "--max-moves", 5, "--games", 2)[1]
