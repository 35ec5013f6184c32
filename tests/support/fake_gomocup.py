"""A Gomocup engine that plays the first empty point, logs to LOG, and misbehaves as FAULT says.

Usage: fake_gomocup.py FAULT [LOG]
"""

import sys
import time

fault, log = [*sys.argv[1:], None][:2]
taken, size = set(), 0
for line in sys.stdin:
    if log:
        with open(log, "a") as file:
            file.write(line)
    command, _, arguments = line.strip().partition(" ")
    if command == "START":
        taken, size = set(), int(arguments)
        print("ERROR only 20" if fault == "size" else "MESSAGE hello\nOK")
    elif command == "RESTART":
        print("UNKNOWN")
    elif command == "PLAY":
        print(arguments)
    elif command[0].isdigit():
        taken.add(command.rpartition(",")[0])
    elif command in ("BEGIN", "TURN", "DONE"):
        taken.add(arguments)
        move = next(p for n in range(size**2) if (p := f"{n % size},{n // size}") not in taken)
        taken.add(move)
        if fault == "hang":
            time.sleep(3600)
        if fault == "crash":
            sys.exit(3)
        print({"cheat": "99,99", "suggest": f"SUGGEST {move}"}.get(fault, f"stray\r\n{move}\r"))
    sys.stdout.flush()
