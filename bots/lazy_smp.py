"""Lazy SMP: extra threads search the same position, to fill the transposition table."""

import os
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
_Inbox = SimpleQueue[tuple[Callable[[], object], Event]]

# Threads wait here between searches. A new one tends to share its maker's core for milliseconds.
_idle: list[_Inbox] = []
if hasattr(os, "register_at_fork"):  # a forked process has none of the threads
    os.register_at_fork(after_in_child=_idle.clear)


@contextmanager
def helped_by(
    searchers: Sequence[Searcher], assist: Callable[[Searcher, int, Deadline], object], turn: Turn
) -> Iterator[None]:
    """Run ``assist`` on each searcher, numbered from 1, until the block ends."""
    deadline = Deadline()
    finished = []
    try:
        for number, searcher in enumerate(searchers, 1):
            searcher.clear_count()  # which is read before its thread wakes
            if turn.seconds_left > 0:  # starting many threads on few cores takes long
                _helper().put((partial(assist, searcher, number, deadline), done := Event()))
                finished.append(done)
        yield
    finally:
        deadline.stop()
        for done in finished:
            done.wait()


def _helper() -> _Inbox:
    with suppress(IndexError):
        return _idle.pop()
    inbox = _Inbox()
    Thread(target=_serve, args=(inbox,), daemon=True).start()
    return inbox


def _serve(inbox: _Inbox) -> None:
    while True:
        work, done = inbox.get()
        try:
            work()
            del work  # or a waiting thread would keep a transposition table alive
            _idle.append(inbox)
        finally:
            done.set()
