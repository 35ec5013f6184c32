import subprocess
import sys

import pytest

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
