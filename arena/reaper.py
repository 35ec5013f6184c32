"""Ends the players that an arena leaves behind, even if the arena itself is killed.

It runs as a program. Each line of its input says that a player has started or ended, and the end of
its input means that the arena has gone. One starts with every worker, so it imports nothing unless
a player is left.
"""

import sys


def reap() -> None:
    """Wait for the end of input, and then end every player that is still alive, and its files."""
    living = {}
    for leader, mark, alive, leftovers in (line.split(maxsplit=3) for line in sys.stdin):
        living[mark] = int(leader), leftovers
        if alive == "0":
            del living[mark]
    for mark, (pid, leftovers) in living.items():
        import json

        from entrant.arena.process_tree import end, remove

        end(pid, mark)
        remove(json.loads(leftovers))


if __name__ == "__main__":
    reap()
