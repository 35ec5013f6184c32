"""Finds the first file of a Kaggle submission."""

import os
from collections.abc import Callable
from tempfile import TemporaryDirectory

from entrant.base.errors import InputError, quote
from entrant.base.unread import warn
from entrant.protocol.archives import unpack
from entrant.protocol.kaggle.host import ENTRY, encoding_mistake
from entrant.protocol.kaggle.notebooks import NOTEBOOK_SUFFIX, notebook_entry


def entry_file(path: str, make_folder: Callable[[], str]) -> str:
    """Return the path of the file to load, given it, its folder, an archive or a notebook."""
    if os.path.isdir(path):
        return os.path.join(path, ENTRY)
    if path.lower().endswith((".py", NOTEBOOK_SUFFIX)):
        return notebook_entry(path, make_folder) or path
    names = unpack(path, folder := make_folder())
    if ENTRY not in names:
        nested = [name for name in names if name.endswith(f"/{ENTRY}")]
        found = f", not at {quote(nested[0])}" if nested else ""
        raise InputError(f"{path}: {ENTRY} must be at the archive's root{found}")
    return os.path.join(folder, ENTRY)


def inspect_submission(name: str, path: str) -> None:
    """Raise InputError if it cannot be unpacked. Warn if it plays here, but not on Kaggle."""
    with TemporaryDirectory() as folder:
        if mistake := encoding_mistake(entry_file(path, lambda: folder)):
            warn(f"{name}: {mistake}")
