"""Plays a few moves with the bot, to see that it works and what it loads."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from entrant.base.errors import InputError
from entrant.build.checking.playing import play_trial
from entrant.build.games import BUNDLE
from entrant.build.targets import OURS, Target
from entrant.build.tools import PACKED, Files, write_files

_REFUSAL = re.compile(
    r"status 2; stderr ends: (.*)|stderr ends: entrant\.base\.errors\.\w+: (.*) \(\S+, line \d+\)"
)


class Trace(NamedTuple):
    modules: set[str]  # some of which were not found
    files: set[Path]
    faults: dict[str, str]  # by trial game; a bot need not be meant for them all


def dry_run(
    game: str, target: Target, models: Sequence[str], files: Files, packages: Files
) -> Trace:
    """Play the game's short games under the import tracer. Raises InputError if all fail.

    ``files`` are those at the bot's root; entrant and other packages are the installed ones.
    ``packages`` are those that were asked for, and may not be installed.
    """
    bundling = BUNDLE.of(game)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:  # Windows may keep it locked
        root, trace = Path(scratch, "bot").resolve(), Path(scratch, "trace")
        write_files(root, files)
        write_files(root / OURS / "packages" / "any", packages)
        tracer = [sys.executable, "-P", str(PACKED / "import_tracer.py"), str(trace)]
        launch = target.dry_run_launch(tracer, root)
        launch = launch._replace(command=[*launch.command, *bundling.flags])
        trials = bundling.dry_run_games(models)
        played = [(trial.name, play_trial(game, trial, launch).fault) for trial in trials]
        told = {name: _plain(fault, root).partition("\n") for name, fault in played if fault}
        if len(told) == len(played):
            line, _, traceback = next(iter(told.values()))
            error = InputError(f"the bot fails when tried: {line}")
            error.add_note(traceback)
            raise error
        faults = {name: line for name, (line, _, _) in told.items()}
        notes = [line.partition(" ") for line in os.fsdecode(trace.read_bytes()).splitlines()]
    modules = {name for kind, _, name in notes if kind == "module"}
    return Trace(modules, {Path(name) for kind, _, name in notes if kind == "file"}, faults)


def _plain(fault: str, root: Path) -> str:
    """Shorten a dry run's fault to the engine's own refusal, without temporary paths."""
    if refusal := _REFUSAL.search(fault):
        fault = refusal[1] or refusal[2]
    for folder in root / OURS / "models", root:
        fault = fault.replace(f"{folder}{os.sep}", "")
    return fault + "; --include adds a file" * ("No such file" in fault)
