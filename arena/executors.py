"""Spreads work over processes of this machine, or over a Dask cluster, through one interface."""

import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import contextmanager, suppress
from importlib import util
from itertools import islice
from multiprocessing.connection import Connection
from threading import Thread
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast

from entrant.arena.process import close_all
from entrant.base.errors import InputError, RunError, printable
from entrant.base.unread import InputWarning

if TYPE_CHECKING:
    from entrant.arena.cluster.executor import ClusterExecutor

Task = TypeVar("Task")
Result = TypeVar("Result")

CONNECT_SECONDS = 10
_MOST_WINDOWS_JOBS = 61  # that a ProcessPoolExecutor takes
_SIGNAL_SECONDS = 0.5  # on Windows only a wait with an end can be interrupted

# A worker's notes of waking from Ctrl+Z, during which its players' clocks have run on.
paused: list[int] = []


class Pool(NamedTuple):
    executor: Executor
    slots: int  # how many tasks run at once
    remote: bool = False
    failures: tuple[type[BaseException], ...] = (BrokenExecutor,)  # of the workers, not the tasks

    def expect(self, players: Iterable[object]) -> None:
        """Get ready to send these to the workers, so that a refusal comes before any game."""

    def as_finished(
        self, work: Callable[[Task], Result], tasks: Iterable[Task], *, ahead: int = 0
    ) -> Iterator[tuple[Task, Result]]:
        """Run tasks in the pool, and yield each with its result as it finishes.

        A task is taken from ``tasks`` only when a slot is free. ``ahead`` more keep the workers
        busy.
        """
        waiting = iter(tasks)
        running: dict[Future[Result], Task] = {}
        try:
            while True:
                for task in islice(waiting, max(self.slots + ahead - len(running), 0)):
                    running[self.executor.submit(work, task)] = task
                if not running:
                    return
                done = wait(running, _SIGNAL_SECONDS, FIRST_COMPLETED).done
                for future in [future for future in running if future in done]:
                    yield running.pop(future), future.result()
        except self.failures as error:
            raise RunError(f"the workers were lost: {str(error) or type(error).__name__}") from None


def _tell_user(text: str) -> None:
    sys.stderr.write(f"entrant: {printable(text)}\n")  # in one piece, as it comes from any thread
    sys.stderr.flush()


@contextmanager
def open_pool(
    jobs: int,
    cluster: str | None = None,
    game: str | None = None,
    say: Callable[[str], None] = _tell_user,
) -> Iterator[Pool]:
    """Start processes, or join a cluster. Leaving the block drops unfinished work.

    A cluster's workers must have ``game``, and ``say`` is told as they come and go.
    """
    if sys.platform == "win32" and not cluster and jobs > _MOST_WINDOWS_JOBS:
        say(f"Windows allows {_MOST_WINDOWS_JOBS} workers, so that many run at a time, not {jobs}")
        jobs = _MOST_WINDOWS_JOBS
    with _dask_pool(cluster, game, say) if cluster else _local_pool(jobs) as pool:
        yield pool


@contextmanager
def _local_pool(jobs: int) -> Iterator[Pool]:
    """Open a pool of worker processes on this machine.

    Threads would not do, since their waits for each other would count as the players' time.
    """
    context = multiprocessing.get_context("spawn")
    lifeline, our_end = context.Pipe(duplex=False)
    executor = ProcessPoolExecutor(jobs, context, _start_worker, (lifeline,))
    try:
        yield Pool(executor, jobs)
    finally:
        our_end.close()
        executor.shutdown(cancel_futures=True)
        lifeline.close()


def _start_worker(lifeline: Connection) -> None:
    def close_players() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        close_all()

    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        close_all()
        os._exit(1)

    warnings.simplefilter("ignore", InputWarning)  # the parent has read the same files
    signal.signal(signal.SIGINT, lambda number, frame: None)  # Ctrl+C is the parent's to handle
    if sys.platform != "win32":
        signal.signal(signal.SIGCONT, lambda number, frame: paused.append(number))
    Thread(target=close_players).start()
    Thread(target=follow_parent, daemon=True).start()


class _ClusterPool(Pool):
    """A pool whose slots follow a cluster's workers. With none, one task may wait for a worker."""

    @property
    def slots(self) -> int:
        return max(cast("ClusterExecutor", self.executor).slots, 1)

    def expect(self, players: Iterable[object]) -> None:
        cast("ClusterExecutor", self.executor).expect(players)


@contextmanager
def _dask_pool(address: str, game: str | None, say: Callable[[str], None]) -> Iterator[Pool]:
    if util.find_spec("distributed") is None:
        raise InputError("--cluster needs Dask: pip install 'entrant[cluster]'")
    from entrant.arena.cluster.executor import open_cluster

    with open_cluster(address, CONNECT_SECONDS, game, say) as executor:
        yield _ClusterPool(executor, 1, remote=True)
