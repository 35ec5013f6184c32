"""Stores examples in an SQLite file, from which any one is read without the rest."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import zstandard

from entrant.base import formats
from entrant.base.errors import InputError, naming
from entrant.engines.halite.maps import Point
from entrant.training.halite.examples import Demonstration, Example, unpack

FILE_NAME = "examples.sqlite"
_SCHEMA = f"""
BEGIN;
CREATE TABLE games (
    source TEXT, seat INTEGER, name TEXT, map_seed INTEGER, width INTEGER, height INTEGER,
    score INTEGER, first INTEGER, turns INTEGER, PRIMARY KEY (source, seat)
);
CREATE TABLE examples (id INTEGER PRIMARY KEY, packed BLOB);
CREATE TABLE finished (source TEXT, choice TEXT, PRIMARY KEY (source, choice));
PRAGMA user_version = {formats.EXAMPLES.version};
COMMIT;
"""


class Game(NamedTuple):
    """Locates one player's examples from one game."""

    store: "Store"
    name: str
    map_seed: int
    size: Point
    first: int
    turns: int

    def example(self, index: int) -> Example:
        return self.store.read(self.first + index, self.size)


class Store:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._path, self._db = path, connection

    def holds(self, source: str, choice: str) -> bool:
        with _reporting(self._path):
            query = "SELECT 1 FROM finished WHERE source = ? AND choice = ?"
            return self._db.execute(query, (source, choice)).fetchone() is not None

    def add(self, source: str, choice: str, performances: Sequence[Demonstration]) -> None:
        """Add a game, all or nothing. A seat that is already held from this source stays."""
        with _reporting(self._path), self._db as db:
            db.execute("INSERT OR IGNORE INTO finished VALUES (?,?)", (source, choice))
            for seat, name, map_seed, size, score, examples in performances:
                (first,) = db.execute("SELECT coalesce(max(id), 0) + 1 FROM examples").fetchone()
                name = name.encode(errors="replace").decode()
                row = (source, seat, name, map_seed, *size, score, first, len(examples))
                if db.execute(
                    "INSERT OR IGNORE INTO games VALUES (?,?,?,?,?,?,?,?,?)", row
                ).rowcount:
                    db.executemany("INSERT INTO examples VALUES (?,?)", enumerate(examples, first))

    def totals(self) -> tuple[int, int]:
        """Count the games and the examples."""
        with _reporting(self._path):
            query = "SELECT count(DISTINCT source), coalesce(sum(turns), 0) FROM games"
            games, examples = self._db.execute(query).fetchone()
            return games, examples

    def games(self) -> list[Game]:
        """List the games, in an order that does not depend on which worker finished first."""
        with _reporting(self._path):
            rows = self._db.execute(
                "SELECT name, map_seed, width, height, first, turns FROM games "
                "ORDER BY source, seat"
            )
            return [Game(self, name, seed, (w, h), *span) for name, seed, w, h, *span in rows]

    def read(self, number: int, size: Point) -> Example:
        with _reporting(self._path):
            row = self._db.execute("SELECT packed FROM examples WHERE id = ?", (number,)).fetchone()
        try:
            return unpack(row[0], size)
        except (TypeError, ValueError, zstandard.ZstdError):
            raise InputError(f"{self._path}: example {number} is damaged") from None


@contextmanager
def open_store(place: Path, *, create: bool = False) -> Iterator[Store]:
    """Open the examples in ``place``, which is the file or its folder."""
    path = place if place.is_file() else place / FILE_NAME
    if not (create or path.is_file()):
        raise InputError(f"{place}: holds no examples; entrant train halite gather makes them")
    with _reporting(path):
        connection = sqlite3.connect(path, timeout=60)
    with closing(connection):
        with _reporting(path):
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if create and not version:
                connection.executescript(_SCHEMA)
            else:
                with naming(str(path)):
                    formats.EXAMPLES.require(version)
        yield Store(path, connection)


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise InputError(f"{path}: cannot use the examples: {error}") from None
