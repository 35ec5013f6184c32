"""A training run's folder: its journal, its checkpoint, its best team and its curves."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from entrant.arena.journal import Journal
from entrant.arena.views.curves import curves_svg
from entrant.base.errors import InputError, reading
from entrant.base.files import read_json_object, write_atomically
from entrant.bots.nero.team_file import save_team
from entrant.bots.nero.teams import Team

CHECKPOINT_VERSION = 1
_COLUMNS = ("at", "mean", "best", "species")

Json = dict[str, Any]


class RunFolder:
    """The checkpoint is written whole, history included, so a kill loses only what followed."""

    def __init__(self, path: Path, unit: str) -> None:
        """``unit`` is what the history counts."""
        self.best = str(path / "best.json")
        self.history: list[Json] = []
        self._path, self._unit = path, unit
        self._checkpoint = path / "checkpoint.json"

    @contextmanager
    def opened(self, terms: Json) -> Iterator[Json | None]:
        """Gives the last checkpoint. A run goes on only under the same terms."""
        journal, terms = Journal(self._path, "nero training"), json.loads(json.dumps(terms))
        with journal.locked():
            if self._checkpoint.exists():
                earlier = journal.header()
                if changed := [
                    key for key in {**earlier, **terms} if earlier.get(key) != terms.get(key)
                ]:
                    raise InputError(
                        f"{self._path}: that run has other settings: {', '.join(changed)}"
                    )
                checkpoint = read_json_object(self._checkpoint)
                if checkpoint.get("version") != CHECKPOINT_VERSION:
                    raise InputError(f"{self._checkpoint}: not of version {CHECKPOINT_VERSION}")
                with reading(str(self._checkpoint)):
                    self.history = checkpoint["history"]
                    if not all(math.isfinite(row[key]) for row in self.history for key in _COLUMNS):
                        raise ValueError
                yield checkpoint
                return
            if not journal.path.exists() and any(
                not path.name.startswith("journal.") for path in self._path.iterdir()
            ):
                raise InputError(f"{self._path}: the folder is not empty and holds no training run")
            journal.begin(terms)
            yield None

    def save(self, state: Json, best: Team) -> None:
        checkpoint = {"version": CHECKPOINT_VERSION, "history": self.history, **state}
        write_atomically(self._checkpoint, json.dumps(checkpoint))
        save_team(self.best, best)

        def column(key: str) -> list[tuple[float, float]]:
            return [(row["at"], row[key]) for row in self.history]

        fitness = {"mean fitness": column("mean"), "best fitness": column("best")}
        picture = curves_svg(self._unit, [fitness, {"species": column("species")}])
        write_atomically(self._path / "curves.svg", picture, durable=False)
