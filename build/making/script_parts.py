"""Finds the modules and data files of a Python script, without running it."""

import ast
import os
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from glob import escape, glob
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import decode_source
from pathlib import Path

from entrant.base.errors import InputError
from entrant.base.files import read_stored

_COMPILED = (*EXTENSION_SUFFIXES, ".pyd", ".pyx")
_IMPORTERS = ("import_module", "__import__")
_LONGEST_PATH = 200
_RELATIVE_PATH = re.compile(r"(?!/)(?=.*[./]).*\w")
_DISK_READERS = {
    "glob",
    "iglob",
    "rglob",
    "scandir",
    "fromfile",
    "memmap",
}  # which miss packed data
_MACHINES_OWN = ("/dev/", "/proc/", "/sys/", "/etc/", "/usr/bin/", "/bin/")


class ScriptParts:
    """Holds what a script is made of. Each name is a path from its folder, with slashes."""

    def __init__(self, script: Path, includes: Sequence[str] = (), output: str = "") -> None:
        """Gather the modules and data that a script uses.

        The file ``output`` never counts as data.
        """
        self.root, self.main = script.parent, script.name
        self.sources: dict[str, str] = {}
        self.data: dict[str, bytes] = {}
        self.folders: list[str] = []  # which the code names, and of which nothing is held
        self._absent: set[str] = set()
        self._texts: set[str] = set()  # the strings in the code that could be paths
        self._patterns: set[str] = set()  # the f-strings, with a star for each value
        self._called: set[str | None] = set()
        self._add_module(script)
        for text in includes:
            for path in self._included(text):
                if path.suffix == ".py" and str(path) != output:
                    self._add_module(path)
                elif str(path) != output:
                    self.data[self._name(path)] = read_stored(path)
        for path in self._quoted_files():
            self.data[self._name(path)] = read_stored(path)
        held = [*self.sources, *self.data]
        self.folders = [f for f in self.folders if not any(n.startswith(f"{f}/") for n in held)]

    def packages(self) -> list[str]:
        """List what it imports from neither its own files nor the standard library."""
        own = {Path(part).stem for name in self.sources for part in name.split("/")}
        return sorted(self._absent - own - sys.stdlib_module_names)

    def doubts(self) -> Iterator[str]:
        """Say what the script may reach for in play, and would not find in the joined file."""
        for folder in self.folders:
            yield f"the bot names the folder {folder}; if it reads it, --include it"
        for pattern in sorted(self._patterns):
            found = glob(pattern, root_dir=self.root)
            found += glob(f"{pattern.replace('.', '/')}.py", root_dir=self.root)
            lacking = {Path(each).as_posix() for each in found} - {*self.sources, *self.data}
            if lacking := {name for name in lacking if (self.root / name).is_file()}:
                yield f"the bot may read {min(lacking)} as {pattern}; if so, --include such files"
        above = [f"../{text}" for text in self._texts if ".." in self._texts]
        for text in sorted({*self._texts, *above}):
            outside = os.path.isabs(text) or text.startswith("../")
            if outside and os.path.isfile(self.root / text) and not text.startswith(_MACHINES_OWN):
                yield f"the bot names {text}, which the contest lacks; give a path in its folder"
        for name in sorted(_DISK_READERS & self._called) if self.data else ():
            yield f"the bot calls {name}, which does not see the files that are joined into it"

    def _name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def _included(self, text: str) -> list[Path]:
        path = Path(os.path.abspath(text if os.path.exists(text) else self.root / text))
        if not path.exists():
            raise InputError(f"{text}: no such file or folder")
        if not path.is_relative_to(self.root):
            raise InputError(f"{text}: only what lies in the bot's folder can be included")
        inner = (each for each in sorted(path.rglob("*")) if each.is_file())
        return [path] if path.is_file() else [p for p in inner if _is_kept(p.relative_to(path))]

    def _add_module(self, path: Path) -> None:
        if (name := self._name(path)) in self.sources:
            return
        try:
            self.sources[name] = source = decode_source(read_stored(path))
            with warnings.catch_warnings(action="ignore"):
                compile(source, name, "exec", dont_inherit=True)
                tree = ast.parse(source)
        except SyntaxError as error:
            place = f"line {error.lineno}: " if error.lineno else ""
            raise InputError(f"{path}: {place}{error.msg}") from None
        except InputError:
            raise
        except (ValueError, RecursionError, MemoryError) as error:
            raise InputError(f"{path}: not Python source: {error}") from None
        for node in ast.walk(tree):
            text = node.value if isinstance(node, ast.Constant) else None
            if isinstance(text, str) and _may_be_path(text):
                self._texts |= {text, os.path.dirname(text)} - {""}  # it may begin an f-string
            if isinstance(node, ast.JoinedStr):
                parts = (
                    escape(str(p.value)) if isinstance(p, ast.Constant) else "*"
                    for p in node.values
                )
                if _may_be_path(pattern := "".join(parts)) and _RELATIVE_PATH.match(pattern):
                    self._patterns.add(pattern)
            self._called.add(_called(node))
            for level, module in _imports(node):
                self._follow(path, level, module)

    def _follow(self, importer: Path, level: int, module: str) -> None:
        """Add a module, and the packages that lead to it, if they are the script's own."""
        if level > len(importer.relative_to(self.root).parts):
            return
        place = importer.parents[level - 1] if level else self.root
        if not level and not _offers(place, top := module.partition(".")[0]):
            self._absent.add(top)
            return
        for part in filter(None, module.split(".")):
            place, file = place / part, place / f"{part}.py"
            if (place / "__init__.py").is_file():
                self._add_module(place / "__init__.py")
            elif file.is_file():
                self._add_module(file)
                return
            for suffix in _COMPILED if not place.is_dir() else ():
                if (compiled := place.with_name(part + suffix)).is_file():
                    raise InputError(f"{compiled}: a compiled module cannot go in a source file")
            if part == "*":  # which loads what the package's __all__ names
                for each in sorted(place.parent.glob("*.py")):
                    if each.stem in self._texts:
                        self._add_module(each)

    def _quoted_files(self) -> Iterator[Path]:
        """Yield the files whose paths the code spells out, whole or a step at a time."""
        folders = list(dict.fromkeys((self.root / name).parent for name in self.sources))
        for folder in folders:  # the list grows during the loop
            for path in (Path(os.path.normpath(folder / text)) for text in sorted(self._texts)):
                if not path.is_relative_to(self.root) or not _is_kept(path.relative_to(self.root)):
                    continue
                if os.path.isdir(path) and path not in folders and not path.is_symlink():
                    folders.append(path)
                    self.folders.append(self._name(path))
                elif os.path.isfile(path) and path.suffix != ".py":
                    yield path


def _offers(folder: Path, name: str) -> bool:
    """Tell whether importing ``name`` would find it in this folder.

    A folder with no ``__init__.py`` hides nothing of the standard library, as in Python.
    """
    files = [f"{name}/__init__.py", *(name + suffix for suffix in (".py", *_COMPILED))]
    bare = name not in sys.stdlib_module_names and (folder / name).is_dir()
    return bare or any((folder / file).is_file() for file in files)


def _imports(node: ast.AST) -> Iterator[tuple[int, str]]:
    """Yield what a statement or a call may import, each with its number of leading dots."""
    if isinstance(node, ast.Import):
        yield from ((0, alias.name) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from ((node.level, f"{node.module or ''}.{alias.name}") for alias in node.names)
    elif isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant):
        name = node.args[0].value
        if _called(node) in _IMPORTERS and isinstance(name, str) and _may_be_path(name):
            yield len(name) - len(name.lstrip(".")), name.lstrip(".")


def _called(node: ast.AST) -> str | None:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", None)


def _may_be_path(text: str) -> bool:
    return 0 < len(text) < _LONGEST_PATH and text.isprintable()


def _is_kept(path: Path) -> bool:
    return not any(part.startswith(".") or part == "__pycache__" for part in path.parts)
