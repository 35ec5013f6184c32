"""Extra threads that search the same position, for what they leave in the hash table."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Thread
from typing import TypeVar

from entrant.bots.interface import Turn
from entrant.engines.core.clock import Deadline

Searcher = TypeVar("Searcher")


@contextmanager
def helped_by(
    searchers: Sequence[Searcher], assist: Callable[[Searcher, int, Deadline], object], turn: Turn
) -> Iterator[None]:
    """Run ``assist`` on each searcher, numbered from 1, until the block ends."""
    deadline = Deadline()
    threads = []
    try:
        for number, searcher in enumerate(searchers, 1):
            if turn.seconds_left > 0:  # starting many threads on few cores takes long
                thread = Thread(target=assist, args=(searcher, number, deadline), daemon=True)
                thread.start()
                threads.append(thread)
        yield
    finally:
        deadline.stop()
        for thread in threads:
            thread.join()
