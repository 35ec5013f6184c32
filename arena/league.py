"""The tables of one run or of several on one scale, whole and split by a trait of the games."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any

from entrant.arena.digests import Digests
from entrant.arena.entries import Entry
from entrant.arena.run_reader import RunReader
from entrant.arena.scoreboard import Scoreboard
from entrant.arena.splitting import MAX_TABLES, Split
from entrant.arena.splitting import UNKNOWN as UNKNOWN
from entrant.base.errors import InputError, quote
from entrant.base.unread import warn

_FIRST_DIGESTS = 1 << 15


class _Pool:
    """Pools the games of several runs. A game that repeats one of another run is a duplicate."""

    def __init__(self, names: Iterable[str]) -> None:
        self.scoreboard = Scoreboard(names)
        self._digests, self._known = Digests(_FIRST_DIGESTS), 0
        self._open_groups: dict[int, list[tuple[Entry, list[int]]]] = {}

    def add(self, entry: Entry) -> None:
        # The first digest depends on the order of a command line, and old journals lack the second.
        texts = (f"{entry.players} {each}" for each in (entry.digest, entry.moves_digest) if each)
        keys = [int(blake2b(text.encode(), digest_size=8).hexdigest(), 16) for text in texts]
        self.scoreboard.add_game(entry, self._is_repeat(keys))
        group = self._open_groups.setdefault(entry.group, [])
        group.append((entry, keys))
        if len(group) == len(entry.players):
            entries, each_keys = zip(*self._open_groups.pop(entry.group), strict=True)
            sums = [1 + sum(kind) for kind in zip(*each_keys, strict=False)]
            self.scoreboard.add_group(entries, self._is_repeat(sums))

    def _is_repeat(self, keys: list[int]) -> bool:
        self._digests.reserve(self._known + len(keys))
        new = sum(map(self._digests.add, keys))
        self._known += new
        return new < len(keys)

    def summary(self, finished: bool) -> dict[str, Any]:
        leading, last = self.scoreboard.summary(finished)
        return leading | last


class League:
    """Rates the players of one or more runs together.

    Players are matched by name, and listed in the order in which the runs name them.
    """

    def __init__(self, folders: Sequence[Path], by: str | None = None) -> None:
        self._runs = [RunReader(folder) for folder in folders]
        for number, folder in enumerate(folders):
            if any(folder.samefile(other) for other in folders[:number]):
                raise InputError(f"{folder}: that run is named twice")
        self._by = None if by is None else Split.parse(by)
        self._numbers: dict[str, int] = {}
        self._whole = _Pool(()) if folders[1:] else None  # one run has its own standings
        self._splits: dict[str, _Pool] = {}
        self._traits: dict[str, None] = {}  # those seen so far, in order

    @property
    def finished(self) -> bool:
        return all(run.standings.finished for run in self._runs)

    def read(self) -> tuple[int, int]:
        """Take in the journals' new lines. Return the games so far, and the most in all."""
        if self._whole:
            self._require_one_game()
        for number, run in enumerate(self._runs):
            with run.faults():
                self._enrol(run.standings.terms.names)
                for entry in run.new_entries():
                    if self._whole or self._by is not None:
                        self._add(number, run, entry)
                self._enrol(run.standings.terms.names)
        if self._whole:  # a run of objects tells its game only once it has played
            self._require_one_game()
            self._warn_of_namesakes()
        if self._by is not None and self._traits and self._by.key not in self._traits:
            keys = ", ".join(self._traits)
            raise InputError(f"--by {quote(self._by.key)}: these games can be split by {keys}")
        standings = [run.standings for run in self._runs]
        return sum(each.games for each in standings), sum(each.terms.games for each in standings)

    def summary(self) -> dict[str, Any]:
        if self._whole:
            results = self._whole.summary(self.finished)
            results["runs"] = [
                {
                    "folder": str(run.folder.path),
                    "games": run.standings.games,
                    "finished": run.standings.finished,
                }
                for run in self._runs
            ]
        else:
            results = self._runs[0].standings.summary()
        if self._by is not None:
            played = (value for value, pool in self._splits.items() if pool.scoreboard.games)
            values = sorted(played, key=self._by.order)
            results["by"] = self._by.key
            results["splits"] = {v: self._splits[v].summary(self.finished) for v in values}
        return results

    def _require_one_game(self) -> None:
        folders = {}
        for run in self._runs:
            with run.faults():
                if game := run.game():
                    folders[game] = run.folder.path
        if len(folders) > 1:
            runs = ", ".join(f"{folder} is {game}" for game, folder in folders.items())
            raise InputError(f"runs of different games have no common scale: {runs}")

    def _warn_of_namesakes(self) -> None:
        """Warn if two runs use one name for players with different files."""
        first: dict[str, tuple[Path, set[str]]] = {}
        for run in self._runs:
            with run.faults():
                for name, files in run.standings.terms.digests().items():
                    folder, known = first.setdefault(name, (run.folder.path, set(files.values())))
                    if known != set(files.values()):
                        warn(
                            f"{name} has other files in {run.folder.path} than in {folder}; "
                            "the games of both are pooled under that name"
                        )

    def _enrol(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self._numbers:
                self._numbers[name] = len(self._numbers)
                for pool in filter(None, (self._whole, *self._splits.values())):
                    pool.scoreboard.add_player(name)

    def _add(self, number: int, run: RunReader, entry: Entry) -> None:
        names = run.standings.terms.names
        if any(names[player] not in self._numbers for player in entry.players):
            self._enrol(names)
        entry = entry._replace(
            players=[self._numbers[names[player]] for player in entry.players],
            group=entry.group * len(self._runs) + number,
        )
        if self._whole:
            self._whole.add(entry)
        if self._by is not None:
            traits = run.traits(entry)
            self._traits.update(dict.fromkeys(traits))
            if (value := self._by.table_of(traits)) not in self._splits:
                if len(self._splits) == MAX_TABLES:
                    raise InputError(
                        f"--by {quote(self._by.key)} makes over {MAX_TABLES} tables; "
                        "to cut a number into ranges, write --by KEY:N,N"
                    )
                self._splits[value] = _Pool(self._numbers)
            self._splits[value].add(entry)
