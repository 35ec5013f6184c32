"""Fetches conda-forge's packages for another system, with micromamba."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from entrant.build.systems import OLDEST_GLIBC, OLDEST_MACOS, SYSTEMS, WINDOWS
from entrant.build.tools import cache_folder, run_tool

CHANNEL = "conda-forge"
# The packages must suit the oldest system that bundles run on, whatever this one is. Left to
# itself, the solver would take this machine's version, or else builds from years ago.
_OLDEST = {"CONDA_OVERRIDE_LINUX": "4.18", "CONDA_OVERRIDE_OSX": OLDEST_MACOS}


def find_micromamba() -> str | None:
    return shutil.which("micromamba") or shutil.which("mamba")


def create_environment(
    tool: str,
    folder: Path,
    system: str,
    packages: Sequence[str],
    job: str,
    advice: str = "",
    glibc: str = OLDEST_GLIBC,
) -> None:
    """Install the packages in a fresh ``folder``. ``job`` and ``advice`` go in an InputError."""
    shutil.rmtree(folder, ignore_errors=True)
    command = [tool, "create", "--yes", "--no-pyc", "--prefix", str(folder)]
    command += ["--root-prefix", str(cache_folder("conda")), "--platform", SYSTEMS[system].conda]
    command += ["--relocate-prefix", "/opt/python"]  # or the cache's path would be in it
    command += ["--override-channels", "--channel", CHANNEL, *packages]
    if sys.platform == "win32" and system != WINDOWS:
        advice = f"turn on Windows' Developer Mode, as the packages hold symbolic links; {advice}"
    run_tool(job, command, variables={**_OLDEST, "CONDA_OVERRIDE_GLIBC": glibc}, advice=advice)
