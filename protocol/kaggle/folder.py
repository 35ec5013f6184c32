"""Makes the folder in which Kaggle unpacks a submission mean the one where it lies here."""

import os
import sys
from importlib import machinery
from pathlib import Path
from types import CodeType

from entrant.base.files import read_own
from entrant.protocol.kaggle.host import Submission

KAGGLE_FOLDER = b"/kaggle_simulations/agent"


def moved(source: bytes, root: str) -> bytes:
    """Put ``root`` wherever a source names Kaggle's folder."""
    place = Path(root).as_posix().encode("unicode_escape")  # since it lands inside quotes
    return source.replace(KAGGLE_FOLDER, place.replace(b"'", b"\\'").replace(b'"', b'\\"'))


def move_kaggle_paths(root: Path) -> None:
    """Replace Kaggle's own agent folder by ``root`` in each Python file that names it."""
    for path in root.rglob("*.py"):
        if path.is_file() and KAGGLE_FOLDER in (text := path.read_bytes()):
            path.write_bytes(moved(text, str(root)))


def submission_at(path: str) -> Submission:
    """Read a submission's first file. Its siblings are adjusted alike as they are imported."""
    root = os.path.dirname(os.path.abspath(path))

    class Loader(machinery.SourceFileLoader):
        def get_code(self, fullname: str) -> CodeType | None:
            if KAGGLE_FOLDER in (source := self.get_data(self.path)):
                return self.source_to_code(moved(source, root), self.path)
            return super().get_code(fullname)

    def find_in(folder: str) -> machinery.FileFinder:
        if not (Path(folder).is_relative_to(root) and os.path.isdir(folder)):
            raise ImportError("not in the submission")
        return machinery.FileFinder(
            folder,
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (Loader, machinery.SOURCE_SUFFIXES),
            (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
        )

    sys.path_hooks.insert(0, find_in)
    return Submission(path, moved(read_own(path).encode(), root).decode())
