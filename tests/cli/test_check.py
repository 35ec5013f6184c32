import json
import sys
from pathlib import Path

import pytest
from in_process import entrant
from processes import python_command, script

# These depend on the machine's speed, which no test may.
TIMED = {"hive": "time,time-fraction,time-zero", "gomoku": "time,time-zero,time-left"}


def check(game, engine, *flags):
    done = entrant("check", game, engine, "--skip", TIMED[game], "--json", *flags)
    findings = json.loads(done.stdout)["checks"]
    return done.returncode, {f["check"]: f["detail"] for f in findings if not f["passed"]}


@pytest.mark.parametrize("game", TIMED)
def test_our_engine_passes(game):
    assert check(game, "default") == (0, {})


def test_the_example_knows_the_rules():
    example = Path(__file__).parents[2] / "examples" / "gomoku_bot.py"
    skipped = "about,start,bad-size,unknown,spelling,games,long-game,memory,end,end-of-input"
    assert check("gomoku", f"{example}:Huddler", "--skip", skipped) == (0, {})


def test_a_careless_hive_engine_fails():
    status, faults = check("hive", script("fake_uhp.py", "cheat"), "--skip", "errors,finished-game")
    assert status == 1 and "illegal move" in faults["depth"]
    assert ("cancel" in faults) == (sys.platform != "win32")  # where that check does not exist
    assert "end-of-input" not in faults and "options" not in faults


def test_a_careless_gomoku_engine_fails():
    skipped = "about,bad-size,unknown,spelling"  # it would only keep silent
    status, faults = check("gomoku", script("fake_gomocup.py", "none"), "--skip", skipped)
    assert status == 1 and "should block a four" in faults["block"]
    assert "still runs" in faults["end"] and "games" not in faults


def test_the_report_is_a_line_per_check():
    done = entrant("check", "gomoku", python_command("-c", "exit(1)"))
    lines = done.stdout.splitlines()
    assert done.returncode == 1 and all(line.startswith("FAIL ") for line in lines)
    assert f"{len(lines)} of {len(lines)} checks failed" in done.stderr
    assert "not a check" in entrant("check", "hive", "default", "--skip", "x").stderr
