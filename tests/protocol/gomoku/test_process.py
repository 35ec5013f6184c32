import re
import subprocess
import sys
from pathlib import Path

import pytest
from engine_process import PATIENCE, SCRIPTS, entrant
from gomoku_games import MIDGAME, board_command

from entrant.engines.gomoku.board import Board

FOR_EVER = "INFO timeout_turn 36000000"
OPENING = board_command(MIDGAME)


@pytest.mark.parametrize(
    ("script", "replies"),
    [
        (  # Piskvork
            f"START 20\nINFO max_memory 83886080\nINFO timeout_turn 50\nINFO game_type 0\n"
            f"INFO folder C:\\x\nBEGIN\nRESTART\n{OPENING}\nEND\nABOUT\n".replace("\n", "\r\n"),
            ["OK", "10,10", "OK", r"\d+,\d+"],
        ),
        (  # GomocupJudge
            "START 15\r\nINFO timeout_turn 0\r\nINFO time_left 9000\r\nBOARD\r\nDONE\r\nEND\r\n",
            ["OK", "7,7"],
        ),
        (  # c-gomoku-cli
            "ABOUT\nSTART 15\nINFO max_depth 2\nBEGIN\nYXSTOP\nSTART 15\nBEGIN\nEND\n",
            ['name="entrant".*', "OK", "7,7", "OK", "7,7"],
        ),
    ],
)
def test_each_managers_dialogue(tmp_path, script, replies):
    command = [SCRIPTS / "pbrain-entrant", "--force-utf8"]
    done = subprocess.run(
        command, input=script.encode(), capture_output=True, cwd=tmp_path, timeout=PATIENCE
    )
    lines = done.stdout.decode().splitlines()
    assert (done.returncode, done.stderr) == (0, b"") and not lines[0].startswith("MESSAGE")
    assert re.fullmatch("\n".join(replies), "\n".join(x for x in lines if "MESSAGE" not in x))


@pytest.mark.parametrize("bot", ["default", "mcts"])
def test_yxstop_ends_an_endless_analysis(start_engine, bot):
    engine = start_engine("--bot", bot, game="gomoku")
    engine.ask("start 15 15")
    engine.process.send(f"{FOR_EVER}\n{board_command(MIDGAME, 'yxboard')}\nyxnbest 2")
    assert engine.line().startswith("MESSAGE (1) depth")
    assert engine.ask("yxstop")[0] in Board(MIDGAME).legal_moves()


def test_end_ends_a_search_and_pondering_gives_way():
    script = "START 15\nINFO pondering 1\nINFO max_depth 3\nTURN 0,0\nTURN 14,0\n"
    script += f"INFO max_depth 0\n{FOR_EVER}\nTURN 0,14\nEND\n"
    done = entrant("engine", "gomoku", stdin=script)
    assert done.returncode == 0 and len(re.findall(r"^\d+,\d+$", done.stdout, re.MULTILINE)) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_whole_process_stays_under_max_memory(start_engine):
    engine = start_engine(game="gomoku")
    for _ in range(2):
        engine.ask(f"START 15\nINFO max_memory {36 << 20}\nINFO max_node 500000")
        engine.ask(OPENING)
    status = Path(f"/proc/{engine.process._process.pid}/status").read_text()
    assert int(re.search(r"VmHWM:\s*(\d+)", status)[1]) < 36 << 10
