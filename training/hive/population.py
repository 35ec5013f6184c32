"""Keeps a population of profiles in a folder, each in its own file format."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random

from filelock import FileLock, Timeout

from entrant.base import formats
from entrant.base.errors import InputError, naming, quote, reading
from entrant.base.files import make_folder, read_bytes, read_json_object, write_atomically
from entrant.bots.hive.catalogue import load_model
from entrant.bots.hive.pedigree import Pedigree, Record, read_pedigree, with_record
from entrant.bots.hive.profile_writer import profile_xml, usual_dialect, xml_with_record
from entrant.bots.hive.profiles import is_engine_configuration, xml_text
from entrant.bots.hive.weights import PROFILE_KINDS, block_name
from entrant.bots.model import Model, model_text

CULLED = "culled"
_WORK = ".entrant"  # the lock, and work that a kill may leave unfinished


@dataclass(eq=False)
class Profile:
    file: str  # in the folder
    model: Model
    pedigree: Pedigree
    record: Record  # of the folder's game type
    text: str | None = None  # of an XML file

    @property
    def name(self) -> str:
        return self.pedigree.name or Path(self.file).stem

    @property
    def kind(self) -> str:
        return str(self.model["kind"])

    @property
    def format(self) -> str:
        """Name the file format that its children get."""
        if self.text is None:
            return "json"
        return "port" if usual_dialect(self.model) == "port" else "mzinga"


class Population:
    """Holds a folder's profiles. Changes stay in memory until ``commit``, which is atomic."""

    def __init__(self, path: Path, game_type: str, log: Callable[[str], None]) -> None:
        self.path, self.game_type = path, game_type
        self.unfinished_games = path / _WORK / "games.json"
        self._change = path / _WORK / "change.json"
        self._log = log
        self.profiles: list[Profile] = []
        self._written: dict[str, Record] = {}
        self._culled: list[Profile] = []

    def load(self) -> None:
        if (self.path / "checkpoint.json").exists() and (self.path / "profiles").is_dir():
            raise InputError(f"{self.path}: is a run; its profiles are in {self.path / 'profiles'}")
        for name in sorted(os.listdir(self.path)):
            path = self.path / name
            if path.suffix.lower() in (".json", ".xml") and name[0] != "." and path.is_file():
                try:
                    self._read(path)
                except InputError:
                    if path.exists():  # another run may have just culled it
                        raise
        self._written = {profile.file: profile.record for profile in self.profiles}

    def _read(self, path: Path) -> None:
        model, text = load_model(str(path)), xml_text(read_bytes(path))
        is_xml = text.lstrip().startswith("<")
        if model["kind"] not in PROFILE_KINDS or (is_xml and is_engine_configuration(text)):
            self._log(f"{path}: passed over, since it is an engine's model and no profile")
            return
        with reading(str(path)):
            pedigree = read_pedigree(model)
        record = pedigree.records.get(self.game_type, Record())
        self.profiles.append(Profile(path.name, model, pedigree, record, text if is_xml else None))

    def ranked(self) -> list[Profile]:
        return sorted(self.profiles, key=lambda each: (-each.record.elo_rating, each.file))

    def require(self, least: int) -> None:
        if len(self.profiles) < least:
            raise InputError(
                f"{self.path}: has {len(self.profiles)} profiles, and this takes at least {least}; "
                "see entrant train hive generate"
            )

    def require_ratings(self) -> None:
        """Refuse to rank by a game type that nobody has played, if others have been."""
        records = [record for each in self.profiles for record in each.pedigree.records.items()]
        played = sorted({game_type for game_type, record in records if record.games})
        if played and self.game_type not in played:
            raise InputError(
                f"{self.path}: no profile has played {self.game_type}; "
                f"give --variant {' or '.join(played)}"
            )

    def find(self, word: str) -> Profile:
        """Find a profile by its file, its name or the start of its id."""
        place, word = os.path.realpath(word), word.casefold()
        for fits in (
            lambda each: word == each.file.casefold(),
            lambda each: place == os.path.realpath(self.path / each.file),
            lambda each: word in (each.name.casefold(), Path(each.file).stem.casefold()),
            lambda each: word and each.pedigree.id.casefold().startswith(word),
        ):
            found = list(filter(fits, self.profiles))
            if len(found) > 1:
                files = ", ".join(each.file for each in found[:3])
                raise InputError(f"{self.path}: {quote(word)} fits several; name a file: {files}")
            if found:
                return found[0]
        raise InputError(f"{self.path}: no profile has the file, name or id {quote(word)}")

    def block(self, profile: Profile) -> Model:
        block: Model = profile.model["weights"][block_name(profile.model, self.game_type)]
        return block

    def fingerprint(self) -> str:
        state = sorted((each.file, each.record) for each in self.profiles)
        return hashlib.sha256(json.dumps(state).encode()).hexdigest()

    def random(self, seed: int, purpose: str) -> Random:
        """Make a generator that is the same for the same folder, and differs after each change."""
        return Random(f"{seed}/{purpose}/{self.fingerprint()}")

    def add(self, model: Model, file_format: str) -> Profile:
        """Add a profile. Its file is named by the id, as Mzinga expects."""
        pedigree = read_pedigree(model)
        record = pedigree.records.get(self.game_type, Record())
        text = None if file_format == "json" else profile_xml(model, file_format)
        file = f"{pedigree.id}.{'xml' if text else 'json'}"
        if text and file_format == "port":  # so that its children keep the port's format
            model = {**model, "profile": {**model["profile"], "game_type": model["kind"]}}
        self.profiles.append(Profile(file, model, pedigree, record, text))
        return self.profiles[-1]

    def cull(self, profiles: Iterable[Profile]) -> None:
        for profile in profiles:
            self.profiles.remove(profile)
            self._culled.append(profile)

    def current_model(self, profile: Profile) -> Model:
        return with_record(profile.model, self.game_type, profile.record)

    def commit(self) -> None:
        """Write the changes. They go to one file first, so the next command can finish them."""
        files = {}
        for profile in *self.profiles, *self._culled:
            if self._written.get(profile.file) != profile.record:
                files[profile.file] = self._text(profile)
                self._written[profile.file] = profile.record
        moves = {profile.file: self._culled_name(profile.file) for profile in self._culled}
        save_work(self._change, {"files": files, "culled": moves})
        self._culled = []
        self.finish_change()

    def _text(self, profile: Profile) -> str:
        if profile.text is None:
            return model_text(self.current_model(profile))
        return xml_with_record(profile.text, self.game_type, profile.record)

    def _culled_name(self, file: str) -> str:
        names = (f"{Path(file).stem}-{n}{Path(file).suffix}" if n > 1 else file for n in count(1))
        return next(name for name in names if not (self.path / CULLED / name).exists())

    def finish_change(self) -> None:
        if not (change := load_work(self._change)):
            return
        with reading(str(self._change)):
            files, moves = dict(change["files"]), dict(change["culled"])
            if any(Path(name).name != name for name in (*files, *moves, *moves.values())):
                raise ValueError
        for name, text in files.items():
            write_atomically(self.path / name, text)
        for name, new_name in moves.items():
            make_folder(self.path / CULLED)
            if (self.path / name).exists():
                os.replace(self.path / name, self.path / CULLED / new_name)
        self.unfinished_games.unlink(missing_ok=True)
        self._change.unlink()


