"""A referee whose players each print a number, of which the highest wins.

Its arguments are a mode, the seed and the players. The mode "jar" takes cg-brutaltester's flags.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time


def number_of(command):
    program, *arguments = shlex.split(command)
    done = subprocess.run([shutil.which(program), *arguments], capture_output=True, text=True)
    return None if done.returncode else float(done.stdout)


mode, *words = sys.argv[1:]
if mode == "jar":
    flags = dict(zip(words[::2], words[1::2], strict=True))
    print("League level: 4.", *(int(number_of(flags[p]) or -1) for p in ("-p1", "-p2")), sep="\n")
    print(flags["-d"])
    sys.exit()
seed, *players = words
turns = int(seed) % 840  # which counts the groups of a run
if os.path.exists("broken") or (mode == "flaky" and turns == 2 and players[0] == "echo 2"):
    sys.exit("the map is missing")
if mode == "hang":
    time.sleep(600)
numbers = [number_of(player) for player in players]
result = {"scores": [number or 0 for number in numbers], "errors": [n is None for n in numbers]}
print(json.dumps({**result, "odd": int(seed) % 2, "turns": turns, "said": numbers}))
if mode == "nonsense":
    print("thank you")
sys.exit(3 if mode == "crash" else 0)
