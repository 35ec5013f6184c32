"""Helpers for tests that start and stop real runs."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from engine_process import ENTRANT, PATIENCE

from entrant.arena.players import join_command

# How a match reports a player that has run os.kill(os.getpid(), 9).
KILLED = "exited with status 9" if sys.platform == "win32" else "was ended by signal 9"


def python_command(*arguments):
    return join_command([sys.executable, *map(str, arguments)])


def script(name, *arguments):
    return python_command(Path(__file__).with_name(name), *arguments)


class Run(subprocess.Popen):
    """A process that is killed when its test fails, so that the test does not wait for ever."""

    def __exit__(self, kind, error, traceback):
        if error is not None:
            self.kill()
        super().__exit__(kind, error, traceback)


def start(*arguments, **options):
    pipe = subprocess.PIPE
    command = [*ENTRANT, *map(str, arguments)]
    return Run(command, stdout=pipe, stderr=pipe, text=True, **options)


def wait_until(condition):
    end = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.02)


def lines_in(path):
    return path.read_text().splitlines() if path.exists() else []


def living(pids):
    alive = []
    for pid in pids:
        with suppress(psutil.NoSuchProcess):
            if psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE:
                alive.append(pid)
    return alive
