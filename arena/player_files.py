"""Works out which files a player is made of."""

import ast
import os
import shutil
import sys
import sysconfig
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path

from entrant.bots.user import is_class_spec

_PARTS = ("bin", "sbin", "lib", "lib64", "libexec")
_SYSTEM = (  # not all of /usr, since containers keep the user's code in /usr/src
    *(f"{prefix}/{part}" for prefix in ("", "/usr", "/usr/local") for part in _PARTS),
    *("/usr/games", "/usr/share", "/usr/local/share", "/etc", "/dev", "/proc", "/sys"),
    *([os.environ.get("SYSTEMROOT", r"C:\Windows")] if os.name == "nt" else []),
)


def lies_in(path: str, folder: str) -> bool:
    """Tell whether a path is the folder or is below it, by their names alone."""
    return Path(path).is_relative_to(folder)


def class_files(spec: str, folder: str) -> list[str]:
    """List a class's file, or its package if that lies in the folder."""
    source = spec.rpartition(":")[0]
    return [os.path.abspath(source)] if source.endswith(".py") else _module_in(folder, source)


def command_files(command: Sequence[str], folder: str) -> list[str]:
    """List what the words of a command name, but for the system's files and this Python's."""
    found = []
    if not os.path.dirname(command[0]) and (program := shutil.which(command[0])):
        # A version manager's shim, such as pyenv's, cannot run without the manager, so it is left
        # out.
        found += [os.path.abspath(program)] * (Path(program).parent.name != "shims")
    for flag, word in zip(["", *command], command, strict=False):
        for text in {word, word.partition("=")[2]} - {""}:
            if is_class_spec(text) and not text.rpartition(":")[0].endswith(".py"):
                found += _module_in(folder, text.rpartition(":")[0])
            elif flag == "-m":
                found += _module_in(folder, text)
            path = os.path.join(folder, text.rpartition(":")[0] if is_class_spec(text) else text)
            path = os.path.abspath(path)
            if os.path.isfile(path) or (os.path.isdir(path) and not lies_in(folder, path)):
                found.append(path)
    installed = (*_SYSTEM, sysconfig.get_path("scripts"), os.path.dirname(sys.executable))
    return [p for p in dict.fromkeys(found) if not any(lies_in(p, each) for each in installed)]


def _module_in(folder: str, name: str) -> list[str]:
    spec = PathFinder.find_spec(top := name.partition(".")[0], [folder]) if name else None
    if spec is None or top == "entrant":
        return []
    if spec.submodule_search_locations is not None:
        return [os.path.join(folder, top)]
    return [spec.origin] if spec.origin else []


def imported_siblings(paths: Sequence[str]) -> list[str]:
    """List the modules and packages beside these that they import, directly or not."""
    found = list(paths)
    for path in found:  # the list grows during the loop
        names = {name for source in python_sources(path) for name in _imported(source)}
        for name in sorted(names - sys.stdlib_module_names):
            found += [each for each in _module_in(os.path.dirname(path), name) if each not in found]
    return found[len(paths) :]


def python_sources(path: str) -> list[Path]:
    """List the Python files that a path is, or holds."""
    found = Path(path).rglob("*.py") if os.path.isdir(path) else [Path(path)]
    return [each for each in found if each.suffix == ".py" and each.is_file()]


def statements(source: Path) -> list[ast.stmt]:
    """Parse a file without running it. A faulty one is empty here; its player will say why."""
    unreadable = suppress(OSError, SyntaxError, ValueError, RecursionError, MemoryError)
    with unreadable, warnings.catch_warnings(action="ignore"):
        return ast.parse(source.read_bytes()).body
    return []


def _imported(source: Path) -> Iterator[str]:
    for node in (node for statement in statements(source) for node in ast.walk(statement)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
