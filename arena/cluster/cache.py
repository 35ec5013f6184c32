"""A content-addressed store of files, and the folders that are laid out from it."""

import hashlib
import os
import shutil
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, mkdtemp
from typing import NamedTuple

from entrant.base.limits import MAX_WORKER_CACHE_BYTES

CHUNK_BYTES = 4 << 20
_IN_USE_SECONDS = 3600  # for so long after its last use, a file is not evicted
_ABANDONED_SECONDS = 7 * 24 * 3600


class Stored(NamedTuple):
    digest: str  # SHA-256
    size: int
    executable: bool = False


Manifest = Mapping[str, Stored | None]  # by relative path. None is a folder


class Cache:
    """Holds files by their digests, and for each run the folders that its players work in.

    Those folders have copies, so a player that writes to its files spoils no later run.
    """

    def __init__(self, folder: str) -> None:
        self._files, self._runs = Path(folder, "files"), Path(folder, "runs")

    def path(self, digest: str) -> Path:
        return self._files / digest

    def tree(self, run: str, name: str) -> Path:
        return self._runs / run / name

    def add(self, chunks: Iterable[bytes]) -> Stored:
        """Store a file that this machine has."""
        self._files.mkdir(parents=True, exist_ok=True)
        digest, size = hashlib.sha256(), 0
        with NamedTemporaryFile(dir=self._files, delete=False) as file:
            for chunk in chunks:
                digest.update(chunk)
                size += file.write(chunk)
        os.replace(file.name, self.path(digest.hexdigest()))
        return Stored(digest.hexdigest(), size)

    def lacking(self, digests: Iterable[str]) -> list[str]:
        """List the files that the cache lacks, mark the others as used, and make room."""
        lacking = []
        for digest in digests:
            try:
                os.utime(self.path(digest))
            except FileNotFoundError:
                lacking.append(digest)
        if lacking:
            self._files.mkdir(parents=True, exist_ok=True)
            self._evict()
        return lacking

    def receive(self, run: str, pieces: Iterable[tuple[Stored, int, bytes]]) -> None:
        """Take pieces of files, each at its offset. A file counts once it matches its digest."""
        for stored, offset, data in pieces:
            partial = self._files / f"{stored.digest}.{run}"
            with open(partial, "ab" if offset else "wb") as file:
                file.write(data)
            if offset + len(data) == stored.size:
                with open(partial, "rb") as whole:
                    if hashlib.file_digest(whole, "sha256").hexdigest() != stored.digest:
                        raise OSError("a file arrived damaged")
                os.replace(partial, self.path(stored.digest))

    def lay_out(self, run: str, name: str, manifest: Manifest) -> None:
        """Make a folder from stored files. It appears whole or not at all."""
        if (tree := self.tree(run, name)).exists():
            return
        tree.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(mkdtemp(dir=tree.parent))
        for path, stored in manifest.items():
            target = draft / path
            (target.parent if stored else target).mkdir(parents=True, exist_ok=True)
            if stored:
                shutil.copyfile(self.path(stored.digest), target)
                target.chmod(0o755 if stored.executable else 0o644)
        draft.rename(tree)

    def forget(self, run: str) -> None:
        shutil.rmtree(self._runs / run, ignore_errors=True)

    def _evict(self) -> None:
        """Drop the least recently used files past the limit, and what killed runs have left."""
        now, total = time.time(), 0
        with suppress(FileNotFoundError):  # another client is tidying too
            files = [(path.stat(), path) for path in self._files.iterdir()]
            for status, path in sorted(files, key=lambda each: -each[0].st_mtime):
                total += status.st_size
                if total > MAX_WORKER_CACHE_BYTES and status.st_mtime < now - _IN_USE_SECONDS:
                    path.unlink()
            for folder in self._runs.iterdir():
                if folder.stat().st_mtime < now - _ABANDONED_SECONDS:
                    self.forget(folder.name)
