"""Finds what starts a contest's submission or one of our bundles: an archive or a folder."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from entrant.base.errors import InputError, naming
from entrant.base.files import read_json_object, read_start
from entrant.base.registry import Part

ARCHIVE_SUFFIXES = (".zip", ".tar.gz", ".tgz", ".tar")
RUNNER = "entrant.arena.submission_runner"  # a module that runs as a program
PREFER_FLAG = "--prefer="
MANIFESTS = ("_bundle/bundle.json", "app/_bundle/bundle.json")  # where our bundles have theirs
_ELF, _MACH_O = b"\x7fELF", (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_ASIDES = (".", "__MACOSX", "README", "LICENSE", "LICENCE")  # may lie beside a packed folder


class Entry(NamedTuple):
    """Says what starts a submission."""

    file: Path
    runner: Sequence[str] = ()  # the words before it, such as an interpreter


class Submissions:
    """Finds what starts a game's submissions. This one takes an executable, as our bundles have."""

    wanted = "executable"  # completes "it holds no ..."
    scripts: tuple[str, ...] = ()  # the names of files that are a submission with their folder

    def entry(self, root: Path, preferred: Sequence[str]) -> Entry | None:
        """Look in a submission's top folder. ``preferred`` is what the game's match passed on."""
        programs = programs_in(root)
        if len(programs) > 1:
            names = ", ".join(each.name for each in programs)
            raise InputError(f"it holds several programs ({names}); unpack it and name one")
        return program_entry(programs[0]) if programs else None


SUBMISSIONS = Part("submissions", Submissions, "entrant.arena.{}.submissions", "submissions")


def submissions_of(game: str) -> Submissions:
    return SUBMISSIONS.of(game) if SUBMISSIONS.exists(game) else Submissions()


def is_archive(path: str) -> bool:
    return path.lower().endswith(ARCHIVE_SUFFIXES)


def programs_in(root: Path) -> list[Path]:
    """List a folder's executables. Those that need no wine hide those that do."""
    files = [path for path in sorted(root.iterdir()) if path.is_file()]
    windows = [path for path in files if path.suffix.lower() == ".exe"]
    if sys.platform == "win32":
        return windows
    others = [path for path in files if ".so" not in path.suffixes]
    linux = [path for path in others if read_start(path, 4) == _ELF]
    mac = [path for path in others if _is_for_a_mac(path)]
    scripts = [path for path in others if read_start(path, 2) == b"#!"]
    own, foreign = (mac, linux) if sys.platform == "darwin" else (linux, mac)
    return own or windows or scripts or foreign


def _is_for_a_mac(path: Path) -> bool:
    return path.suffix not in (".dylib", ".class") and read_start(path, 4) in _MACH_O


def program_entry(program: Path) -> Entry:
    if sys.platform != "darwin" and _is_for_a_mac(program):
        raise InputError(f"{program.name} is a program for macOS, and cannot be played here")
    if sys.platform == "win32" or read_start(program, 2) != b"MZ":
        return Entry(program)
    if not (wine := shutil.which("wine") or shutil.which("wine64")):
        raise InputError(f"{program.name} is a Windows program; to play it here, install wine")
    return Entry(program, [wine])


def require_entry(game: str, path: str) -> None:
    """Raise InputError if a submission is damaged, or holds nothing that can be started."""
    with TemporaryDirectory(prefix="entrant-submission-") as folder:
        find_entry(game, path, files_of(path, folder), ())


def manifest_of(path: str) -> dict[str, object]:
    """Return the manifest of one of our bundles. That of any other submission is empty."""
    with TemporaryDirectory(prefix="entrant-submission-") as folder:
        root = files_of(path, folder)
        found = [each for name in MANIFESTS for top in ("", "*/") for each in root.glob(top + name)]
        return dict(read_json_object(str(found[0]))) if found else {}


def files_of(path: str, spare: str) -> Path:
    """Return the folder of a submission's files, which for an archive are put in ``spare``."""
    if is_archive(path) and not os.path.isdir(path):
        from entrant.protocol.archives import unpack

        unpack(path, spare)
        return Path(spare)
    return Path(path if os.path.isdir(path) else os.path.dirname(path))


def find_entry(game: str, path: str, root: Path, preferred: Sequence[str]) -> Entry:
    """Find what starts a submission, also inside a lone top folder, which people often pack."""
    submissions = submissions_of(game)
    if os.path.isfile(path) and not is_archive(path):  # one of the game's ``scripts``
        return Entry(root / os.path.basename(path), [sys.executable])
    with naming(path):
        while (entry := submissions.entry(root, preferred)) is None:
            inner = [p for p in root.iterdir() if not p.name.upper().startswith(_ASIDES)]
            if len(inner) != 1 or not inner[0].is_dir() or inner[0].is_symlink():
                raise InputError(f"it holds no {submissions.wanted}")
            root = inner[0]
    return entry
