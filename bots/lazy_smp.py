"""Lazy SMP: extra threads search the same position, to fill the transposition table."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from queue import SimpleQueue
from threading import Event, Thread
from typing import Protocol, TypeVar

from entrant.bots.interface import Turn
from entrant.engines.core.clock import Deadline


class _Searcher(Protocol):
    def clear_count(self) -> None: ...


Searcher = TypeVar("Searcher", bound=_Searcher)
_Inbox = SimpleQueue[tuple[Callable[[], object], Event] | None]  # None ends its thread

# What is left for the rest of the engine where the system limits threads or address space.
SPARE_THREADS = 2
_STACK_BYTES = 8 << 20
SPARE_BYTES = 192 << 20  # a thread takes its stack and, with glibc, up to 128 MB for a heap

# Threads wait here between searches. A new one tends to share its maker's core for milliseconds.
_idle: list[_Inbox] = []
_told: set[int] = set()  # the numbers of threads that were asked for in vain
if hasattr(os, "register_at_fork"):  # a forked process has none of the threads
    os.register_at_fork(after_in_child=_idle.clear)


def make_searchers(make: Callable[[], Searcher], threads: int) -> list[Searcher]:
    """Make a searcher for each thread, or as many as leave room for their threads to start."""
    searchers = [make()]
    with suppress(MemoryError):
        while len(searchers) < threads:
            _require_room(SPARE_BYTES + len(searchers) * _STACK_BYTES)
            searchers.append(make())
    return searchers


@contextmanager
def helped_by(
    searchers: Sequence[Searcher],
    assist: Callable[[Searcher, int, Deadline], object],
    turn: Turn,
    threads: int = 0,
) -> Iterator[None]:
    """Run ``assist`` on each searcher, numbered from 1, until the block ends.

    If the system refuses some, the rest help, and the turn is warned that there are fewer than the
    ``threads`` that the user asked for.
    """
    deadline = Deadline()
    finished = []
    for searcher in searchers:
        searcher.clear_count()  # which is read before its thread wakes
    helpers, refused = _helpers(len(searchers), turn)
    try:
        for number, (inbox, searcher) in enumerate(zip(helpers, searchers, strict=False), 1):
            if turn.seconds_left > 0:  # waking many threads on few cores takes long
                inbox.put((partial(assist, searcher, number, deadline), done := Event()))
                finished.append(done)
            else:
                _idle.append(inbox)
        wanted = max(threads, len(searchers) + 1)
        if (refused or wanted > len(searchers) + 1) and wanted not in _told:
            _told.add(wanted)
            turn.warn(
                f"the system has no room for {wanted} threads; searching with {len(helpers) + 1}"
            )
        yield
    finally:
        deadline.stop()
        for done in finished:
            done.wait()


def _helpers(count: int, turn: Turn) -> tuple[list[_Inbox], bool]:
    """Return up to so many waiting threads, and whether the system refused one."""
    helpers: list[_Inbox] = []
    try:
        while len(helpers) < count and turn.seconds_left > 0:
            helpers.append(_helper())
    except MemoryError:
        return helpers, True
    except RuntimeError:  # no thread can start now, and the engine needs one for each move
        for inbox in helpers[-SPARE_THREADS:]:
            inbox.put(None)
        return helpers[:-SPARE_THREADS], True
    return helpers, False


def _helper() -> _Inbox:
    with suppress(IndexError):
        return _idle.pop()
    _require_room(SPARE_BYTES)
    inbox = _Inbox()
    Thread(target=_serve, args=(inbox,), daemon=True).start()
    return inbox


def _require_room(size: int) -> None:
    """Raise MemoryError if a limit on address space (``ulimit -v``) leaves less than this."""
    if sys.platform != "win32":
        import mmap

        try:
            mmap.mmap(-1, size, mmap.MAP_PRIVATE, prot=0).close()
        except OSError:
            raise MemoryError from None


def _serve(inbox: _Inbox) -> None:
    while order := inbox.get():
        work, done = order
        try:
            work()
            del work, order  # or a waiting thread would keep a transposition table alive
            _idle.append(inbox)
        finally:
            done.set()
