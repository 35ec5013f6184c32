"""Hands tasks to whichever fit workers a cluster has at the moment.

Each task is pinned to one worker, since Dask would also give it to those that are unfit or lack its
files. All of this runs on one event loop.
"""

import asyncio
import pickle
import time
from collections.abc import Callable, Coroutine
from typing import Any, NoReturn
from uuid import uuid4

from entrant.arena.cluster.cache import Cache
from entrant.arena.cluster.connection import cause
from entrant.arena.cluster.packing import Parcel
from entrant.arena.cluster.workers import Worker
from entrant.base.errors import RunError

CENSUS_SECONDS = 0.25
SILENCE_SECONDS = 60  # after which a scheduler is taken to be lost
UNFIT_SECONDS = 20  # for which a run that has met only unfit workers waits for another
MAX_LOSSES = 8  # of one task, after which it is taken to be what ends the workers
_NOTICE_SECONDS = 2  # that a scheduler may need to notice a dead worker
_TIDY_SECONDS = 2


class Dispatcher:
    def __init__(
        self, client: Any, address: str, copies: Cache, game: str | None, say: Callable[[str], None]
    ) -> None:
        self.slots = 0
        self.ready = asyncio.Event()  # a fit worker has been found
        self._client, self._address, self._copies = client, address, copies
        self._game, self._say, self._run = game, say, uuid4().hex[:12]
        self._known: dict[str, Worker] = {}
        self._fit: set[Worker] = set()
        self._unfit: dict[Worker, str] = {}
        self._failures: dict[str, int] = {}  # in a row, by label
        self._free: asyncio.Queue[Worker] = asyncio.Queue()  # an entry for each idle thread
        self._probes: set[asyncio.Task[None]] = set()
        self._waiting = False
        self._last_refusal = 0.0

    async def watch(self) -> NoReturn:
        """Follow the workers as they come and go. Raises RunError when the run cannot go on."""
        while True:
            census = asyncio.create_task(self._census())
            try:
                for _ in range(round(SILENCE_SECONDS / CENSUS_SECONDS)):
                    await asyncio.sleep(CENSUS_SECONDS)
                    if census.done() or self._client.status != "running":
                        break
                if self._client.status != "running" or not census.done() or census.exception():
                    raise RunError(f"{self._address}: the scheduler was lost")
            finally:
                census.cancel()
            if self._fit or self._probes:
                continue
            overdue = time.monotonic() > self._last_refusal + UNFIT_SECONDS
            if self._unfit and overdue and not self.ready.is_set():
                worker, why = next(iter(self._unfit.items()))
                raise RunError(f"{self._address}: no worker is fit; {worker.label}: {why}")
            if not self._waiting:
                self._waiting = True
                self._say(f"waiting for a worker to join {self._address}; Ctrl+C stops the run")

    async def perform(self, parcel: Parcel) -> Any:
        """Run a task on the next free thread, and again elsewhere if that worker is lost."""
        losses = 0
        while losses < MAX_LOSSES:
            if (worker := await self._free.get()) not in self._fit:
                continue
            try:
                outcome = await self._attempt(worker, parcel)
            finally:
                self._free.put_nowait(worker)
            if outcome is None:
                losses += 1
                continue
            result, error = pickle.loads(outcome)
            if error:
                raise worker.blamed(error)
            return result
        raise RunError(f"one task has lost {losses} workers; the last was {worker.label}")

    async def tidy(self) -> None:
        """Remove the run's folders from the workers. The files stay in their caches."""
        if self._client.status == "running":
            chores = [asyncio.wait_for(worker.tidy(), _TIDY_SECONDS) for worker in self._fit]
            await asyncio.gather(*chores, return_exceptions=True)

    async def _census(self) -> None:
        present = await self._client.scheduler.ncores()
        for address in self._known.keys() - present.keys():
            self._drop(worker := self._known.pop(address), "has left")
            self._unfit.pop(worker, None)
        if any(each not in self._known or self._known[each].gone.is_set() for each in present):
            for address, facts in (await self._client.scheduler.identity())["workers"].items():
                if address not in self._known or self._known[address].gone.is_set():
                    worker = self._known[address] = Worker(self._client, address, facts, self._run)
                    self._probes.add(probe := asyncio.create_task(self._admit(worker)))
                    probe.add_done_callback(self._probes.discard)

    async def _admit(self, worker: Worker) -> None:
        try:
            probe = asyncio.wait_for(worker.probe(self._game), SILENCE_SECONDS)
            why = await _while_present(worker, probe)
        except Exception as error:
            why = f"it could not be probed: {cause(error)}"
        if worker.gone.is_set():
            return
        if why:
            self._refuse(worker, why)
            return
        if self._waiting:
            self._say(f"{worker.label} has joined")
        self._fit.add(worker)
        self._waiting, self.slots = False, self.slots + worker.threads
        for _ in range(worker.threads):
            self._free.put_nowait(worker)
        self.ready.set()

    async def _attempt(self, worker: Worker, parcel: Parcel) -> bytes | None:
        """Return the outcome's pickle, or None if the worker has left or failed."""

        async def supply_and_run() -> bytes:
            await worker.supply(parcel, self._copies)
            return await worker.run(parcel)

        try:
            outcome: bytes | None = await _while_present(worker, supply_and_run())
        except Exception as error:
            if worker in self._fit:
                self._fail(worker, cause(error))
            return None
        if outcome is not None:
            self._failures.pop(worker.label, None)
        return outcome

    def _fail(self, worker: Worker, why: str) -> None:
        """Handle a worker's failure, and refuse the worker if it has failed before.

        After a first failure it is probed again, since it may have been restarted at the same
        address.
        """
        self._failures[worker.label] = self._failures.get(worker.label, 0) + 1
        if self._failures[worker.label] == 1:
            self._drop(worker, f"has failed ({why})")
            return
        self._fit.remove(worker)
        self.slots -= worker.threads
        self._refuse(worker, why)

    def _refuse(self, worker: Worker, why: str) -> None:
        self._unfit[worker], self._last_refusal = why, time.monotonic()
        self._say(f"{worker.label} gets no work: {why}")

    def _drop(self, worker: Worker, event: str) -> None:
        worker.gone.set()
        if worker in self._fit:
            self._fit.remove(worker)
            self.slots -= worker.threads
            self._say(f"{worker.label} {event}; its unfinished work goes to others")


async def _while_present(worker: Worker, work: Coroutine[Any, Any, Any]) -> Any:
    """Return the work's result, or None if the worker leaves first or is found to have left."""
    task, gone = asyncio.create_task(work), asyncio.create_task(worker.gone.wait())
    try:
        await asyncio.wait([task, gone], return_when=asyncio.FIRST_COMPLETED)
        if not task.done():
            return None
        if error := OSError("its task was cancelled") if task.cancelled() else task.exception():
            if (await asyncio.wait([gone], timeout=_NOTICE_SECONDS))[0]:
                return None
            raise error
        return task.result()
    finally:
        task.cancel()
        gone.cancel()
