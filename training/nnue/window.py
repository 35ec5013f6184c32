"""Manages a run's files of games: copies them in, relabels them, and turns them into examples."""

import math
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path

import numpy as np

from entrant.base.errors import InputError, reading
from entrant.training.nnue.method import Method
from entrant.training.nnue.stream import ExampleFile
from entrant.training.run import Arrays, Run, load_arrays, save_arrays

GAMES_PER_FILE = 250
HELD_OUT_FILES = 40  # one file in this many is not learnt from
LATEST_FILES = 40
_STAMP = "relabelled"  # an extra array in a file: the generation that last relabelled it


class Window:
    """The files that hold a run's latest ``games``. Their names give their order."""

    def __init__(self, run: Run, games: int) -> None:
        self._run = run
        every = games_in(run.folder)
        self.paths = every[-math.ceil(games / GAMES_PER_FILE) :]
        self._held_out = set(every[1::HELD_OUT_FILES])

    def stalest(self, share: float, generation: int) -> list[Path]:
        """Choose the files that this generation has yet to relabel, the oldest labels first."""
        earlier = [path for path in self.paths if _played_in(path) != generation]
        ages = {path: _labelled_in(path) for path in earlier}
        left = [path for path in earlier if ages[path] != generation]
        wanted = math.ceil(round(share * len(self.paths), 6)) - (len(earlier) - len(left))
        return sorted(left, key=ages.__getitem__)[: max(wanted, 0)]

    def relabel(
        self, search: Callable[[Arrays], Arrays], paths: Iterable[Path], generation: int
    ) -> Iterator[Path]:
        """Replace each file with its games as searched again, and yield it once that is done."""
        for path, games in self._on_workers(search, paths):
            save_arrays(path, {**games, _STAMP: np.array([generation])})
            yield path

    @contextmanager
    def examples(self, method: Method) -> Iterator[tuple[list[ExampleFile], list[ExampleFile]]]:
        """Write the examples to a temporary folder. Give the training and the held-out files.

        If either kind is missing, as in a window of one file, the other has to serve as both.
        """
        folder, files = self._run.folder / "examples.tmp", {}
        folder.mkdir(exist_ok=True)
        try:
            self._run.display.start(0, len(self.paths))
            for done, (path, found) in enumerate(self._on_workers(method.examples, self.paths), 1):
                if positions := int(np.count_nonzero(found["kept"])):
                    save_arrays(copy := folder / path.name, found, durable=False)
                    files[path] = ExampleFile(copy, positions, copy.stat().st_size)
                self._run.display.advance(done)
            if not files:
                raise InputError(f"{self._run.folder}: it has no positions to learn from")
            learnt = [files[path] for path in sorted(files.keys() - self._held_out)]
            held_out = [files[path] for path in sorted(files.keys() & self._held_out)]
            yield learnt or held_out, held_out or learnt[:1]
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def _on_workers(
        self, work: Callable[[Arrays], Arrays], paths: Iterable[Path]
    ) -> Iterator[tuple[Path, Arrays]]:
        """Send the files' contents to the workers, which need not see the run's folder."""
        tasks = ((str(path), _load_games(path)) for path in paths)
        for task, result in self._run.pool.as_finished(partial(_on_games, work), tasks, ahead=1):
            yield Path(task[0]), result


def games_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("games-*.npz"))


def latest_games(folder: Path, generation: int) -> Iterator[Arrays]:
    """Read the last few files of games from before this generation."""
    earlier = [path for path in games_in(folder) if _played_in(path) < generation]
    return map(_load_games, earlier[-LATEST_FILES:])


def games_path(folder: Path, generation: int, first_game: int) -> Path:
    return folder / f"games-{generation:04}-{first_game:08}.npz"


def require_games(method: Method, folder: Path) -> None:
    """Refuse a folder unless it has files of games, and the first is of this game and method."""
    if not (paths := games_in(folder)):
        raise InputError(f"{folder}: it has no files games-*.npz; give the folder of an nnue run")
    with reading(f"{paths[0]}: not games of entrant train {method.game} nnue"):
        method.examples(_load_games(paths[0]))


def copy_games(source: Path, folder: Path, generation: int, number: int) -> int:
    """Copy another run's files of games, and count them. No file is ever copied in twice.

    Their names sort just before this generation's own, and end with a digest of their contents.
    """
    present, copied = {path.stem.rpartition("-")[2] for path in games_in(folder)}, 0
    for index, path in enumerate(games_in(source)):
        games = _load_games(path)
        digest = sha256(b"".join(games[name].tobytes() for name in sorted(games))).hexdigest()[:16]
        if digest not in present:
            name = f"games-{generation - 1:04}-from-{number:03}-{index:08}-{digest}.npz"
            save_arrays(folder / name, games)
            copied += 1
    return copied


def _load_games(path: Path) -> Arrays:
    return {name: values for name, values in load_arrays(path).items() if name != _STAMP}


def _played_in(path: Path) -> int:
    found = re.match(r"games-(\d+)-", path.name)
    return int(found[1]) if found else 0


def _labelled_in(path: Path) -> int:
    stamp = load_arrays(path).get(_STAMP)
    with reading(str(path)):
        return _played_in(path) if stamp is None else int(stamp[0])


def _on_games(work: Callable[[Arrays], Arrays], task: tuple[str, Arrays]) -> Arrays:
    """Run in a worker, and name the file if its games are damaged."""
    with reading(task[0]):
        return work(task[1])
