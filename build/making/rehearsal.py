"""Plays a few moves with the bot, to see that it works and what it loads."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from entrant.base.errors import InputError
from entrant.build.checking.launch import Launch, kaggle_launch
from entrant.build.checking.playing import play
from entrant.build.games import contest
from entrant.build.targets import OURS, TAR, Target
from entrant.build.tools import PACKED, Files, write_files


class Trace(NamedTuple):
    modules: set[str]  # some of which were not found
    files: set[Path]


def rehearse(game: str, target: Target, files: Files, packages: Files) -> Trace:
    """``files`` are those at the bot's root; entrant and other packages are the installed ones.

    ``packages`` are those that were asked for, and may not be installed.
    """
    with TemporaryDirectory() as scratch:
        root, trace = Path(scratch, "bot"), Path(scratch, "trace")
        write_files(root, files)
        write_files(root / OURS / "packages" / "any", packages)
        spied = [sys.executable, "-P", str(PACKED / "spy.py"), str(trace)]
        if target.suffix == TAR:
            launch = kaggle_launch(spied, root, {}, own_loader=True)
        else:
            launch = Launch([*spied, str(root / OURS / "start.py"), *contest(game).flags], root, {})
        for bout in contest(game).rehearsals():
            played = play(game, bout, launch)
            if played.fault:
                fault = played.fault.replace(str(root / OURS / "models") + os.sep, "")
                fault = fault.replace(str(root) + os.sep, "")
                hint = "; --include adds a file" if "No such file" in fault else ""
                raise InputError(f"the bot fails when tried: {fault}{hint}")
        notes = [line.partition(" ") for line in os.fsdecode(trace.read_bytes()).splitlines()]
    modules = {name for kind, _, name in notes if kind == "module"}
    return Trace(modules, {Path(name) for kind, _, name in notes if kind == "file"})
