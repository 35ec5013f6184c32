"""Ends a process that has run a user's code: as Python would, but within a stated time.

The interpreter's own exit waits for ever for a thread, and never closes a file that a daemon thread
can still reach. This file imports nothing of entrant, since the host of a contest's submissions
also runs it where entrant is out of reach.
"""

import atexit
import faulthandler
import gc
import io
import os
import stat
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NoReturn

THREAD_SECONDS = 1.0  # for the threads that are not daemons
HANDLER_SECONDS = 4.0  # by then the atexit handlers must have run too
GRACE_SECONDS = 5.0  # by then the process has gone, whatever it was doing
LONGEST_EXIT_SECONDS = GRACE_SECONDS + 1  # from the end of input, with the last searches
_STEP_SECONDS = 0.3

_ending = threading.Lock()


def end_process(status: int, tidy: Callable[[], object] = lambda: None) -> NoReturn:
    """Join the threads, run the atexit handlers, ``tidy``, close the files, and exit.

    Any thread may call it. The first caller's status holds.
    """
    if not _ending.acquire(blocking=False):
        _wait_for_the_end()
    handlers, start = threading.Lock(), time.monotonic()

    def finish() -> None:
        if not handlers.acquire(blocking=False):
            _wait_for_the_end()
        try:
            atexit._run_exitfuncs()
            threading.excepthook = lambda args: None  # daemons now lose what they were using
            _end_workers()
            tidy()
        finally:
            _close_and_exit(status)

    def enforce() -> None:
        time.sleep(THREAD_SECONDS)
        if not handlers.locked():
            _end_workers()  # or multiprocessing's own handler would wait for a stuck one
            threading.Thread(target=finish, daemon=True).start()
        time.sleep(max(start + HANDLER_SECONDS - time.monotonic(), 0))
        _end_workers()
        time.sleep(_STEP_SECONDS)
        threading.Thread(target=_close_and_exit, args=[status], daemon=True).start()
        time.sleep(_STEP_SECONDS)
        os._exit(status)

    try:
        # This watchdog is in C, so it ends even a call that keeps the interpreter's lock.
        nowhere = os.open(os.devnull, os.O_WRONLY)
        faulthandler.dump_traceback_later(GRACE_SECONDS, exit=True, file=nowhere)
        threading.Thread(target=enforce, daemon=True).start()
        threading._shutdown()  # type: ignore[attr-defined]  # it also shuts down the executors
    finally:
        finish()
    _wait_for_the_end()


def _wait_for_the_end() -> NoReturn:
    while True:
        time.sleep(GRACE_SECONDS)


def _end_workers() -> None:
    if multiprocessing := sys.modules.get("multiprocessing"):
        with suppress(Exception):
            for worker in multiprocessing.active_children():
                worker.kill()


def _close_and_exit(status: int) -> None:
    try:
        standard = [sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__]
        for file in _open_files(standard):
            try:
                file.close()
            except OSError as error:
                name = getattr(file, "name", "a file")
                print(f"entrant: {name}: cannot write: {error.strerror}", file=sys.stderr)
            except Exception:  # a class of the user's may do anything
                continue
        for stream in filter(None, standard):
            with suppress(Exception):
                stream.flush()
    finally:
        os._exit(status)


def _open_files(standard: Sequence[Any]) -> list[io.IOBase]:
    """List the buffered files on disk that are being written, each before those that it wraps."""
    spared = {id(each) for stream in standard for each in (stream, getattr(stream, "buffer", None))}
    base, found = io.IOBase.__mro__[1], []  # the class in C, whose check calls no user's code
    for each in gc.get_objects():
        if issubclass(type(each), base) and id(each) not in spared:
            with suppress(Exception):
                if each.writable() and stat.S_ISREG(os.fstat(each.fileno()).st_mode):
                    found.append(each)
    # Gzip's files come between these layers.
    layers: dict[type, int] = {io.TextIOWrapper: 0, io.BufferedWriter: 2, io.BufferedRandom: 2}
    buffered = [each for each in found if not isinstance(each, io.FileIO)]
    return sorted(buffered, key=lambda each: layers.get(type(each), 1))
