"""Helpers for tests that start and stop real runs."""

import shlex
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from engine_process import ENTRANT, PATIENCE


def python_command(*arguments):
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join([sys.executable, *map(str, arguments)])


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
