"""What becomes of a bot's printing and of warnings under each kind of manager."""

import re
import subprocess
import sys

import pytest
from engine_process import PATIENCE

BOT = """
import os
print("1,1 while loading")
class Bot:
    def choose(self, board, turn):
        print("0,0 looks bad")
        os.write(2, b"2,2 raw \\xff" + b"x" * 9000 + b"\\r3,3")
        if board.ply == 2:
            print("4,4\\n" * 400_000)
            raise ValueError("a bug\\n5,5")
        return board.obvious_move()
"""
GAME = "INFO timeout_turn 100000\nBEGIN\nTURN 14,14\nTURN 14,0\n"


def play(tmp_path, script, stderr, source=BOT):
    (path := tmp_path / "bot.py").write_text(source)
    command = [sys.executable, "-P", "-m", "entrant.cli", "engine", "gomoku", "--finish-searches"]
    done = subprocess.run(
        [*command, "--bot", f"{path}:Bot"],
        input=script.encode(),
        stdout=subprocess.PIPE,
        stderr=stderr,
        timeout=PATIENCE,
    )
    return done.stdout.decode().splitlines(), done.stderr


@pytest.mark.parametrize(
    ("greeting", "stderr"),
    [
        ("START 15\n", subprocess.STDOUT),  # Piskvork
        ("info show_detail 3\nyxshowinfo\nSTART 15\n", subprocess.PIPE),
        ("START 15 15\n", subprocess.PIPE),
    ],
)
def test_a_gui_gets_only_debug_and_message_lines(tmp_path, greeting, stderr):
    lines, errors = play(tmp_path, greeting + GAME, stderr)
    replies = [line for line in lines if not line.startswith(("DEBUG ", "MESSAGE "))]
    assert not errors and re.fullmatch(r"OK 7,7( \d+,\d+){2}", " ".join(replies))
    assert lines.index("DEBUG 1,1 while loading") < lines.index("DEBUG 0,0 looks bad")
    assert lines.index("DEBUG 0,0 looks bad") < lines.index("7,7")
    assert lines.count("DEBUG 0,0 looks bad") == 2  # the flood pushed one out
    assert "MESSAGE | ValueError: a bug" in lines
    assert len(lines) < 400 and max(map(len, lines)) < 250


def test_nothing_comes_before_the_answers_to_about_and_start(tmp_path):
    lines, _ = play(tmp_path, "ABOUT\nSTART 15\n", subprocess.STDOUT)
    assert lines[0].startswith("name=") and lines[1:] == ["OK", "DEBUG 1,1 while loading"]


@pytest.mark.skipif(sys.platform == "win32", reason="any two pipes look merged there")
@pytest.mark.parametrize("script", ["", f"START 15\nYXSTOP\n{GAME}"])
def test_other_managers_get_it_on_stderr(tmp_path, script):
    lines, errors = play(tmp_path, script, subprocess.PIPE)
    assert errors.startswith(b"1,1 while loading") and not any("DEBUG" in line for line in lines)
    assert (b"ValueError: a bug" in errors) == bool(script)


@pytest.mark.parametrize(
    ("greeting", "stderr"), [("START 15\n", subprocess.STDOUT), ("yxshowinfo\n", subprocess.PIPE)]
)
def test_a_bot_that_cannot_be_loaded_tells_a_gui_why(tmp_path, greeting, stderr):
    source = "import atexit\nprint('0,0')\natexit.register(print, '1,1')\n"
    (before, cause, *_, after), errors = play(tmp_path, greeting, stderr, source)
    assert (before, after) == ("DEBUG 0,0", "DEBUG 1,1") and not errors
    assert cause.startswith("ERROR entrant: ")


def test_what_a_bot_prints_is_no_error_though_nothing_was_asked(tmp_path):
    assert play(tmp_path, "END\n", subprocess.STDOUT)[0] == ["DEBUG 1,1 while loading"]
