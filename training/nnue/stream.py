"""Streams shuffled batches from files of examples, in a bounded amount of memory.

Each pass shuffles the files and deals them into buffers, and then shuffles each buffer's positions.
The order depends only on the seed and the files, so a resumed run can go straight to any step.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import lru_cache
from itertools import count, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from entrant.training.nnue.examples import Examples, Positions, joined
from entrant.training.run import load_arrays

Item = TypeVar("Item")
Result = TypeVar("Result")

BUFFER_BYTES = 128 << 20  # of examples that are shuffled together
MAX_THREADS = 8  # that prepare batches


class ExampleFile(NamedTuple):
    path: Path
    positions: int  # to learn from, which must be at least one
    size: int  # in bytes


class _Buffer(NamedTuple):
    files: tuple[ExampleFile, ...]
    seed: tuple[int, ...]
    batches: range  # the numbers of those that are wanted


def load(files: Sequence[ExampleFile]) -> Positions:
    return joined([load_arrays(file.path) for file in files])


class Stream:
    """An endless, repeatable sequence of batches. No position comes twice in one pass."""

    def __init__(self, files: Sequence[ExampleFile], batch: int, seed: int) -> None:
        self._files, self._batch, self._seed = files, batch, seed
        self.positions = sum(file.positions for file in files)

    def batches(
        self, steps: range, prepare: Callable[[Examples, NDArray[Any]], Result], threads: int
    ) -> Generator[Result, None, None]:
        """Yield the batches of these steps. Threads read and prepare the next ones meanwhile."""
        threads = min(threads, MAX_THREADS)
        with closing(self._picks(steps)) as picks:
            yield from _prefetched(lambda each: prepare(*each), picks, threads, threads + 1)

    def _picks(self, steps: range) -> Generator[tuple[Examples, NDArray[Any]], None, None]:
        load_once = lru_cache(1)(load)  # a window that fits one buffer is read only once

        def shuffled(buffer: _Buffer) -> tuple[Examples, NDArray[Any], range]:
            examples, kept = load_once(buffer.files)
            return examples, np.random.default_rng(buffer.seed).permutation(kept), buffer.batches

        with closing(_prefetched(shuffled, self._buffers(steps), 1, 1)) as buffers:
            for examples, rows, batches in buffers:
                for number in batches:
                    yield examples, rows[number * self._batch :][: self._batch]

    def _buffers(self, steps: range) -> Iterator[_Buffer]:
        """Plan the buffers that these steps need, without reading any file."""
        files, first = self._files, 0
        per_pass = min(-(-sum(file.size for file in files) // BUFFER_BYTES), len(files))
        for epoch in count():
            order = np.random.default_rng([self._seed, epoch]).permutation(len(files))
            for number, share in enumerate(np.array_split(order, per_pass), 1):
                if first >= steps.stop:
                    return
                chosen = tuple(files[index] for index in sorted(share))
                # The positions that do not fill a last batch are left out of this pass.
                batches = max(sum(file.positions for file in chosen) // self._batch, 1)
                if wanted := range(max(steps.start - first, 0), min(steps.stop - first, batches)):
                    yield _Buffer(chosen, (self._seed, epoch, number), wanted)
                first += batches


def _prefetched(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int, ahead: int
) -> Generator[Result, None, None]:
    """Yield each item's result in order, while threads work on the next ``ahead`` items."""
    with ThreadPoolExecutor(threads) as executor:
        futures = (executor.submit(work, item) for item in items)
        pending = deque(islice(futures, ahead))
        while pending:
            result = pending.popleft().result()
            pending.extend(islice(futures, 1))
            yield result