@contextmanager
def open_population(
    path: Path, game_type: str, log: Callable[[str], None], *, create: bool = False
) -> Iterator[Population]:
    """Load a folder, and lock it against other commands until the block ends."""
    population = Population(path, game_type, log)
    if not (create or path.is_dir()):
        raise InputError(f"{path}: no such folder")
    make_folder(path / _WORK)
    try:
        lock = FileLock(path / _WORK / "lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"{path}: another run is writing to it") from None
    with lock:
        if (path / _WORK / "change.json").exists():
            for leftover in path.glob("*.[0-9]*.tmp"):
                leftover.unlink()
        population.finish_change()
        population.load()
        yield population


def read_population(path: Path, game_type: str, log: Callable[[str], None]) -> Population:
    """Load a folder without a lock, which works beside a run and in a read-only folder."""
    if not path.is_dir():
        raise InputError(f"{path}: no such folder")
    population = Population(path, game_type, log)
    population.load()
    return population


def save_work(path: Path, fields: Model) -> None:
    write_atomically(path, json.dumps({"version": formats.UNFINISHED_WORK.version, **fields}))


def load_work(path: Path) -> Model:
    """Read a file of unfinished work, or return nothing if there is none."""
    if not path.exists():
        return {}
    fields = read_json_object(path)
    with naming(str(path)):
        fields = formats.UNFINISHED_WORK.upgrade(fields)
    del fields["version"]
    return fields
