"""Reads the imports of Python and Cython sources, of any version, without running them."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

_STATEMENT = re.compile(
    r"(?:^(?P<indent>[ \t]*)|[;:][ \t]*)(?:from[ \t]+(?P<source>[\w.]+)[ \t]+)?c?import\b[ \t]*"
    r"(?P<names>\([^)]*\)|[\w., \t*]+)",
    re.MULTILINE,
)
_COMMENT = re.compile(r"(?:^|(?<=\s))#.*", re.MULTILINE)


class Import(NamedTuple):
    name: str  # of what may be a module
    late: bool  # inside a function or a condition, so that it may never happen


def imports_in(source: bytes, package: str) -> Iterator[Import]:
    """Yield what a source imports. ``package`` is where a relative import starts from."""
    text = source.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\\\n", " ")
    for found in _STATEMENT.finditer(_COMMENT.sub("", text)):
        parts = (part.split() for part in found["names"].strip("()").split(","))
        names = [words[0] for words in parts if words and words[0] != "*"]
        if found["source"]:
            base = _absolute(found["source"], package)
            names = [base, *(f"{base}.{name}".lstrip(".") for name in names)]
        yield from (Import(name, found["indent"] != "") for name in names if name)


def _absolute(name: str, package: str) -> str:
    rest = name.lstrip(".")
    if rest == name:
        return name
    parts = package.split(".")
    kept = parts[: len(parts) - (len(name) - len(rest) - 1)]
    return ".".join(filter(None, [*kept, rest]))


def top(name: str) -> str:
    return name.partition(".")[0]


def reach(names: Iterable[str], needs: Callable[[str], Iterable[str]]) -> set[str]:
    """Return the transitive closure of module names under ``needs``, with their packages."""
    found: set[str] = set()
    waiting = list(names)
    while waiting:
        if (name := waiting.pop()) and name not in found:
            found.add(name)
            waiting += [name.rpartition(".")[0], *needs(name)]
    return found
