"""Runs a task on a Dask worker, with the files that were sent for it.

As a program, it runs one task in a process of its own.
"""

import hashlib
import os
import pickle
import subprocess
import sys
import traceback
from contextvars import ContextVar
from functools import cache
from importlib import metadata, util
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from entrant.arena.cluster.cache import Cache
from entrant.arena.cluster.relocation import settled
from entrant.arena.players import Player
from entrant.base.errors import EntrantError, RunError
from entrant.base.registry import GAMES, entry_name
from entrant.base.version import VERSION

_PLAYED = ".played"  # marks a tree whose player has finished a task on this worker
_trees: ContextVar[Path] = ContextVar("trees")  # the folder of those of the task in hand


class Order(NamedTuple):
    pickles: list[bytes | str]  # of a function and of its arguments; a text is a stored digest
    trees: list[str]
    # For a task that imports a user's class, and so gets a process: a tree, and a folder in it.
    folder: tuple[str, str] | None
    version: str = VERSION
    alone: bool = False  # whether it gets a process even without a folder


class Call(NamedTuple):
    """A function call that runs when it is unpickled, so that Dask never has to import entrant."""

    function: Any
    arguments: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return self.function, self.arguments


def unpack(tree: str, player: bytes) -> object:
    """Restore a player on this worker, with paths to the local copy of its files.

    A player that has started on other machines has not yet shown that it can start on this one.
    """
    found = settled(pickle.loads(player), root := _trees.get() / tree)
    if isinstance(found, Player) and not found.ours:
        found.proven &= root.with_suffix(_PLAYED).exists()
    return found


def perform(store: Cache, run: str, order: Order) -> bytes:
    """Return a pickle of the task's result and its error. What is raised is the worker's fault."""
    if order.version != VERSION:
        raise RunError(f"it now has entrant {VERSION}")
    for name in order.trees:
        os.utime(store.tree(run, name).parent)  # which shows that the run is alive
        os.stat(store.tree(run, name))
    pickles = [store.path(p).read_bytes() if isinstance(p, str) else p for p in order.pickles]
    task = store.tree(run, ""), order.trees, pickles
    if not (order.folder or order.alone):
        return _outcome(*task)
    with TemporaryDirectory() as scratch:
        exchange = Path(scratch, "task")
        exchange.write_bytes(pickle.dumps(Call(_outcome, task)))
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__, exchange],
            cwd=store.tree(run, order.folder[0]) / order.folder[1] if order.folder else None,
            stdin=subprocess.DEVNULL,
        )
        if (answer := exchange.with_suffix(".done")).exists():
            return answer.read_bytes()
    culprit = "a user's class" if order.folder else "the referee"
    fault = RunError(f"{culprit} ended its process, with status {child.returncode}")
    return pickle.dumps((None, fault))


def _outcome(trees: Path, names: list[str], pickles: list[bytes]) -> bytes:
    _trees.set(trees)
    try:
        work, arguments = map(pickle.loads, pickles)
        result = work(*arguments)
        for name in names:
            (trees / name).with_suffix(_PLAYED).touch()
        return pickle.dumps((result, None))
    except Exception as error:
        if not isinstance(error, EntrantError):
            error.add_note(traceback.format_exc())
        return pickle.dumps((None, error))


@cache
def plug_in_digest(game: str) -> str | None:
    """Digest the Python source of a plug-in, as first loaded. None if it is not installed."""
    if game not in GAMES:
        return None
    GAMES[game]  # which raises if it is broken
    digest = hashlib.sha256()
    for point in list(metadata.entry_points(group=GAMES.group, name=entry_name(game)))[:1]:
        spec = util.find_spec(point.module.partition(".")[0])
        assert spec is not None
        folders = map(Path, spec.submodule_search_locations or [])
        sources = sorted(path for folder in folders for path in folder.rglob("*.py"))
        for path in sources or [Path(str(spec.origin))]:
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


if __name__ == "__main__":
    _task = Path(sys.argv[1])
    _task.with_suffix(".done").write_bytes(pickle.loads(_task.read_bytes()))
