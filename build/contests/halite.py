"""The Halite III contest: a zip with MyBot.py, and maybe an install.sh that runs first."""

import re
import shlex
import sys
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from entrant.arena.checks import Finding
from entrant.base.errors import CheckFailedError
from entrant.build.checking.launch import MeteredProcess
from entrant.build.checking.mistakes import cause_in, finding_of
from entrant.build.checking.target_environment import UnavailableError, python_variables
from entrant.build.making.packages import ANY_PYTHON, canonical, installed_caps
from entrant.build.targets import LINUX, MIB, OURS, Launch, Target
from entrant.build.tools import Files, Log

INSTALL_SCRIPT = "install.sh"
INSTALL_SECONDS = 600
_LANGUAGES = "py|c|cc|cpp|clj|cs|dart|exs?|fs|go|groovy|hs|jar|java|jl|js|kt|lisp|lua|ml?"
_LANGUAGES += "|php|pl|rb|rs|scala|sh|swift|ts"


class HaliteContest(Target):
    """Takes a bot in any of its languages, and lets an install.sh fetch packages."""

    def leave_out(self, packages: Sequence[str], taken: Collection[str], log: Log) -> Files:
        if INSTALL_SCRIPT in taken:
            log(f"warning: the bot's own {INSTALL_SCRIPT} must install {', '.join(packages)}")
            return {}
        return {INSTALL_SCRIPT: install_script(sorted(packages), f"{OURS}/packages/{ANY_PYTHON}")}

    def advise_without(self, flags: str) -> str:
        return f"{flags} has the contest install them, through {INSTALL_SCRIPT}"

    def script_pattern(self) -> str:
        return rf"MyBot\.({_LANGUAGES})"

    def needs_pip(self, root: Path) -> bool:
        return (root / INSTALL_SCRIPT).is_file()

    def set_up(self, python: str, root: Path) -> Iterator[Finding]:
        if (script := root / INSTALL_SCRIPT).is_file():
            if sys.platform == "win32":
                raise UnavailableError(f"its {INSTALL_SCRIPT} needs Linux or macOS")
            yield finding_of("install", lambda: run_install_script(script, python))


def install_script(packages: Sequence[str], folder: str) -> bytes:
    """Write the script that installs the packages into the folder."""
    names = [canonical(text) if re.fullmatch(r"[\w.-]+", text) else text for text in packages]
    caps = installed_caps(names)
    words = shlex.join(caps.get(name, name) for name in names)
    lines = ["#!/bin/bash", f"python3 -m pip install --target {folder} {words}", ""]
    return "\n".join(lines).encode()


def run_install_script(script: Path, python: str) -> str:
    text = script.read_bytes()
    if not (text.startswith(b"#!") and b"bash" in text.partition(b"\n")[0]):
        raise CheckFailedError(f"{script.name} must begin with #!/bin/bash")
    if b"\r\n" in text:
        raise CheckFailedError(f"{script.name} has Windows line ends, which bash does not read")
    launch = Launch(
        ["bash", "-c", f"exec bash {script.name} >&2"], script.parent, python_variables(python)
    )
    process = MeteredProcess(launch, binary=False)
    try:
        process.end_input()
        if not process.exits_within(INSTALL_SECONDS):
            raise CheckFailedError(f"{script.name} still runs after {INSTALL_SECONDS} s")
    finally:
        process.close()
    if process.exit_status:
        cause = cause_in(process.take_stderr())
        raise CheckFailedError(f"{script.name} exited with status {process.exit_status}; {cause}")
    return f"{script.name} ran"


TARGET = HaliteContest(
    "halite",
    "halite",
    LINUX,
    script="MyBot.py",
    most_bytes=20 * MIB,
    most_memory=1024 * MIB,
    installs=True,
)
