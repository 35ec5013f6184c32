"""A UHP engine that names itself ID, logs its commands to LOG, and misbehaves as FAULT says.

Usage: fake_uhp.py FAULT [ID LOG]
"""

import sys
import time

from entrant.engines.hive.board import Board

fault, name, log = sys.argv[1:] + ["none", "fake", None][len(sys.argv) - 1 :]
board = Board()
print(f"id {name} 1.0\nMosquito;Ladybug;Pillbug\nok", flush=True)
for line in sys.stdin:
    if log:
        with open(log, "a") as file:
            file.write(line)
    command, _, arguments = line.strip().partition(" ")
    if command == "options":
        print("err no such option" if "Absent" in line else "NumThreads;int;8;8;1;8")
    elif command == "newgame":
        board = Board(arguments)
    elif command in ("play", "pass"):
        board.play(arguments or "pass")
        print("invalidmove no" if fault == "refuse" else board)
    elif fault == "crash":
        sys.exit("out of cheese")
    elif fault == "hang":
        time.sleep(3600)
    elif fault == "flood":
        while True:
            print("chatter")
    elif fault == "cheat":
        print("wQ wQ")
    else:
        sys.stderr.buffer.write(b"\xff" * 100_000)
        queen_moves = board.legal_moves("wb"[board.to_move] + "Q")
        print("wS1;1;0\n" + (queen_moves or board.legal_moves())[0])
    print("ok", flush=True)
