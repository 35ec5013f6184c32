"""The contest's zips and the starter kits' folders, which have a MyBot file at the top."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from entrant.arena.submissions import Entry, Submissions, program_entry
from entrant.base.errors import InputError

# By a kit's first file, what runs it. A compiled kit's program comes before its sources.
_RUNNERS = {
    "run.sh": ["bash"],
    "MyBot.py": [sys.executable],
    "MyBot": [],
    "MyBot.exe": [],
    "MyBot.jar": ["java", "-jar"],
    "MyBot.js": ["node"],
    "MyBot.rb": ["ruby"],
    "MyBot.php": ["php"],
    "MyBot.pl": ["perl"],
    "MyBot.lua": ["lua"],
    "MyBot.jl": ["julia"],
    "MyBot.dart": ["dart"],
    "MyBot.sh": ["bash"],
}


class HaliteKits(Submissions):
    wanted = "MyBot.py, and no other MyBot file or executable"
    scripts = ("MyBot.py",)

    def entry(self, root: Path, preferred: Sequence[str]) -> Entry | None:
        for name, runner in _RUNNERS.items():
            if (root / name).is_file():
                if runner and not shutil.which(runner[0]):
                    raise InputError(f"{name} needs {runner[0]}, which is not installed")
                return Entry(root / name, runner) if runner else program_entry(root / name)
        for source in sorted(root.glob("MyBot.*")):
            raise InputError(f"{source.name} must be built first; then name its program")
        if (root / "run_game.sh").is_file():  # which would be taken for the bot
            raise InputError("this kit must be built first; then name its program")
        return super().entry(root, preferred)


SUBMISSIONS = HaliteKits()
