"""UHP behaviour that needs a real process."""

import signal
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import pytest
from engine_process import ENTRANT, PATIENCE, SCRIPTS, entrant
from hive_games import FOUR_PIECES

from entrant.base.limits import MAX_LINE_BYTES
from entrant.engines.hive.board import Board

MOVES = Board(FOUR_PIECES).legal_moves()
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture
def engine(start_engine):
    engine = start_engine()
    engine.ask(f"newgame {FOUR_PIECES}")
    return engine


@posix
@pytest.mark.parametrize("threads", [1, 2])
def test_sigint_ends_only_the_search(engine, threads):
    engine.ask(f"options set Threads {threads}")
    engine.ask("options set ReportIntermediateBestMoves True")
    for _ in range(3):
        engine.process.send("bestmove time 10:00:00")
        assert engine.line().split(";")[0] in MOVES
        engine.signal(signal.SIGINT)
        assert engine.reply()[-1] in MOVES
    engine.signal(signal.SIGINT)  # a cancel that comes too late
    assert engine.ask("info") == engine.ask("info") == engine.banner
    assert engine.ask("bestmove depth 3")[-2].split(";")[1] == "3"


@posix
def test_sigint_ends_perft(engine):
    engine.process.send("perft 30")
    engine.line()
    engine.signal(signal.SIGINT)
    assert engine.reply()[-1].startswith("err perft was stopped")


def test_stop_ends_the_search_and_is_answered_in_order(engine):
    engine.process.send("bestmove depth 60")
    assert engine.ask("stop")[0] in MOVES
    assert engine.reply() == []


def test_exit_gets_no_reply_and_ends_the_input():
    done = entrant("engine", "hive", stdin="\ufeffnewgame\r\n\r\nexit\r\ninfo\r\n")
    assert (done.returncode, done.stdout.splitlines()[3:]) == (
        0,
        ["Base;NotStarted;White[1]", "ok"],
    )


def test_an_overlong_line_is_refused_whole(engine):
    (reply,) = engine.ask("play " + "x" * 3 * MAX_LINE_BYTES)
    assert reply == f"err the line is longer than the limit of {MAX_LINE_BYTES} bytes"
    assert engine.ask("validmoves") == [";".join(MOVES)]


def test_arbitrary_bytes_leave_the_game_alone():
    noise = Random(1).randbytes(200_000)
    script = f"newgame {FOUR_PIECES}\n".encode() + noise + b"\nvalidmoves"
    command = [*ENTRANT, "engine", "hive"]
    done = subprocess.run(command, input=script, capture_output=True, timeout=PATIENCE)
    lines = done.stdout.decode().split("\n")
    assert (done.returncode, done.stderr, lines[-3]) == (0, b"", ";".join(MOVES))
    assert all(line == "ok" or line.startswith("err ") for line in lines[5:-3])


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_only_a_pondering_engine_works_while_it_waits(engine):
    def ticks():
        stat = Path(f"/proc/{engine.process._process.pid}/stat").read_text()
        return sum(map(int, stat.rpartition(")")[2].split()[11:13]))

    def rests():
        before = ticks()
        time.sleep(0.3)
        return ticks() == before

    engine.ask("play wA1 -wQ")
    assert any(rests() for _ in range(5))
    engine.ask("options set Ponder True")
    assert not all(rests() for _ in range(3))
    (move,) = engine.ask("bestmove depth 3")
    assert "InProgress" in engine.ask(f"play {move}")[0]
    engine.ask("options set Ponder False")
    assert any(rests() for _ in range(5))
    assert engine.process.take_stderr() == ""


def test_a_users_bot_is_not_asked_to_ponder_and_shows_only_legal_lines(start_engine, tmp_path):
    (tmp_path / "bot.py").write_text(
        "class Bot:\n"
        "    calls = 0\n"
        "    def choose(self, board, turn):\n"
        "        self.calls += 1\n"
        "        turn.report((1, 0, ['wQ'], 0))\n"
        "        turn.report((2, self.calls, ['wa1', 'bQ wA1-'], 0))\n"
        "        return 'wA1'\n"
    )
    engine = start_engine("--bot", f"{tmp_path / 'bot.py'}:Bot")
    for line in (
        "options set Ponder True",
        "options set ReportIntermediateBestMoves True",
        "newgame",
    ):
        engine.ask(line)
    time.sleep(0.1)
    assert engine.ask("bestmove depth 1") == ["wA1;2;1;wA1", "wA1"]
    assert engine.ask("pv") == ["wA1"]


def test_entrant_uhp_is_the_same_engine():
    program = SCRIPTS / "entrant-uhp"
    done = subprocess.run([program], input="newgame\n", capture_output=True, text=True)
    assert done.stdout == entrant("engine", "hive", stdin="newgame\n").stdout != ""
