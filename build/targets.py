"""The contract of a contest, and the registry of contests. A contest is what ``--target`` names.

``entrant check`` imports this for a plain command too, so it imports no maker and no checker.
"""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from entrant.arena.checks import Finding
from entrant.base.errors import InputError
from entrant.base.registry import CONTEST_NAMES, GAMES, Registry
from entrant.build.systems import LINUX as LINUX  # a contest of another package names these
from entrant.build.systems import SYSTEMS
from entrant.build.systems import WINDOWS as WINDOWS
from entrant.protocol.games import SERVER

MB, MIB = 10**6, 1 << 20
ZIP, TAR, SOURCE = ".zip", ".tar.gz", ".py"
SUFFIXES = (ZIP, TAR, ".tgz", ".tar")
OURS = "_bundle"  # the folder, beside the user's files, that holds everything else
MANIFEST = f"{OURS}/bundle.json"


class Launch(NamedTuple):
    """Says how to start an unpacked bundle."""

    command: Sequence[str]
    folder: Path  # in which it runs
    variables: Mapping[str, str]
    hosted: bool = False  # a first line says when the host is ready for the bot


class Target(NamedTuple):
    """Describes a contest: what it takes, its limits, and how it runs an entry.

    The fields do for a contest that starts an executable or a Python script. One with rules of
    its own is a subclass that overrides methods. Another package names an instance in the entry
    point group ``entrant.contests``::

        CUP = Target("cup", "my_game", LINUX, script="player.py", most_bytes=MB)
    """

    name: str  # in lower case, as the entry point is named
    game: str | None  # None takes any
    system: str  # WINDOWS, LINUX, or another name in systems.py
    suffix: str = ZIP  # or TAR; or SOURCE, with a ``join`` of its own
    script: str | None = None  # what the contest's own Python runs; without it, ours is packed
    in_folder: bool = False  # everything lies in one folder, not at the archive's root
    most_bytes: int = 0  # 0 is no limit
    most_memory: int = 0  # bytes
    installs: bool = False  # whether an entry may have pip install packages before it plays
    provided: tuple[str, ...] = ()  # packages that are there already
    pythons: tuple[str, ...] = ()  # for which packages are packed, unless the user says
    starter: str = "script_entry.py"  # packed as ``script``: a file of packed/, or a whole path

    def takes(self, game: str) -> bool:
        """Tell whether this contest is for the game."""
        return self.game == game if self.game else SERVER.exists(game)

    def join(
        self,
        bot: str,
        includes: Sequence[str],
        options: Mapping[str, str],
        output: str,
        log: Callable[[str], None],
    ) -> bytes:
        """Make the entry of a contest that takes one source file, from the flags of these names."""
        raise NotImplementedError

    def unwrap(self, bot: str, scratch: str) -> str:
        """Take a program out of a form that is the contest's own, and return its file or folder."""
        return bot

    def leave_out(
        self, packages: Sequence[str], taken: Collection[str], log: Callable[[str], None]
    ) -> dict[str, bytes]:
        """Return files that have the contest install the packages of ``--without``.

        ``taken`` has the names at the bundle's root that are the bot's own.
        """
        return {}

    def advise_without(self, flags: str) -> str:
        """Tell the owner of too large a bundle how these ``--without`` flags would help."""
        return f"if the contest has them, give {flags}; or name fewer versions with --python"

    def dry_run_launch(self, python: Sequence[str], root: Path) -> Launch:
        """Say how to start the bot of a bundle that is being made. ``python`` takes a script."""
        return Launch([*python, str(root / OURS / "start.py")], root, {})

    def script_pattern(self) -> str:
        """Return a regular expression for the names that an entry's first file may have."""
        return re.escape(self.script or "")

    def choose_executable(self, programs: Sequence[str]) -> str:
        """Pick the program that the contest starts, or raise CheckFailedError."""
        return programs[0]

    def needs_pip(self, root: Path) -> bool:
        """Tell whether the Python that runs this unpacked entry must have pip."""
        return self.installs

    def set_up(self, python: str, root: Path) -> Iterable[Finding]:
        """Do what the contest does before it runs a script. A failed finding ends the check."""
        return ()

    def launch(self, python: str, root: Path, entry: str, variables: Mapping[str, str]) -> Launch:
        """Say how the contest starts the script ``entry``."""
        return Launch([python, "-s", entry], root, variables)


class _BuiltIn(Mapping[str, Target]):
    """Imports a contest's module when its ``TARGET`` is needed."""

    def __contains__(self, name: object) -> bool:
        return name in CONTEST_NAMES

    def __getitem__(self, name: str) -> Target:
        if name not in self:
            raise KeyError(name)
        target: Target = import_module(f"entrant.build.contests.{name.replace('-', '_')}").TARGET
        return target

    def __iter__(self) -> Iterator[str]:
        return iter(CONTEST_NAMES)

    def __len__(self) -> int:
        return len(CONTEST_NAMES)


CONTESTS = Registry("contest", "entrant.contests", Target, _BuiltIn())


def target_for(game: str, name: str) -> Target:
    """Return the named contest. Raises InputError if it is broken, or for another game."""
    target = CONTESTS[name]
    if target.system not in SYSTEMS or target.suffix not in (ZIP, TAR, SOURCE):
        raise InputError(
            f"the plug-in for {name} is broken: its system must be one of {', '.join(SYSTEMS)}, "
            f"and its suffix {ZIP} or {TAR}"
        )
    if not target.takes(game):
        fitting = ", ".join(each.name for each in CONTESTS.working() if each.takes(game))
        raise InputError(
            f"the target {name} is for {target.game or 'our engines'}; {game} takes {fitting}"
        )
    return target


def contest_of(game: str) -> Target | None:
    """Return the game's own contest, if it has one. No plug-in changes a built-in game's."""
    known = CONTESTS.built_in.values() if game in GAMES.built_in else CONTESTS.working()
    return next((target for target in known if target.game and target.takes(game)), None)


def is_bundle(spec: str) -> bool:
    """Tell an archive from a command line, which may end in an archive's name too."""
    return spec.lower().endswith(SUFFIXES) and (" " not in spec or os.path.isfile(spec))


def size_text(count: int) -> str:
    return f"{count / MB:.2f} MB"


def limit_text(count: int) -> str:
    return f"{count // MB} MB" if count % MB == 0 else f"{count // MIB} MiB"
