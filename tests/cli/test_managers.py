"""Engines under a manager that writes its requests, closes the pipe and reads the replies."""

import subprocess
import sys

import pytest
from hive_games import FOUR_PIECES

from entrant.bots.interface import BotConfig
from entrant.engines.core.clock import now
from entrant.engines.hive.board import Board
from entrant.protocol.games import make_handler
from entrant.protocol.host.handler import Request

# It answers only when its time is up, and says how much it was given.
PATIENT = """
import sys, time
class Patient:
    def choose(self, board, turn):
        time.sleep(0.2)
        print("cut" if turn.seconds_left < 1 else "whole", file=sys.stderr)
        while "--finish-searches" not in sys.argv and turn.seconds_left:
            time.sleep(0.01)
        return board.legal_moves()[0]
"""
SEARCHES = {
    "hive": f"newgame {FOUR_PIECES}\n" + "bestmove time 01:00:00\n" * 2,
    "gomoku": "START 15\nINFO timeout_turn 3600000\nTURN 7,7\nTURN 9,9\n",
}


def engine(game, text, *flags):
    command = [sys.executable, "-P", "-m", "entrant.cli", "engine", game, *map(str, flags)]
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("game", SEARCHES)
def test_a_search_that_the_end_of_input_cuts_says_so_once(game):
    done = engine(game, SEARCHES[game])
    # On Windows, Gomoku takes any two pipes for a GUI's, and sends warnings as MESSAGE lines.
    said = done.stdout if (sys.platform, game) == ("win32", "gomoku") else done.stderr
    assert done.returncode == 0 and said.count("--finish-searches") == 1


@pytest.mark.parametrize("game", SEARCHES)
def test_with_the_flag_every_queued_search_keeps_its_limit(game, tmp_path):
    (tmp_path / "bot.py").write_text(PATIENT)
    done = engine(game, SEARCHES[game], "--finish-searches", f"--bot={tmp_path}/bot.py:Patient")
    said = done.stdout + done.stderr
    assert done.returncode == 0 and said.count("whole") == 2 and "cut" not in said


@pytest.mark.parametrize("begun", [True, False])
@pytest.mark.parametrize("limited", [True, False])
def test_only_a_search_without_a_limit_is_cut_under_the_flag(begun, limited):
    request = Request("")
    steps = [
        lambda: request.begin_search(float("inf"), limited=limited),
        lambda: request.cut_if_endless(now()),
    ]
    for step in steps if begun else reversed(steps):
        step()
    assert (request.deadline.seconds_left > 0) == limited


def test_options_from_the_command_line_are_the_defaults_and_add_no_reply():
    flags = "--option", "repetitiondraw=true", "--option=Level=easy", "--option=QueenFirst=True"
    done = engine("hive", "newgame Base;;;wQ\noptions\n", *flags)
    lines = done.stdout.splitlines()
    assert lines[2:5] == ["ok", "Base;InProgress;Black[1];wQ", "ok"] and done.stderr == ""
    assert "RepetitionDraw;bool;True;True" in lines and "Level;enum;Easy;Easy;" in done.stdout


@pytest.mark.parametrize(
    ("game", "option", "cause"),
    [
        ("hive", "Pondr=True", "'Pondr' is not an option; they are Level, "),
        ("hive", "Strength=101", "from 0 to 100"),
        ("gomoku", "max_depth=deep", "'deep' is no valid value\n"),
        ("gomoku", "depth=3", "'depth' is not a key of INFO"),
        ("halite", "a=1", "has no options"),
    ],
)
def test_a_wrong_option_is_refused_at_the_start(game, option, cause):
    done = engine(game, "", "--option", option)
    assert (done.returncode, done.stdout) == (2, "") and cause in done.stderr


def test_depth_0_gives_a_move():
    uhp = make_handler("hive", BotConfig(hash_mb=1), print)
    uhp.handle(Request(f"newgame {FOUR_PIECES}"), print)
    move, _ = uhp.handle(Request("bestmove depth 0"), print)
    assert move in Board(FOUR_PIECES).legal_moves()
