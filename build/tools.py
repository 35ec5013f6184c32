"""Outside programs, and the cache for what they make."""

import os
import re
import subprocess
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

from entrant.base.errors import InputError
from entrant.base.files import make_folder
from entrant.build.binaries import is_program

CACHE_VARIABLE = "ENTRANT_CACHE"
PACKED = Path(__file__).with_name("packed")
PACKAGE = Path(__file__).parents[1]  # entrant's own folder
INSTALL_EXTRA = "pip install '.[bundle]' in entrant's source folder"

Files = dict[str, bytes]  # by path, with / between the parts
Log = Callable[[str], None]


def cache_folder(name: str) -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "entrant"
    folder = Path(os.environ.get(CACHE_VARIABLE) or usual).absolute() / name
    make_folder(folder)
    return folder


def made_once(path: Path, make: Callable[[Path], None]) -> Path:
    """Call ``make`` with the path, under a lock, unless an earlier call got to its end."""
    done = path.with_name(f"{path.name}.done")
    with FileLock(f"{path}.lock"):
        if not (done.exists() and path.exists()):
            done.unlink(missing_ok=True)
            make(path)
            done.touch()
    return path


def require_modules(*names: str) -> None:
    for name in names:
        if find_spec(name) is None:
            raise InputError(f"{name} is missing; to install it, run {INSTALL_EXTRA}")


def run_tool(
    job: str,
    command: Sequence[str | Path],
    *,
    folder: Path | None = None,
    variables: Mapping[str, str] | None = None,
    advice: str = "",
) -> None:
    """Run a program, and raise InputError if it fails. ``job`` completes "cannot ..."."""
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **(variables or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except OSError as error:
        raise InputError(f"cannot {job}: {command[0]}: {error.strerror}") from None
    if done.returncode:
        lines = (done.stderr or done.stdout).decode(errors="replace").strip().splitlines() or [""]
        causes = [line for line in lines if re.search(r"error:|^critical", line, re.I)] or lines
        raise InputError("; ".join(filter(None, [f"cannot {job}: {causes[-1][:300]}", advice])))


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def under(folder: str, files: Mapping[str, bytes]) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
        (folder / name).chmod(file_mode(name, data))


def file_mode(name: str, data: bytes) -> int:
    """Choose a file's permissions by its content, so that they do not depend on its origin."""
    return 0o755 if is_program(name, data) or data.startswith(b"#!") else 0o644
