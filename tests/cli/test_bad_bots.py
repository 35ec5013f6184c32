import json
import os
import shlex
import signal
import sys
import time

import psutil
import pytest
from engine_process import ENTRANT, PATIENCE, entrant
from processes import KILLED, lines_in, living, script, start, wait_until

from entrant.arena.players import split_command

SHORT = ["--setup", "o15", "--max-moves", 8]


def bad(fault, tmp_path):
    return "bad=" + script("bad_bot.py", fault, tmp_path / "pids")


def match(fault, tmp_path, *flags):
    players = [bad(fault, tmp_path), "good=" + script("bad_bot.py", "none", tmp_path / "pids")]
    done = entrant("match", "gomoku", *players, *SHORT, "--games", 2, "--json", *flags)
    assert done.returncode == 0, done.stderr
    assert living(lines_in(tmp_path / "pids")) == []
    return [player["forfeits"] for player in json.loads(done.stdout)["players"]], done.stderr


@pytest.mark.parametrize(
    ("fault", "flags", "cause"),
    [
        ("crashes", [], KILLED),
        ("crashes-with-children", ["--depth", 1], KILLED),
        ("hangs", ["--margin", 0.4], "gave no answer within 0.5 s"),
        ("hangs-with-children", ["--clock", "0.2+0.01", "--margin", 0.3], "gave no answer"),
        ("floods-stdout", ["--depth", 1], "wrote 100000 lines"),
        ("floods-a-line", ["--depth", 1], "wrote a line of over"),
        ("floods-stderr", ["--margin", 0.4], "gave no answer"),
        ("garbles", ["--margin", 0.4], "'7;7'"),
        ("cheats", [], "moved illegally: 0,0 is taken"),
        ("eats-memory", ["--depth", 1, "--memory", 100], "over the limit of 100 MB"),
    ],
)
def test_a_bad_bot_costs_one_game_at_a_time(tmp_path, fault, flags, cause):
    forfeits, log = match(fault, tmp_path, *flags, "--out", tmp_path / "run")
    assert forfeits == [2, 0] and log.count(cause) == 2
    assert "forfeit at move 5: bad " in log and "forfeit at move 4: bad " in log
    kept = (tmp_path / "run" / "game-0001-seat-1.log").read_text()
    assert len(kept) < 5000 and ("last words" in kept) != (fault == "floods-stderr")


def test_a_bot_that_never_reads_cannot_block_the_arena(tmp_path):
    size = 7000 if sys.platform == "win32" else 50_000  # its pipes and command lines are smaller
    flags = [f"--option=bad:key{n}={'x' * size}" for n in range(4)]
    forfeits, log = match("never-reads", tmp_path, *flags, "--games", 1)
    assert forfeits == [1, 0] and "bad does not read its input" in log


def test_a_slow_start_has_its_own_limit():
    players = ["random", "late=" + script("bad_bot.py", "starts-late", os.devnull)]
    flags = [*SHORT, "--games", 1, "--time", 0.01, "--margin", 0.9]
    assert "forfeit" not in entrant("match", "gomoku", *players, *flags).stderr
    assert (
        "late gave no answer"
        in entrant("match", "gomoku", *players, *flags, "--start-time=0.9").stderr
    )


@pytest.mark.parametrize("fault", ["is-odd", "leaves-children"])
def test_odd_bytes_and_children_cost_nothing(tmp_path, fault):
    assert match(fault, tmp_path, "--depth", 1)[0] == [0, 0]


def test_the_command_in_a_forfeit_repeats_that_game(tmp_path):
    _, log = match("cheats", tmp_path, "--out", tmp_path / "run")
    command = [line for line in log.splitlines() if "to repeat it" in line][1].partition(": ")[2]
    again = entrant(*split_command(command)[1:])
    assert again.stderr.startswith("game 1 of 1: good 1, bad 0 (forfeit at move 4: bad moved")


@pytest.mark.posix
@pytest.mark.parametrize("whole_group", [False, True])
@pytest.mark.parametrize("number", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_no_process_outlives_the_arena(tmp_path, number, whole_group):
    players = ["default", bad("hangs-with-children", tmp_path)]
    with start("match", "gomoku", *players, *SHORT, "--depth", 1, start_new_session=True) as run:
        wait_until(lambda: len(lines_in(tmp_path / "pids")) == 3)
        everyone = [child.pid for child in psutil.Process(run.pid).children(recursive=True)]
        (os.killpg if whole_group else os.kill)(run.pid, number)
        _, log = run.communicate(timeout=PATIENCE)
    wait_until(lambda: not living(everyone))
    assert len(everyone) > 5 and "Traceback" not in log


@pytest.mark.posix
def test_a_bot_that_cannot_restart_only_forfeits(tmp_path):
    once = tmp_path / "once"
    once.write_text(f'#!/bin/sh\nrm "$0"\nexec {script("bad_bot.py", "crashes", os.devnull)}')
    once.chmod(0o755)
    done = entrant("match", "gomoku", "random", once, *SHORT, "--games", 2)
    assert done.returncode == 0 and "once failed to restart: cannot run" in done.stderr


@pytest.mark.posix
def test_suspending_the_arena_forfeits_nobody(tmp_path):
    log = tmp_path / "log"
    players = ["default", "logged=" + shlex.join([*ENTRANT, "engine", "gomoku", "--log", str(log)])]
    flags = [*SHORT, "--games", 1, "--time", 0.2]
    with start("match", "gomoku", *players, *flags, start_new_session=True) as run:
        wait_until(lambda: any("TURN" in line for line in lines_in(log)))
        os.killpg(run.pid, signal.SIGSTOP)
        time.sleep(1.5)
        os.killpg(run.pid, signal.SIGCONT)
        assert "(move cap)" in run.communicate(timeout=PATIENCE)[1]
