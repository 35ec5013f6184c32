"""A cluster as an ``Executor``, whose event loop has a thread of its own."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

from entrant.arena.cluster.cache import Cache
from entrant.arena.cluster.connection import connect
from entrant.arena.cluster.dispatch import CENSUS_SECONDS, Dispatcher
from entrant.arena.cluster.packing import Packer, Parcel


class ClusterExecutor(Executor):
    """Runs calls on a cluster. A ``Player`` or ``BotConfig`` in a call takes its files along."""

    def __init__(self, packer: Packer, dispatcher: Dispatcher, watch: "asyncio.Task[Any]") -> None:
        self._packer, self._dispatcher, self._watch = packer, dispatcher, watch

    @property
    def slots(self) -> int:
        """Count the threads of the fit workers, as they are now."""
        return self._dispatcher.slots

    def expect(self, players: Iterable[object]) -> None:
        """Take the copies of these players' files now."""
        self._packer.pack(None, tuple(players))

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        parcel = self._packer.pack(partial(work, **keywords), arguments)
        return asyncio.run_coroutine_threadsafe(self._perform(parcel), self._watch.get_loop())

    async def _perform(self, parcel: Parcel) -> Any:
        return await _unless_failed(self._watch, self._dispatcher.perform(parcel))


@contextmanager
def open_cluster(
    address: str, seconds: float, game: str | None, say: Callable[[str], None]
) -> Iterator[ClusterExecutor]:
    """Connect within ``seconds``, and wait for a worker that is fit to play the game."""
    opened: Future[ClusterExecutor] = Future()

    async def serve(copies: Cache) -> None:
        async with connect(address, seconds) as client:
            dispatcher = Dispatcher(client, address, copies, game, say)
            watch = asyncio.create_task(dispatcher.watch())
            try:
                await _unless_failed(watch, dispatcher.ready.wait())
                opened.set_result(ClusterExecutor(Packer(copies, say), dispatcher, watch))
                await asyncio.Event().wait()  # until it is cancelled
            finally:
                watch.cancel()
                await dispatcher.tidy()

    def run_loop() -> None:
        try:
            with runner, suppress(asyncio.CancelledError):
                loop.run_until_complete(serving)
        except Exception as error:
            opened.set_exception(error)

    with TemporaryDirectory(prefix="entrant-") as folder:
        runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        loop = runner.get_loop()
        loop.set_exception_handler(lambda loop, context: None)  # of Dask's tasks, cut short
        serving = loop.create_task(serve(Cache(folder)))
        (thread := Thread(target=run_loop, daemon=True)).start()
        try:
            while not wait([opened], CENSUS_SECONDS).done:  # on Windows, Ctrl+C needs a timeout
                pass
            yield opened.result()
        finally:
            with suppress(RuntimeError):  # the loop has ended by itself
                loop.call_soon_threadsafe(serving.cancel)
            thread.join()


async def _unless_failed(watch: "asyncio.Task[Any]", work: Any) -> Any:
    """Return the work's result, or raise what has ended the watch over the cluster."""
    task = asyncio.create_task(work)
    try:
        await asyncio.wait([task, watch], return_when=asyncio.FIRST_COMPLETED)
        return (task if task.done() else watch).result()
    finally:
        task.cancel()
