"""The part of entrant that a bot needs.

That is what it asked for in the dry run, and all that those modules may import later. But a late
import in ``bots/`` picks a kind of bot, and there the dry run has shown the choice.
"""

import re
from collections.abc import Collection, Iterator
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from typing import NamedTuple

from entrant.base.old_names import OLD_NAMES
from entrant.build.making.imports import Import, imports_in, reach, top
from entrant.build.tools import PACKAGE, Files

NAME = "entrant"
_CHOOSERS = f"{NAME}.bots."
_CODE = (".py", ".pyc", ".so", ".pyd")


class OwnFiles(NamedTuple):
    files: Files  # Python sources and models
    compiled: list[Path]  # .pyx files, from the package's folder
    imports: list[Import]  # of other packages


def own_files(modules: set[str], opened: set[Path]) -> OwnFiles:
    """Gather what a bot needs of entrant, given the modules and files that it asked for."""
    names = reach((name for name in modules if top(name) == NAME), _needs)
    sources = [path for name in sorted(names) for path in _sources(name)]
    data = _data_files(opened)
    kept = [path for path in sources if path.suffix == ".py"] + data
    return OwnFiles(
        {f"{NAME}/{path.as_posix()}": (PACKAGE / path).read_bytes() for path in kept},
        [path for path in sources if path.suffix == ".pyx"],
        [found for name in names for found in _imports(name) if top(found.name) != NAME],
    )


def successors(modules: Collection[str], files: Files) -> set[str]:
    """Return the modules that now hold what these files take from ``modules`` by an old name.

    A name that has left its module counts if the files spell it anywhere.
    """
    sources = b" ".join(data for name, data in files.items() if name.endswith(".py"))
    words = set(re.findall(r"\w+", sources.decode(errors="replace")))
    found = set()
    for old, new in OLD_NAMES.items():
        module, _, name = old.partition(":")
        if f"{NAME}.{module}" in modules and (not name or (name in words and ":" in new)):
            found.add(f"{NAME}.{new.partition(':')[0]}")
    return found


def own_licence() -> Files:
    try:
        text = distribution(NAME).read_text("licenses/LICENSE")
    except PackageNotFoundError:
        text = None
    return {f"{NAME}.txt": text.encode()} if text else {}


def _data_files(opened: set[Path]) -> list[Path]:
    """List the data files of entrant's own that the bot opened.

    In a checkout each folder of the package is a link, so they are resolved one by one.
    """
    real = {path.resolve() for path in opened if path.suffix not in _CODE and path.is_file()}
    return sorted(
        folder.name / path.relative_to(folder.resolve())
        for folder in PACKAGE.iterdir()
        for path in real
        if path.is_relative_to(folder.resolve()) and "__pycache__" not in path.parts
    )


def _sources(name: str) -> list[Path]:
    stem = "/".join(name.split(".")[1:])
    paths = [Path(stem + end) for end in (".py", "/__init__.py", ".pyx", ".pxd")] if stem else []
    return [path for path in paths if (PACKAGE / path).is_file()]


def _imports(name: str) -> Iterator[Import]:
    for path in _sources(name):
        yield from imports_in((PACKAGE / path).read_bytes(), "")


def _needs(name: str) -> Iterator[str]:
    for found in _imports(name):
        if top(found.name) == NAME and not (found.late and name.startswith(_CHOOSERS)):
            yield found.name
