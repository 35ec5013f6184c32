"""Kaggle: a .tar.gz whose main.py is not run as a program, but loaded and called each turn.

The host in ``protocol/kaggle`` does that here, and knows the usual mistakes. Our main.py is
``packed/kaggle_entry.py``. It is the contest of Kore and of every ``kaggle:ENVIRONMENT``.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from entrant.arena.checks import Finding
from entrant.arena.submissions import ARCHIVE_SUFFIXES
from entrant.base.registry import entry_name
from entrant.build.checking.target_environment import has_module
from entrant.build.targets import LINUX, MIB, TAR, Launch, Target
from entrant.build.tools import INSTALL_EXTRA
from entrant.protocol.kaggle import host
from entrant.protocol.kaggle.archives import entry_file
from entrant.protocol.kaggle.folder import move_kaggle_paths
from entrant.protocol.kaggle.notebooks import NOTEBOOK_SUFFIX

KAGGLE = "kaggle-environments"
_FORMS = (".py", NOTEBOOK_SUFFIX, *ARCHIVE_SUFFIXES)


class Kaggle(Target):
    """Runs a submission under a host that loads it as Kaggle does."""

    def takes(self, game: str) -> bool:
        return super().takes(game) or entry_name(game) == self.name

    def unwrap(self, bot: str, scratch: str) -> str:
        if not (os.path.isfile(bot) and bot.lower().endswith(_FORMS)):
            return bot
        entry = entry_file(bot, lambda: scratch)
        return scratch if entry == os.path.join(scratch, host.ENTRY) else entry

    def dry_run_launch(self, python: Sequence[str], root: Path) -> Launch:
        move_kaggle_paths(root)
        return kaggle_launch(python, root, {}, own_loader=True)

    def set_up(self, python: str, root: Path) -> Iterator[Finding]:
        move_kaggle_paths(root)
        if has_module(python, host.LOADER_PACKAGE):
            yield Finding("loader", True, f"Kaggle's own, from {KAGGLE}")
        else:
            yield Finding("loader", None, f"a copy of Kaggle's; for its own, run {INSTALL_EXTRA}")

    def launch(self, python: str, root: Path, entry: str, variables: Mapping[str, str]) -> Launch:
        return kaggle_launch([python, "-I"], root, variables, own_loader=False)


def kaggle_launch(
    python: Sequence[str], root: Path, variables: Mapping[str, str], *, own_loader: bool
) -> Launch:
    """Say how to host a submission: from another folder than its own, as on Kaggle."""
    command = [*python, host.__file__, str(root / host.ENTRY), *["--own"] * own_loader]
    return Launch(command, root.parent, variables, hosted=True)


TARGET = Kaggle(
    "kaggle",
    "kore",
    LINUX,
    TAR,
    host.ENTRY,
    most_bytes=100 * MIB,
    most_memory=6656 * MIB,
    provided=(KAGGLE, "numpy"),
    pythons=("3.11", "3.12", "3.13"),
    starter="kaggle_entry.py",
)
