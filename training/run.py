"""Keeps a training run's folder, checkpoint, time limit, workers, progress bar and curves.

with open_run(options, "GAME METHOD", settings, Chart("steps", [["loss"]])) as run:
    learner = Learner(run.state, run.load_arrays())  # both are empty in a new run
    for step in run.steps(learner.done, total):
        run.record(step, {"loss": learner.advance(run.pool)})
        run.save(learner.state(), learner.arrays())
"""

import io
import json
import math
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from entrant.arena.executors import Pool, open_pool
from entrant.arena.journal import Journal
from entrant.arena.views.curves import curves_svg
from entrant.arena.views.progress import Display, open_display
from entrant.base import formats
from entrant.base.errors import InputError, RunError, quote, reading
from entrant.base.files import read_json_object, write_atomically
from entrant.engines.core.clock import now

if TYPE_CHECKING:  # numpy is slow to load, and not every run needs it
    from numpy.typing import NDArray

CHECKPOINT_SECONDS = 10

Json = dict[str, Any]
Arrays = Mapping[str, "NDArray[Any]"]


class Options(NamedTuple):
    """Holds the flags that every run has. Only the seed must stay the same when it resumes."""

    out: Path
    seed: int = 0
    minutes: float | None = None  # counted from this start
    jobs: int = 1
    cluster: str | None = None
    game: str | None = None  # the game that a cluster's workers must have


class Chart(NamedTuple):
    unit: str  # what the history counts, such as "generation"
    panels: Sequence[Sequence[str]]  # the names of the measures that share each scale


class Run:
    """Tracks a run. Its checkpoint is written whole, so a kill loses only what followed it."""

    def __init__(self, options: Options, chart: Chart, display: Display, stack: ExitStack) -> None:
        self.folder, self.seed = options.out, options.seed
        self.state: Json = {}  # as last saved
        self.history: list[Json] = []
        self.display = display
        self.checkpoint = self.folder / "checkpoint.json"
        self._options, self._chart, self._stack = options, chart, stack
        self._started = self._saved = now()
        self._earlier_seconds = 0.0
        self._arrays_number = 0
        if self.checkpoint.exists():
            self._restore(read_json_object(self.checkpoint))

    @cached_property
    def pool(self) -> Pool:
        """Return the workers of ``-j`` or ``--cluster``, and start them at first use."""
        options = self._options
        return self._stack.enter_context(open_pool(options.jobs, options.cluster, options.game))

    @property
    def seconds(self) -> float:
        """Tell how long the run has trained, over all the times it was started."""
        return self._earlier_seconds + now() - self._started

    @property
    def seconds_left(self) -> float:
        minutes = self._options.minutes
        return math.inf if minutes is None else self._started + 60 * minutes - now()

    @property
    def save_is_due(self) -> bool:
        """Tell whether it is time for a checkpoint, where steps are too short for one each."""
        return now() > self._saved + CHECKPOINT_SECONDS

    def steps(self, done: int, total: int | None) -> Iterator[int]:
        """Count on from ``done``: once, and then while the longest step so far fits the time."""
        longest = 0.0
        self.display.start(done, total)
        while (total is None or done < total) and not (longest and longest > self.seconds_left):
            start, done = now(), done + 1
            yield done
            longest = max(longest, now() - start, 1e-9)
            self.display.advance(done)

    def record(self, at: float, measures: Mapping[str, float], remark: str = "") -> None:
        """Add a point to the curves, and report it. A point need not have every measure."""
        if wild := [name for name, value in measures.items() if not math.isfinite(value)]:
            raise RunError(f"{self.folder}: training has diverged: the {wild[0]} is not finite")
        self.history.append({"at": at, **{name: round(v, 6) for name, v in measures.items()}})
        status = ", ".join(f"{name} {value:.4g}" for name, value in measures.items())
        line = f"{self._chart.unit} {at}: {'; '.join(filter(None, [status, remark]))}"
        self.display.say(status, [line])

    def save(self, state: Json, arrays: Arrays | None = None) -> None:
        """Write the state and arrays in one atomic step. Without ``arrays``, the last ones stay."""
        if arrays is not None:
            save_arrays(self._arrays_path(self._arrays_number + 1), arrays)
            self._arrays_number += 1
        fields = {
            "version": formats.CHECKPOINT.version,
            "seconds": round(self.seconds, 1),
            "arrays": self._arrays_number,
            "unit": self._chart.unit,
            "history": self.history,
            "state": state,
        }
        write_atomically(self.checkpoint, json.dumps(fields))
        self.state, self._saved = state, now()
        for path in self.folder.glob("checkpoint-*.npz"):
            if path != self._arrays_path(self._arrays_number):
                path.unlink()
        self._draw()

    def load_arrays(self) -> dict[str, "NDArray[Any]"]:
        return load_arrays(self._arrays_path(self._arrays_number)) if self._arrays_number else {}

    def _arrays_path(self, number: int) -> Path:
        return self.folder / f"checkpoint-{number}.npz"

    def _restore(self, fields: Json) -> None:
        with reading(str(self.checkpoint)):
            fields = formats.CHECKPOINT.upgrade(fields)
            self.state, self.history = dict(fields["state"]), list(fields["history"])
            self._earlier_seconds = float(fields["seconds"])
            self._arrays_number = int(fields["arrays"])
            if not all(
                math.isfinite(v) for row in self.history for v in (row["at"], *row.values())
            ):
                raise ValueError

    def _draw(self) -> None:
        panels = [
            {
                name: [(row["at"], row[name]) for row in self.history if name in row]
                for name in names
            }
            for names in self._chart.panels
        ]
        picture = curves_svg(self._chart.unit, [each for each in panels if any(each.values())])
        write_atomically(self.folder / "curves.svg", picture, durable=False)


