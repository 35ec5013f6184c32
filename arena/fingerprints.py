"""Digests of the files that players are made of, by which a resumed run notices a change."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from entrant.arena.player_files import lies_in
from entrant.arena.players import Player

MAX_LISTED_FILES = 1000  # for all the players; a folder that would pass it has one digest
REFEREE = "the referee"  # the name of a referee that is a program, with files as a player has

Fingerprints = dict[str, dict[str, str]]  # by a player's name, and then by path


def fingerprints(players: Sequence[Player], run_folder: Path) -> Fingerprints:
    """Digest each player's files. What the run itself writes is left out."""
    found: Fingerprints = {}
    for player in players:
        for path in player.files:
            inside = list(_files(path, run_folder))
            listed = inside if len(inside) * len(players) <= MAX_LISTED_FILES else [path]
            found.setdefault(player.name, {}).update({p: _digest(p, run_folder) for p in listed})
    return found


def changed_files(earlier: Mapping[str, Mapping[str, str]], run_folder: Path) -> Iterator[str]:
    """Yield a warning for each file that is no longer what it was."""
    for name, digests in earlier.items():
        for path, digest in digests.items():
            if _digest(path, run_folder) != digest:
                yield _warning(name, f"{path} has changed since {name} entered the run")


def other_files(players: Sequence[Player], earlier: Fingerprints) -> Iterator[str]:
    """Yield a warning for each file that a player has gained or lost, as by ``ENTRANT_PARAMS``."""
    for player in (each for each in players if each.name in earlier):
        name, before = player.name, earlier[player.name]
        for path in filter(os.path.isfile, player.files):
            if not any(lies_in(path, each) for each in before):
                yield _warning(name, f"{name} now uses {path}, which it did not at first")
        for path in filter(os.path.exists, before):
            if not any(lies_in(path, each) for each in player.files):
                yield _warning(name, f"{name} no longer uses {path}")


def newer_files(players: Sequence[Player], run_folder: Path, moment: float) -> Iterator[str]:
    """Yield a warning for each file written after a moment, for a run that stored no digests."""
    for player in players:
        for path in (each for part in player.files for each in _files(part, run_folder)):
            if os.path.getmtime(path) > moment:
                yield _warning(player.name, f"{path} was written after the run's last game")


def _warning(name: str, cause: str) -> str:
    if name == REFEREE:
        return f"{cause}; games before and after that are pooled"
    return f"{cause}; games before and after that are pooled under the name {name}"


def _files(path: str, run_folder: Path) -> Iterator[str]:
    if os.path.isfile(path):
        yield path
    skipped = os.path.realpath(run_folder)
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if name != "__pycache__" and name[0] != ".")
        if os.path.realpath(folder) == skipped:
            folders.clear()
        else:
            yield from filter(os.path.isfile, (os.path.join(folder, n) for n in sorted(names)))


def _digest(path: str, run_folder: Path) -> str:
    whole = hashlib.sha256()
    for each in _files(path, run_folder):
        try:
            with open(each, "rb") as file:
                whole.update(hashlib.file_digest(file, "sha256").digest())
        except OSError:
            whole.update(b"unreadable")
    return whole.hexdigest()[:16]
