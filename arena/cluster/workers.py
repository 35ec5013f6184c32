"""The client's end of one Dask worker: it probes it, sends it files, and has it run tasks."""

import asyncio
import pickle
import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any
from uuid import uuid4

import distributed

from entrant.arena.cluster import remote
from entrant.arena.cluster.cache import CHUNK_BYTES, Cache, Stored
from entrant.arena.cluster.packing import Parcel
from entrant.base.errors import EntrantError
from entrant.base.registry import GAMES
from entrant.base.version import VERSION

Piece = tuple[Stored, int, bytes]


class Worker:
    """Stands for a worker during one run. Only ``run`` takes up one of its threads."""

    def __init__(self, client: Any, address: str, facts: Mapping[str, Any], run: str) -> None:
        name = str(facts.get("name", address))
        self.label = f"worker {address}" if name == address else f"worker {name} ({address})"
        self.threads = int(facts["nthreads"])
        self.gone = asyncio.Event()
        self._client, self._address, self._run = client, address, run
        self._folder = f"{facts['local_directory']}/entrant"  # which Dask removes with the worker
        self._sent: set[str] = set()  # the trees that it has
        self._sending = asyncio.Lock()

    async def probe(self, game: str | None) -> str | None:
        """Say why this worker is unfit, if it is. A task that it cannot import would crash it."""
        if (dask := await self._look_up("distributed:__version__")) != distributed.__version__:
            return f"it has Dask {dask}, but the run has {distributed.__version__}"
        if (version := await self._look_up("entrant.base.version:VERSION")) is None:
            return "entrant is not installed there"
        if version != VERSION:
            return f"it has entrant {version}, but the run has {VERSION}"
        if await self._look_up(f"{remote.__name__}:__name__") is None:
            return f"its entrant {version} is older than this one, or lacks a dependency"
        if game and not GAMES.is_ours(game):
            if (theirs := await self._call(remote.plug_in_digest, game)) is None:
                return f"the plug-in for {game} is not installed there"
            if theirs != remote.plug_in_digest(game):
                return f"its plug-in for {game} differs from this one; update it, and restart it"
        return None

    async def supply(self, parcel: Parcel, copies: Cache) -> None:
        """Send those of a task's files that it lacks."""
        async with self._sending:
            trees = {name: each for name, each in parcel.trees.items() if name not in self._sent}
            files = [file for each in trees.values() for file in each.values() if file]
            wanted = {file.digest: file for file in [*files, *parcel.pickles]}
            lacking = await self._on_cache("lacking", list(wanted)) if wanted else []
            for pieces in _messages((wanted[digest] for digest in lacking), parcel, copies):
                await self._on_cache("receive", self._run, pieces)
            for name, manifest in trees.items():
                await self._on_cache("lay_out", self._run, name, manifest)
                self._sent.add(name)

    async def run(self, parcel: Parcel) -> bytes:
        """Run a task on this worker and no other, and return its outcome's pickle."""
        call = remote.Call(remote.perform, (self._cache(), self._run, parcel.order))
        future = self._client.submit(
            pickle.loads, pickle.dumps(call), key=f"entrant-{uuid4().hex}", workers=[self._address]
        )
        try:
            outcome: bytes = await future
            return outcome
        finally:
            future.release()

    async def tidy(self) -> None:
        if self._sent:
            await self._on_cache("forget", self._run)

    def blamed(self, error: Exception) -> Exception:
        """Name this worker in a task's error, and show paths as the client has them."""
        root = rf"{re.escape(self._folder)}.runs.{self._run}.\w+"
        error.__notes__ = [re.sub(root, "", note) for note in getattr(error, "__notes__", [])]
        if isinstance(error, EntrantError) and error.args:
            error.args = (f"{self.label}: {re.sub(root, '', str(error.args[0]))}", *error.args[1:])
        elif isinstance(error, OSError) and error.strerror:
            error.strerror += f", on {self.label}"
        else:
            error.add_note(f"on {self.label}")
        return error

    def _cache(self) -> remote.Call:
        return remote.Call(Cache, (self._folder,))  # made there, since its paths may be Windows's

    async def _on_cache(self, method: str, *arguments: object) -> Any:
        return await self._call(getattr(Cache, method), self._cache(), *arguments)

    async def _look_up(self, name: str) -> Any:
        try:
            return await self._call(pkgutil.resolve_name, name)
        except (ImportError, AttributeError):
            return None

    async def _call(self, function: Callable[..., object], *arguments: object) -> Any:
        """Call a function there, beside its tasks and off its event loop."""
        answers = await self._client.run(
            asyncio.to_thread, function, *arguments, workers=[self._address]
        )
        return answers[self._address]


def _messages(files: Iterable[Stored], parcel: Parcel, copies: Cache) -> Iterator[list[Piece]]:
    """Cut large files up and put small ones together, so that no message takes much memory."""
    pieces: list[Piece] = []
    size = 0
    for file in files:
        for offset in range(0, file.size or 1, CHUNK_BYTES):
            if file in parcel.pickles:
                data = parcel.pickles[file][offset : offset + CHUNK_BYTES]
            else:
                with open(copies.path(file.digest), "rb") as source:
                    source.seek(offset)
                    data = source.read(CHUNK_BYTES)
            pieces.append((file, offset, data))
            if (size := size + len(data)) >= CHUNK_BYTES:
                yield pieces
                pieces, size = [], 0
    if pieces:
        yield pieces