@contextmanager
def open_run(
    options: Options, kind: str, terms: Mapping[str, object], chart: Chart
) -> Iterator[Run]:
    """Begin in an empty folder, or resume a run of the same kind, seed and settings (``terms``)."""
    journal = Journal(options.out, "training")
    with journal.locked(), open_display(0, None) as display, ExitStack() as stack:
        _claim(journal, kind, json.loads(json.dumps({"seed": options.seed, **terms})))
        yield Run(options, chart, display, stack)


def _claim(journal: Journal, kind: str, settings: Json) -> None:
    folder = journal.path.parent
    if all(path.name.startswith("journal.") for path in folder.iterdir()):
        journal.begin({"kind": kind, "terms": settings})  # no earlier run has left any work
        return
    if not journal.path.exists():
        raise InputError(f"{folder}: the folder is not empty and holds no training run")
    header = journal.header()
    with reading(str(journal.path)):
        earlier_kind, earlier = header["kind"], dict(header["terms"])
    if earlier_kind != kind:
        raise InputError(f"{folder}: holds a run of {quote(earlier_kind)}; use a new folder")
    if changed := [key for key in earlier | settings if earlier.get(key) != settings.get(key)]:
        were = ", ".join(f"{key} was {quote(json.dumps(earlier.get(key)))}" for key in changed)
        raise InputError(f"{folder}: that run has other settings: {were}")
    for path in folder.glob("*.[0-9]*.tmp"):  # a write that a kill cut short
        path.unlink()


def joined(parts: Sequence[Arrays]) -> dict[str, "NDArray[Any]"]:
    """Join the arrays of each name along their first axis."""
    import numpy as np

    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def save_arrays(path: Path, arrays: Arrays, *, durable: bool = True) -> None:
    import numpy as np

    packed = io.BytesIO()
    np.savez(packed, **cast(Json, arrays))
    write_atomically(path, packed.getvalue(), durable=durable)


def load_arrays(path: Path) -> dict[str, "NDArray[Any]"]:
    import numpy as np

    try:
        with open(path, "rb") as file, np.load(file, allow_pickle=False) as arrays:
            return dict(arrays)
    except (ValueError, TypeError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path}: damaged, or not a file of arrays") from None
