"""A Gomocup engine that does FAULT at its second move, and writes its process ids to PIDS.

Usage: bad_bot.py FAULT PIDS. Otherwise it fills the board in a way that makes no five.
"""

import os
import signal
import subprocess
import sys
import time

fault, pids = sys.argv[1:]


def note(pid):
    with open(pids, "a") as file:
        file.write(f"{pid}\n")


def spawn(code="", **options):
    command = [sys.executable, "-c", f"{code}\nimport time\ntime.sleep(600)"]
    note(subprocess.Popen(command, **options).pid)


def misbehave():
    print("last words", file=sys.stderr, flush=True)
    if "children" in fault:
        spawn(start_new_session=True)
        spawn(env={"PATH": os.environ["PATH"]})
    if fault in ("crashes", "crashes-with-children"):
        os.kill(os.getpid(), 9)  # which on Windows exits with that status
    if fault == "eats-memory":
        spawn("meal = b'x' * (200 << 20)")
    if fault in ("hangs", "hangs-with-children", "eats-memory"):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        time.sleep(600)
    while fault.startswith("floods"):
        os.write(2 if "stderr" in fault else 1, b"x" * 999 + b"\n" * ("line" not in fault))
    if fault == "is-odd":
        os.write(1, b"MESSAGE \xff\xfe\0\x1b[2J\r\n")
        os.write(2, b"\xff\0" * 500_000)
    return {"garbles": "7;7", "cheats": "0,0"}.get(fault)


note(os.getpid())
if fault == "starts-late":
    time.sleep(1)
if fault == "never-reads":
    print("OK", flush=True)
    time.sleep(600)
taken, moves = set(), 0
for line in sys.stdin:
    command, _, arguments = line.strip().partition(" ")
    if command in ("START", "RESTART"):
        taken, moves = set(), 0
        print("OK", flush=True)
    elif command[0].isdigit():
        taken.add(command.rpartition(",")[0])
    elif command in ("TURN", "DONE"):
        taken.add(arguments)
        move = next(p for n in range(99) if (p := f"{n % 4},{n // 4}") not in taken)
        taken.add(move)
        moves += 1
        print((moves == 2 and misbehave()) or move, flush=True)
