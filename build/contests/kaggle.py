"""Kaggle: a .tar.gz whose main.py is not run as a program, but loaded and called each turn.

The host in ``protocol/kaggle`` does that here, and knows the usual mistakes. Our main.py is
``packed/kaggle_entry.py``. It is the contest of Kore and of every ``kaggle:ENVIRONMENT``.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from entrant.arena.checks import Finding
from entrant.base.registry import entry_name
from entrant.build.checking.target_environment import has_module
from entrant.build.targets import LINUX, MIB, TAR, Launch, Target
from entrant.build.tools import INSTALL_EXTRA
from entrant.protocol.kaggle import host
from entrant.protocol.kaggle.folder import KAGGLE_FOLDER, moved

KAGGLE = "kaggle-environments"


class Kaggle(Target):
    """Runs a submission under a host that loads it as Kaggle does."""

    def takes(self, game: str) -> bool:
        return super().takes(game) or entry_name(game) == self.name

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


def move_kaggle_paths(root: Path) -> None:
    """Point to ``root`` each Python file that names the folder which Kaggle unpacks it in."""
    for path in root.rglob("*.py"):
        if path.is_file() and KAGGLE_FOLDER in (text := path.read_bytes()):
            path.write_bytes(moved(text, str(root)))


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
