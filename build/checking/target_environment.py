"""Stands in for the contest's machine: a Python without entrant, or Windows through wine."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from entrant.base.errors import InputError, quote
from entrant.build.making.imports import reach
from entrant.build.making.packages import canonical, dependencies
from entrant.build.tools import cache_folder, made_once, run_tool

C_LIBRARY = "ucrtbase.dll"
WINE_GAP = "wine: Unimplemented function"
NO_PYTHON_PATHS = {"PYTHONPATH": "", "PYTHONHOME": "", "PYTHONSAFEPATH": "", "PYTHONUNBUFFERED": ""}
_WINE = {
    "WINEDEBUG": "-all,err+module",  # which names a missing DLL
    # No dialogs and no menu entries; and no Visual C++ runtime, as a new Windows has none.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=d;"
    "vcruntime140,vcruntime140_1,msvcp140=n;ucrtbase=n,b",
    "LC_ALL": "C.UTF-8",
    **NO_PYTHON_PATHS,
}
_PROBE = "import importlib.util as u, sys; sys.exit(u.find_spec(sys.argv[1]) is None)"


class UnavailableError(Exception):
    """This machine cannot run the bundle, which is no fault of the bundle's."""


def is_installed(package: str) -> bool:
    with suppress(PackageNotFoundError):
        return bool(distribution(package))
    return False


def clean_python(folder: Path, packages: Sequence[str], *, with_pip: bool) -> str:
    """Make a virtual environment that sees only these installed packages. Returns its Python."""
    for name in packages:
        if not is_installed(name) or canonical(name) == "entrant":
            raise InputError(f"{quote(name)} cannot be lent: it is not installed, or is entrant")
    venv.create(folder, symlinks=os.name != "nt", with_pip=with_pip)
    paths = sysconfig.get_paths("venv", vars={"base": str(folder), "platbase": str(folder)})
    needed = reach(map(canonical, packages), lambda n: dependencies(n) if is_installed(n) else ())
    for package in map(distribution, filter(is_installed, needed - {"entrant"})):
        for name in {path.parts[0] for path in package.files or ()} - {"..", "__pycache__"}:
            _lend(Path(str(package.locate_file(name))), Path(paths["purelib"], name))
    return str(Path(paths["scripts"], "python"))


def _lend(source: Path, place: Path) -> None:
    """On Windows a symbolic link needs a privilege, and a folder's junction does not."""
    if os.path.lexists(place) or not source.exists():
        return
    if sys.platform != "win32":
        place.symlink_to(source)
    elif source.is_dir():
        import _winapi

        _winapi.CreateJunction(str(source), str(place))
    else:
        shutil.copy(source, place)


def given_python(name: str) -> str:
    if not (python := shutil.which(name)):
        raise InputError(f"{name}: no such program")
    if has_module(python, "entrant"):
        raise InputError(f"{name} has entrant installed, which would hide what a bundle lacks")
    return os.path.abspath(python)


def has_module(python: str, name: str) -> bool:
    return subprocess.run([python, "-I", "-c", _PROBE, name], capture_output=True).returncode == 0


def python_variables(python: str) -> dict[str, str]:
    """Return variables under which ``python3`` means this one in the bot's own scripts."""
    path = os.pathsep.join([os.path.dirname(python), os.environ.get("PATH", os.defpath)])
    return {**NO_PYTHON_PATHS, "PATH": path}


def lend_c_library(folder: Path) -> None:
    """Copy a fetched Python's C library into the folder, as wine's lacks functions for numpy."""
    found = sorted(cache_folder("python").glob(f"*/{C_LIBRARY}"))
    if found and sys.platform != "win32" and any(folder.rglob("numpy")):
        shutil.copy(found[-1], folder)


@contextmanager
def windows(
    *, needs_32_bits: bool = False, own_prefix: Path | None = None
) -> Iterator[tuple[list[str], dict[str, str]]]:
    """Start wine if need be, and yield the words to put before an executable, and its variables.

    A sandboxed program gets a Windows of its own in ``own_prefix``, which it starts itself.
    """
    if sys.platform == "win32":
        yield [], NO_PYTHON_PATHS
        return
    if not (wine := shutil.which("wine") or shutil.which("wine64")):
        raise UnavailableError("wine is not installed")
    prefix = own_prefix or cache_folder("wine") / "prefix"
    variables = {**_WINE, "WINEPREFIX": str(prefix)}
    made_once(
        prefix, lambda _: run_tool("set up wine", [wine, "wineboot", "-i"], variables=variables)
    )
    if needs_32_bits and not (prefix / "drive_c/windows/syswow64/ntdll.dll").exists():
        raise UnavailableError("it is a 32-bit program, and this wine runs only 64-bit ones")
    if own_prefix:
        run_tool(
            "set up wine", [wine, "wineboot", "--end-session", "--shutdown"], variables=variables
        )
        yield [wine], variables
        return
    # While this shell lives Windows stays up, so its start is not counted as the bot's.
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    environment = {**os.environ, **variables}
    with subprocess.Popen(
        [wine, "cmd"], stdin=pipe, stdout=pipe, stderr=quiet, env=environment, cwd=prefix
    ) as shell:
        assert shell.stdin and shell.stdout
        try:
            if not shell.stdout.read(1):
                raise UnavailableError("wine does not start")
            yield [wine], variables
        finally:
            shell.kill()
