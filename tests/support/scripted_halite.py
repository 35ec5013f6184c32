"""A Halite bot that sends its arguments, one a turn, and then empty lines.

An argument that starts with ``!`` is Python to run before the next reply.
"""

import os
import sys
import time

script = sys.argv[1:]


def reply():
    while script and script[0].startswith("!"):
        exec(script.pop(0)[1:], {"os": os, "sys": sys, "time": time})
    print(script.pop(0) if script else "", flush=True)


def skip(count):
    for _ in range(count):
        input()


input()
players = int(input().split()[0])
skip(players)
skip(int(input().split()[1]))
print("scripted", flush=True)
while sys.stdin.readline():
    for _ in range(players):
        skip(sum(map(int, input().split()[1:3])))
    skip(int(input()))
    reply()
