"""Unpacks a submission into the player's scratch folder, and then runs its bot.

Run as ``python -m entrant.arena.submission_runner GAME PATH [--prefer=WORD,...] [FLAG...]``.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp

from entrant.arena.submissions import PREFER_FLAG, files_of, find_entry
from entrant.base.errors import InputError, printable
from entrant.base.variables import SCRATCH_VARIABLE, scratch_folder

_WINE_VARIABLES = {"WINEDEBUG": "-all,err+module", "WINEDLLOVERRIDES": "mscoree,mshtml=d"}


def _play(game: str, path: str, *flags: str) -> None:
    preferred = [f.removeprefix(PREFER_FLAG) for f in flags if f.startswith(PREFER_FLAG)]
    if (scratch := scratch_folder()) is None:
        raise InputError(f"{SCRATCH_VARIABLE} must name a folder to unpack {path} in")
    root = files_of(path, spare := mkdtemp(dir=scratch))
    if not os.access(root, os.W_OK):  # as in a sandbox; bots write logs beside themselves
        root = shutil.copytree(root, Path(spare, "copy"), symlinks=True, ignore=_not_the_bots)
    entry = find_entry(game, path, root, preferred[-1].split(",") if preferred else ())
    if not entry.runner and entry.file.is_relative_to(spare):
        entry.file.chmod(0o755)  # a zip from Windows has no modes
    os.chdir(entry.file.parent)
    if entry.runner and os.path.basename(entry.runner[0]).startswith("wine"):
        _start_wine(entry.runner[0])
    command = [*entry.runner, str(entry.file), *(f for f in flags if not f.startswith(PREFER_FLAG))]
    if sys.platform == "win32":  # there, exec would end the process that the arena watches
        sys.exit(subprocess.call(command))
    os.execvp(command[0], command)


def _not_the_bots(folder: str, names: list[str]) -> list[str]:
    return [n for n in names if n == ".git" or Path(folder, n, "pyvenv.cfg").exists()]


def _start_wine(wine: str) -> None:
    """Start wine's server outside this player, since others share it. It ends after the last."""
    for name, value in _WINE_VARIABLES.items():
        os.environ.setdefault(name, value)
    if not os.access(home := os.path.expanduser("~"), os.W_OK) or home == scratch_folder():
        os.environ.setdefault("WINEPREFIX", mkdtemp(dir=scratch_folder()))
    unmarked = {name: value for name, value in os.environ.items() if "ENTRANT_" not in name}
    quiet = subprocess.DEVNULL
    command = [wine, "cmd", "/c", "exit"]
    subprocess.run(
        command, stdin=quiet, stdout=quiet, stderr=quiet, env=unmarked, start_new_session=True
    )


if __name__ == "__main__":
    try:
        _play(*sys.argv[1:])
    except (InputError, OSError) as error:
        print(f"entrant: {printable(str(error))}", file=sys.stderr)
        sys.exit(InputError.status)
