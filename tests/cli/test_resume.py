import json
import os
import signal
import sys

import engine_process
import pytest
from engine_process import PATIENCE
from in_process import entrant
from processes import lines_in, start, wait_until

GAMES = 40
MATCH = ["match", "gomoku", "default", "playouts", "--nodes=60", "--size=9", f"--games={GAMES}"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def counts(done):
    assert done.returncode == 0, done.stderr
    results = json.loads(done.stdout)
    return results["games"], results["pairs"], [p["moves"] for p in results["players"]]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return counts(entrant(*MATCH, "--json", "--out", folder)), (
        folder / "journal.jsonl"
    ).read_text()


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_a_stopped_run_resumes_from_anywhere_to_the_same_result(tmp_path, whole, number):
    journal = tmp_path / "run" / "journal.jsonl"
    with start(*MATCH, "--out", "run", "-j", 2, cwd=tmp_path) as run:
        wait_until(lambda: len(lines_in(journal)) > 3)
        os.kill(run.pid, signal.SIGSTOP)
        assert "another run is writing" in entrant("resume", journal.parent).stderr
        assert "not finished" in entrant("ratings", journal.parent).stdout
        os.kill(run.pid, number)
        os.kill(run.pid, signal.SIGCONT)
        _, log = run.communicate(timeout=PATIENCE)
    assert number != signal.SIGINT or (run.returncode, "entrant resume run" in log) == (130, True)
    before = lines_in(journal)
    assert len(before) - 1 >= log.count("game ")
    assert counts(entrant("resume", journal.parent, "--json")) == whole[0]
    assert lines_in(journal)[: len(before)] == before and len(lines_in(journal)) == GAMES + 1


@pytest.mark.parametrize("tail", ['{"game":39,"gro', "\0" * 50, ""])
def test_a_torn_last_line_is_played_again(tmp_path, whole, tail):
    kept = "\n".join(whole[1].splitlines()[:-2])
    (tmp_path / "journal.jsonl").write_text(f"{kept}\n{tail}".rstrip("\n"))
    assert counts(entrant("resume", tmp_path, "--json")) == whole[0]
    assert counts(entrant("ratings", tmp_path, "--json")) == whole[0]
    assert len(lines_in(tmp_path / "journal.jsonl")) == GAMES + 1


def test_a_journal_that_an_editor_saved_or_that_repeats_a_game(tmp_path, whole):
    lines = whole[1].splitlines()
    (tmp_path / "journal.jsonl").write_bytes(
        "\r\n\r\n".join(lines + lines[1:3]).encode("utf-8-sig")
    )
    assert counts(entrant("ratings", tmp_path, "--json")) == whole[0]
    assert counts(entrant("resume", tmp_path, "--json")) == whole[0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('{"game":2,', "{game", "line 3 is damaged"),
        ('{"game":2,', '{"game":"2",', "line 3 has the wrong fields"),
        ('"version": 1', '"version": 9', "journal version '9'"),
        ('"names": [', '"names": [7, ', "line 1 has the wrong fields: 'names' cannot be '[7, "),
        (
            '"seats": 2',
            '"seats": 9999999',
            "line 1 has the wrong fields: a run has at most 2000 players or seats",
        ),
        ("entrant-match", "other", "not a journal"),
    ],
)
def test_a_damaged_journal_is_refused_and_left_alone(tmp_path, whole, old, new, cause):
    (tmp_path / "journal.jsonl").write_text(damaged := whole[1].replace(old, new))
    done = entrant("resume", tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr
    assert (tmp_path / "journal.jsonl").read_text() == damaged


@posix_only
def test_a_full_disk_stops_the_run_and_loses_nothing(tmp_path, whole):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    done = engine_process.entrant(*MATCH, "--out", tmp_path, preexec_fn=limit)
    assert done.returncode == 2 and "journal.jsonl: cannot write" in done.stderr.splitlines()[-1]
    assert counts(entrant("resume", tmp_path, "--json")) == whole[0]


def test_a_folder_is_reused_only_if_it_holds_no_game(tmp_path):
    assert entrant("resume", tmp_path / "absent").returncode == 2 and not any(tmp_path.iterdir())
    assert entrant("match", "gomoku", "random", "absent.json", "--out", tmp_path).returncode == 2
    again = ["match", "gomoku", "random", "random", "--games=1", "--out", tmp_path]
    assert [entrant(*again).returncode for _ in range(2)] == [0, 2]


@pytest.mark.parametrize("game", ["hive", "gomoku"])
def test_an_sprt_under_a_game_clock(game):
    flags = ["--sprt", "-200,200", "--clock", "5+0.01", "--nodes", 1500, "--json"]
    results = json.loads(entrant("match", game, "default", "random", *flags).stdout)
    assert results["sprt"]["verdict"] == "H1" and "forfeit" not in results["endings"]


@posix_only
def test_a_terminal_gets_a_bar_in_which_names_stay_text():
    import pty
    import subprocess

    from engine_process import ENTRANT

    ours, theirs = pty.openpty()
    command = [*ENTRANT, "match", "gomoku", "[red]=random", "random", "--games=4", "--sprt=0,5"]
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "120"}
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=theirs, env=environment, check=True
    )
    shown = os.read(ours, 1 << 16).decode(errors="replace")
    assert "[red] +" in shown and "LLR" in shown and "game 1" not in shown
    assert b"no verdict yet" in done.stdout


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        ({"pionts": [1, 0]}, 2, "line 42 has the wrong fields: 'pionts' is unknown; did you mean"),
        ({"points": [0, 0, 1]}, 2, "line 42 has the wrong fields: 'points' has 3 items for 2"),
        ({"points": [float("nan"), 1]}, 2, "'points' cannot be '[NaN, 1]'"),
        ({"moves": [10**400, 1]}, 2, "'moves' cannot be '[1000"),
        ({"points": [0.25, 0.75]}, 0, "line 42: game 1 has another result on an earlier line"),
        (None, 0, "line 42, the last, is damaged"),
    ],
)
def test_no_line_of_a_journal_is_passed_over_in_silence(tmp_path, whole, change, status, cause):
    line = json.dumps(json.loads(whole[1].splitlines()[1]) | change) if change else "{game"
    (tmp_path / "journal.jsonl").write_text(f"{whole[1]}{line}\n")
    done = entrant("ratings", tmp_path, "--json")
    assert done.returncode == status and cause in done.stderr
    assert status or counts(done) == whole[0]
