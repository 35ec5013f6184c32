"""Ends the players that an arena leaves behind, even if the arena itself is killed.

It runs as a program. Each line of its input says that a player has started or ended, and the end of
its input means that the arena has gone. One starts with every worker, so it imports nothing unless
a player is left.
"""

import sys


def reap() -> None:
    """Wait for the end of input, and then end every player that is still alive."""
    living = {}
    for leader, mark, alive in map(str.split, sys.stdin):
        living[mark] = int(leader)
        if alive == "0":
            del living[mark]
    for mark, pid in living.items():
        from entrant.arena.process_tree import end

        end(pid, mark)


if __name__ == "__main__":
    reap()
