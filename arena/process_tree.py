"""Finds and ends all the processes of a player, even if the arena itself is killed.

A player is known by its process group, and by a variable in its environment that also marks
children who leave the group. On Windows a job object takes the group's place. The program
``reaper.py`` is told of each player.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # it is slow to import, and most players leave nothing for it to do
    import psutil

_SWEEPS = 8  # a process may fork while it is being ended
_FIRST_PAUSE_SECONDS = 0.001  # between sweeps; it doubles each time
_TELLING = Lock()
_jobs: dict[str, int] = {}  # the handles of Windows' job objects, by mark
if sys.platform == "win32":
    import _winapi
    from ctypes import WinDLL, c_void_p

    _KERNEL = WinDLL("kernel32")
    _KERNEL.CreateJobObjectW.restype = c_void_p
    DETACHED: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    DETACHED: dict[str, Any] = {"start_new_session": True}


def new_mark() -> str:
    return f"ENTRANT_PLAYER_{os.urandom(8).hex().upper()}"


def enclose(leader: int, mark: str) -> None:
    """On Windows, put a new player in a job object, which all its later children then join."""
    if sys.platform == "win32" and (job := _KERNEL.CreateJobObjectW(None, None)):
        _jobs[mark] = job
        with suppress(OSError):  # it has exited already
            process = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, leader)
            _KERNEL.AssignProcessToJobObject(c_void_p(job), c_void_p(process))
            _winapi.CloseHandle(process)


def members(leader: int, mark: str) -> "set[psutil.Process]":
    """Find a player's living processes. This takes milliseconds, so keep it off a move's clock."""
    import psutil

    found = set()
    for pid in _living_pids(leader, mark):
        with suppress(psutil.Error):
            found.add(psutil.Process(pid))
    with suppress(psutil.Error):  # in a sandbox, even those that drop the mark stay below it
        found.update(psutil.Process(leader).children(recursive=True))
    return found


def _living_pids(leader: int, mark: str) -> list[int]:
    found = []
    if sys.platform == "linux":  # far quicker than psutil, which parses every environment
        for pid in map(int, filter(str.isdecimal, os.listdir("/proc"))):
            with suppress(OSError):
                ours = os.getpgid(pid) == leader or f"{mark}=".encode() in _read(pid, "environ")
                if ours and not _read(pid, "stat").rpartition(b") ")[2].startswith(b"Z"):
                    found.append(pid)
        return found
    import psutil

    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            grouped = sys.platform != "win32" and os.getpgid(process.pid) == leader
            if (grouped or mark in process.environ()) and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process.pid)
    return found


def _read(pid: int, name: str) -> bytes:
    with open(f"/proc/{pid}/{name}", "rb", buffering=0) as file:
        return file.readall()


def resident_bytes(processes: "set[psutil.Process]") -> int:
    import psutil

    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def end(leader: int, mark: str) -> None:
    """Kill a player's processes, and wait briefly until they are gone."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)
    elif job := _jobs.pop(mark, 0):
        _KERNEL.TerminateJobObject(c_void_p(job), 1)
        _winapi.CloseHandle(job)
    for sweep in range(_SWEEPS):
        if not (left := _living_pids(leader, mark)):
            return
        for pid in left:
            with suppress(OSError):
                os.kill(pid, signal.SIGTERM if sys.platform == "win32" else signal.SIGKILL)
        time.sleep(_FIRST_PAUSE_SECONDS * 2**sweep)


def remove(paths: Sequence[str]) -> None:
    """Remove the files and folders that a player leaves, even those that it has locked."""
    for path in paths:
        with suppress(OSError, RecursionError):
            if not os.path.isdir(path):
                os.unlink(path)
                continue
            for folder, inner, _ in os.walk(path):
                for name in (os.path.join(folder, name) for name in inner):
                    if not os.path.islink(name):
                        os.chmod(name, 0o700)
            shutil.rmtree(path, ignore_errors=True)


def tell_reaper(leader: int, mark: str, *, alive: bool, leftovers: Sequence[str] = ()) -> None:
    with _TELLING, suppress(OSError):
        pipe = _reaper().stdin
        assert pipe is not None
        pipe.write(f"{leader} {mark} {alive:d} {json.dumps(list(leftovers))}\n".encode())


@cache
def _reaper() -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-P", os.path.join(os.path.dirname(__file__), "reaper.py")]
    quiet = subprocess.DEVNULL
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, bufsize=0, **DETACHED
    )
