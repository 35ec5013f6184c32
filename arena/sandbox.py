"""Runs a command under bubblewrap, with no network and a read-only view of few files."""

import json
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from glob import glob
from pathlib import Path
from typing import NamedTuple

import entrant
from entrant.arena.player_files import lies_in
from entrant.base.errors import InputError
from entrant.base.variables import SCRATCH_VARIABLE

TEMPORARY = "/tmp"  # as the player sees it
_ISOLATION = ("--unshare-all", "--die-with-parent", "--cap-drop", "ALL")
# Of /etc, which may hold keys and passwords, only what programs need in order to start.
_ETC = "alternatives ld.so.* localtime passwd group nsswitch.conf fonts java* mono python* wine"
_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib*", "/nix/store", "/sys/devices/system/cpu"),
    *(f"/etc/{name}" for name in _ETC.split()),
)
_PYTHON = ("bin", "lib", "lib64", "pyvenv.cfg")
_KEPT_VARIABLES = ("LANG", "LC_ALL", "LC_CTYPE", "TZ", "PYTHONPATH", "PYTHONHASHSEED")
_KEPT_ENDING = "_NUM_THREADS"
_SHOW, _HIDE, _WRITE = "--ro-bind", "--tmpfs", "--bind"


class Sandbox(NamedTuple):
    """Says what a command sees beside the system, this Python and entrant. Paths are absolute."""

    shown: Sequence[str] = ()
    hidden: Sequence[str] = ()  # even if they lie in a folder that is shown
    writable: Sequence[str] = ()

    def command(self, command: Sequence[str], folder: str, scratch: str) -> list[str]:
        """Wrap a command that runs in ``folder``. Its temporary files go below ``scratch``."""
        words = [require_bubblewrap(), *_ISOLATION, "--proc", "/proc", "--dev", "/dev"]
        # On disk, since what a player wrote to a tmpfs would take memory that no limit counts.
        for place in TEMPORARY, "/dev/shm":
            os.makedirs(private := os.path.join(scratch, os.path.basename(place)), exist_ok=True)
            words += [_WRITE, private, place]
        sealed = ["/dev", "/"]
        for path, how in self._mounts(folder, command[0]):
            if how != _HIDE:
                words += [how, path, path]
            elif os.path.isdir(path):
                words += [_HIDE, path]
                sealed.insert(0, path)
            else:
                words += [_SHOW, os.devnull, path]
        words += ["--dir", folder, "--chdir", folder]
        words += [word for path in sealed for word in ("--remount-ro", path)]
        return [*words, "--", *command]

    def _mounts(self, folder: str, program: str) -> Iterator[tuple[str, str]]:
        """Yield each path and how it is mounted, after the folders that it lies in."""
        python = _python_folders(shutil.which(program) or os.path.join(folder, program))
        wanted = dict.fromkeys(_both_names([*self.hidden, *homes()]), _HIDE)
        shown = _both_names([*_installed(), *python, *self.shown])
        wanted |= dict.fromkeys(filter(is_private, shown), _SHOW)
        wanted |= dict.fromkeys(filter(os.path.exists, self.writable), _WRITE)
        # The folders that lead to these must not be writable for lying in the temporary one.
        leading = {_top_of_temporary(path) for path in [folder, *wanted]} - {None}
        done: dict[str, str] = {}
        for path in sorted({*wanted, *filter(None, leading)}, key=lambda path: Path(path).parts):
            how = wanted.get(path, _HIDE)
            around = next((done[up] for up in map(str, Path(path).parents) if up in done), _HIDE)
            if how == _WRITE or (how == _HIDE) != (around == _HIDE) or path in leading:
                done[path] = how
                yield path, how

    @staticmethod
    def variables() -> dict[str, str]:
        """Return the whole environment of a sandboxed command, which holds no secrets."""
        names = [n for n in os.environ if n in _KEPT_VARIABLES or n.endswith(_KEPT_ENDING)]
        path = [os.environ.get("PATH", os.defpath), os.path.dirname(sys.executable)]
        return {
            **{name: os.environ[name] for name in names},
            **dict.fromkeys(("HOME", "TMPDIR", SCRATCH_VARIABLE), TEMPORARY),
            "PATH": os.pathsep.join(path),
            "PYTHONUSERBASE": site.getuserbase(),
        }


@cache
def require_bubblewrap() -> str:
    """Return the path of bubblewrap, once it has been seen to work. Raises InputError."""
    if sys.platform != "linux":
        raise InputError("--sandbox needs bubblewrap, which only Linux has")
    if not (found := shutil.which("bwrap")):
        raise InputError("--sandbox needs bubblewrap (bwrap); install the package bubblewrap")
    trial = [found, *_ISOLATION, _SHOW, "/", "/", "--proc", "/proc", "--dev", "/dev"]
    try:
        done = subprocess.run(
            [*trial, "--", sys.executable, "-IS", "-c", ""],
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except OSError as error:
        raise InputError(f"--sandbox: bubblewrap cannot run here: {error.strerror}") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip() or f"status {done.returncode}"
        raise InputError(f"--sandbox: bubblewrap cannot run here: {cause.splitlines()[-1]}")
    return os.path.abspath(found)


def homes() -> list[str]:
    """List the user's home by ``HOME``, and by the system's own record."""
    found = [os.path.expanduser("~")]
    if sys.platform != "win32":
        import pwd

        with suppress(KeyError):
            found.append(pwd.getpwuid(os.getuid()).pw_dir)
    return _both_names(found)


def is_private(folder: str) -> bool:
    """Tell whether a path can be shown whole: it holds no home and no shared temporary folder."""
    return not any(lies_in(each, os.path.realpath(folder)) for each in (*homes(), TEMPORARY))


def _both_names(paths: Sequence[str]) -> list[str]:
    """Keep the paths that exist, each both as it is given and with its links resolved."""
    present = filter(os.path.exists, paths)
    return [name for path in present for name in (os.path.abspath(path), os.path.realpath(path))]


def _top_of_temporary(path: str) -> str | None:
    return str(Path(*Path(path).parts[:3])) if lies_in(os.path.dirname(path), TEMPORARY) else None


def _python_folders(program: str) -> list[str]:
    """List what a Python environment's program needs: that environment, and the Python behind.

    The environment may be a stranger's, so no link in it is followed to anything but a Python.
    """
    root = Path(program).parent.parent
    if not any((root / mark).exists() for mark in ("pyvenv.cfg", "conda-meta")):
        return []
    base = (root / "bin" / "python").resolve().parent.parent
    prefixes = [root, base] if any(base.glob("lib*/python3*/os.py")) else [root]
    parts = [(prefix / name, prefix.resolve()) for prefix in prefixes for name in _PYTHON]
    return [str(part) for part, prefix in parts if part.resolve().is_relative_to(prefix)]


@cache
def _installed() -> list[str]:
    """List the system's folders, this Python's, and those from which it imports."""
    # A new process has none of what this one's script has added to its path.
    code = "import json, sys; print(json.dumps(sys.path))"
    imported = json.loads(subprocess.check_output([sys.executable, "-P", "-c", code]))
    return [
        *(path for pattern in _SYSTEM for path in glob(pattern)),
        *(os.path.join(top, name) for top in (sys.prefix, sys.base_prefix) for name in _PYTHON),
        *imported,
        *(str(layer) for folder in entrant.__path__ for layer in Path(folder).iterdir()),
    ]
