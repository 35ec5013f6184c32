"""Replays what dhbloo's Yixin-Board sent in real use. A semicolon there stands for a line break."""

import re
from pathlib import Path

import pytest
from gomoku_games import Manager

RECORDINGS = sorted(Path(__file__).with_name("yixin_board").glob("*.txt"))
MOVE, POINT = r"\d+,\d+", r" \d+ \d+"
# What the GUI waits for after each command. After any other it must get none of these.
AWAITED = {
    "start": "OK",
    **dict.fromkeys(("board", "turn", "yxnbest", "yxsearchdefend", "yxbalanceone"), MOVE),
    "yxbalancetwo": f"{MOVE} {MOVE}",
    "yxshowforbid": r"FORBID (\d{4})*\.",
    "yxswap2step2": f"SWAP2 SWAP1 (YES|NO)|SWAP2 MOVE4{POINT};SWAP2 MOVE5{POINT}",
    "yxsoosorvstep1": ";".join(f"SOOSORV MOVE{number}{POINT}" for number in "123"),
    "yxsoosorvstep2": "SOOSORV SWAP1 (YES|NO)",
    "yxsoosorvstep3": f"SOOSORV MOVE4{POINT} [1-8]",
    "yxsoosorvstep4": "SOOSORV SWAP2 (YES|NO)",
    "yxsoosorvstep5": f"SOOSORV MOVE5 REFRESH;(SOOSORV MOVE5{POINT};){{8}}SOOSORV MOVE5 DONE",
    "yxsoosorvstep6": f"SOOSORV MOVE5C{POINT}",
}


@pytest.mark.parametrize("recording", RECORDINGS, ids=lambda path: path.stem)
def test_each_command_gets_what_the_gui_waits_for(recording, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("entrant.protocol.gomoku.yixin_tools.BENCH_NODES", 1000)
    monkeypatch.setattr("entrant.bots.gomoku.balance.SWAP2_ROUNDS", [(8, 200)])
    manager = Manager()
    for command in recording.read_text().splitlines():
        if not command.startswith(("INFO max_node", "INFO hash_size")):  # the test's own are less
            replies = [r for r in manager.say(*command.split(";")) if not r.startswith("INFO ")]
            replies += [m for m in manager.messages if m.startswith(("SWAP2", "SOOSORV"))]
            awaited = AWAITED.get(re.split("[ ;]", command.lower())[0], "")
            assert re.fullmatch(awaited, ";".join(replies)), command
    assert not manager.warnings
