"""Finds and ends all the processes of a player, even if the arena itself is killed.

A player is known by its process group, and by a variable in its environment that also marks
children who leave the group. Run as a program, this module is the reaper: it is told of each
player, and ends those that are left when its input closes.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import cache
from threading import Lock
from typing import Any

import psutil

_SWEEPS = 5  # a process may fork while it is being ended
_TELLING = Lock()
if sys.platform == "win32":
    DETACHED: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    DETACHED: dict[str, Any] = {"start_new_session": True}


def new_mark() -> str:
    return f"ENTRANT_PLAYER_{os.urandom(8).hex().upper()}"


def members(leader: int, mark: str) -> set[psutil.Process]:
    """This reads every process of the machine, so keep it off a move's clock."""
    found = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            grouped = sys.platform != "win32" and os.getpgid(process.pid) == leader
            if (grouped or mark in process.environ()) and process.status() != psutil.STATUS_ZOMBIE:
                found.add(process)
    return found


def resident_bytes(processes: set[psutil.Process]) -> int:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def end(leader: int, mark: str) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)
    for _ in range(_SWEEPS):
        if not (left := members(leader, mark)):
            return
        for process in left:
            with suppress(psutil.Error):
                process.kill()


def tell_reaper(leader: int, mark: str, *, alive: bool) -> None:
    with _TELLING, suppress(OSError):
        pipe = _reaper().stdin
        assert pipe is not None
        pipe.write(f"{leader} {mark} {alive:d}\n".encode())


@cache
def _reaper() -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-P", "-m", "entrant.arena.process_tree"]
    quiet = subprocess.DEVNULL
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, bufsize=0, **DETACHED
    )


def _reap() -> None:
    living = {}
    for leader, mark, alive in map(str.split, sys.stdin):
        living[mark] = int(leader)
        if alive == "0":
            del living[mark]
    for mark, pid in living.items():
        end(pid, mark)


if __name__ == "__main__":
    _reap()
