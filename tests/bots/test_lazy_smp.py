import os
import re
import subprocess
import sys
from threading import Thread

import pytest
from engine_process import ENTRANT, PATIENCE

from entrant.bots import lazy_smp
from entrant.bots.games import make_bot
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.gomoku.board import Board as GomokuBoard
from entrant.engines.hive.board import Board as HiveBoard

FORKED = """
import os
from entrant.bots.hive.catalogue import make_builtin
from entrant.bots.interface import BotConfig
from entrant.engines.hive.board import Board
from entrant.bots.interface import Turn
bot = make_builtin(BotConfig(threads=2, hash_mb=1))
bot.choose(Board(), Turn(nodes=500))
if not os.fork():
    print(bot.choose(Board(), Turn(nodes=500)), flush=True)
    os._exit(0)
os.wait()
"""


@pytest.mark.parametrize(
    ("game", "board"), [("hive", HiveBoard("Base;;;wA1;bG1 wA1-")), ("gomoku", GomokuBoard("h8i9"))]
)
def test_helpers_add_no_nodes_from_an_earlier_search(game, board):
    bot, turn = make_bot(game, BotConfig(threads=3, hash_mb=1)), Turn(nodes=1)
    assert bot.analyse(board, Turn(nodes=20_000)).line[0] in board.legal_moves()
    turn.deadline.stop()  # so that no helper starts
    assert bot.analyse(board, turn).nodes <= 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not fork")
def test_a_forked_process_gets_helpers_of_its_own():
    command = [sys.executable, "-P", "-c", FORKED]
    assert subprocess.check_output(command, text=True, timeout=60).startswith("w")


@pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux's limit on address space")
@pytest.mark.skipif(
    os.environ.get("ENTRANT_CHECKED") == "1",
    reason="the address sanitizer cannot start under that limit",
)
@pytest.mark.parametrize(
    ("game", "script", "move"),
    [
        ("hive", "options set Threads 256\nnewgame\n" + "bestmove depth 2\n" * 3, r"w[A-Z]\d"),
        (
            "gomoku",
            "START 15\nINFO thread_num 256\nINFO max_depth 2\nTURN 7,7\nTURN 0,0\nTURN 14,0\n",
            r"\d+,\d+",
        ),
    ],
)
def test_an_engine_plays_with_the_threads_that_it_can_start(tmp_path, game, script, move):
    command = [*ENTRANT, "engine", game, "--log", tmp_path / "log"]
    limited = ["sh", "-c", 'ulimit -v 1000000 && exec "$@"', "sh", *command]
    done = subprocess.run(limited, input=script, capture_output=True, text=True, timeout=PATIENCE)
    warnings = [line for line in (tmp_path / "log").read_text().splitlines() if " ! " in line]
    assert (done.returncode, len(re.findall(f"^{move}$", done.stdout, re.M))) == (0, 3)
    assert len(warnings) == 1 and "no room for 256 threads; searching with" in warnings[0]


def test_a_limit_on_the_number_of_threads_leaves_some_for_the_engine(monkeypatch):
    threads, warnings = [], []

    def scarce_thread(**options):
        if len(threads) == 5:
            raise RuntimeError("can't start new thread")
        threads.append(Thread(**options))
        return threads[-1]

    monkeypatch.setattr(lazy_smp, "Thread", scarce_thread)
    monkeypatch.setattr(lazy_smp, "_idle", [])
    bot, board = make_bot("hive", BotConfig(threads=9, hash_mb=1)), HiveBoard("Base;;;wA1;bG1 wA1-")
    assert bot.choose(board, Turn(nodes=100, warn=warnings.append)) in board.legal_moves()
    assert warnings == ["the system has no room for 9 threads; searching with 4"]
    for thread in threads[3:]:
        thread.join(PATIENCE)
    assert [thread.is_alive() for thread in threads] == [True] * 3 + [False] * 2
