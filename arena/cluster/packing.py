"""Packs a task for a worker, with the files of every player that it holds."""

import hashlib
import io
import os
import pickle
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from entrant.arena.cluster import remote
from entrant.arena.cluster.belongings import Belongings, belongings_of, files_of
from entrant.arena.cluster.cache import CHUNK_BYTES, Cache, Manifest, Stored
from entrant.arena.cluster.relocation import mirrored
from entrant.arena.confinement import is_shared
from entrant.arena.player_files import class_files, imported_siblings
from entrant.arena.players import Player
from entrant.base.errors import InputError
from entrant.base.limits import MAX_SENT_BYTES, MAX_SENT_FILES
from entrant.bots.interface import BotConfig
from entrant.bots.user import is_class_spec

_INLINE_WORK_BYTES = 1 << 16  # more is a model, which many tasks share
_ADVICE = "give the player a folder that holds only what it needs"


class Parcel(NamedTuple):
    """Holds a task, and what a worker must have before it can begin."""

    order: remote.Order
    trees: dict[str, Manifest]
    pickles: dict[Stored, bytes]  # those that the order names by digest


class Packer:
    """Packs the tasks of one run. It copies each file when first needed, and keeps to that copy."""

    def __init__(self, copies: Cache, say: Callable[[str], None]) -> None:
        self._copies, self._say = copies, say
        self._stored: dict[str, Stored] = {}
        self._trees: dict[Belongings, tuple[str, Manifest]] = {}

    def pack(self, work: object, arguments: tuple[object, ...]) -> Parcel:
        """Pack a call. Raises InputError if a player's files cannot be sent."""
        trees: dict[str, Manifest] = {}
        classes: set[str] = set()  # the folders of the users' classes that the task itself imports

        def reduce(value: Player | BotConfig) -> tuple[Any, ...]:
            player = value if isinstance(value, Player) else _as_player(value)
            belongings, moved = self._player(player)
            name, trees[name] = self._trees[belongings]
            if isinstance(value, BotConfig) and is_class_spec(value.bot):
                classes.add(name)
            return remote.unpack, (name, pickle.dumps(moved if value is player else moved.bot))

        parts: list[bytes | str] = []
        pickles, alone = {}, False
        for value, most in (work, _INLINE_WORK_BYTES), (arguments, CHUNK_BYTES):
            (pickler := _Pickler(file := io.BytesIO(), reduce)).dump(value)
            alone |= pickler.alone
            parts.append(data := file.getvalue())
            if len(data) > most:
                parts[-1] = digest = hashlib.sha256(data).hexdigest()
                pickles[Stored(digest, len(data))] = data
        if len(classes) > 1:  # one process has one current folder, which must hold them all
            merged = {path: file for name in classes for path, file in trees[name].items()}
            classes = {_name_for(sorted(classes))}
            trees |= dict.fromkeys(classes, merged)
        folder = (classes.pop(), mirrored(os.getcwd())) if classes else None
        return Parcel(remote.Order(parts, list(trees), folder, alone=alone), trees, pickles)

    def _player(self, player: Player) -> tuple[Belongings, Player]:
        refusal = f"{player.name} cannot be sent to the workers"
        try:
            belongings, moved = belongings_of(player)
            if belongings not in self._trees:
                self._trees[belongings] = self._tree(player.name, belongings)
        except InputError as error:
            raise InputError(f"{refusal}: {error}") from None
        except OSError as error:
            raise InputError(f"{refusal}: {error.filename}: {error.strerror}") from None
        return belongings, moved

    def _tree(self, name: str, belongings: Belongings) -> tuple[str, Manifest]:
        sources, sizes = {belongings.folder: ""}, {}
        for place, source in files_of(belongings):
            sources[place] = source
            if os.path.isfile(source):
                sizes[source] = os.path.getsize(source)
            if len(sources) > MAX_SENT_FILES:
                limit = f"its files pass the limit of {MAX_SENT_FILES:,}"
                raise InputError(f"{limit} in {os.path.dirname(source)}; {_ADVICE}")
        if sum(sizes.values()) > MAX_SENT_BYTES:
            largest = max(sizes, key=sizes.__getitem__)
            raise InputError(
                f"its files pass the limit of {MAX_SENT_BYTES >> 20:,} MB, and the largest is "
                f"{largest}; {_ADVICE}"
            )
        manifest = {
            mirrored(place): self._copy(source) if source in sizes else None
            for place, source in sorted(sources.items())
        }
        if sizes:
            count = f"{len(sizes):,} file{'s' * (len(sizes) > 1)}"
            place = os.path.commonpath(list(sizes)) if os.name == "posix" else belongings.folder
            self._say(f"{name} is sent as {count}, {sum(sizes.values()) / 2**20:.1f} MB: {place}")
        for home in filter(is_shared, belongings.homes):
            self._say(f"{home} is not sent whole, only what {name} names or imports; {_ADVICE}")
        return _name_for(manifest), manifest

    def _copy(self, path: str) -> Stored:
        if path not in self._stored:
            with open(path, "rb") as file:
                stored = self._copies.add(iter(partial(file.read, CHUNK_BYTES), b""))
            self._stored[path] = stored._replace(executable=os.access(path, os.X_OK))
        return self._stored[path]


class _Pickler(pickle.Pickler):
    """Finds the players, however deep in a task they are."""

    def __init__(
        self, file: io.BytesIO, reduce: Callable[[Player | BotConfig], tuple[Any, ...]]
    ) -> None:
        super().__init__(file)
        self._reduce = reduce
        self.alone = False  # whether something in it must not share a process with other threads

    def reducer_override(self, value: object) -> Any:
        self.alone |= getattr(type(value), "needs_own_process", False)
        return self._reduce(value) if isinstance(value, Player | BotConfig) else NotImplemented


def _name_for(contents: object) -> str:
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:16]


def _as_player(config: BotConfig) -> Player:
    """Describe a bot that a task makes for itself, as training does."""
    name, model = config.model or config.bot, config.model and os.path.abspath(config.model)
    files = class_files(config.bot, os.getcwd()) if is_class_spec(config.bot) else []
    files += [*imported_siblings(files), *filter(None, [model])]
    return Player(name, [sys.executable], ours=True, bot=config._replace(model=model), files=files)
