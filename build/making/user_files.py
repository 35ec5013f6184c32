"""The files of a user's bot."""

import codecs
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import decode_source, find_spec
from pathlib import Path
from typing import NamedTuple

from entrant.base.errors import InputError, quote
from entrant.base.files import decode
from entrant.base.limits import MAX_ARCHIVE_FILES, MAX_NET_BYTES
from entrant.bots.user import is_class_spec
from entrant.build.making.imports import imports_in, reach, top
from entrant.build.making.models import model_files
from entrant.build.making.user_modules import HEADERS, SOURCES, library_stems
from entrant.build.targets import OURS, TAR, ZIP
from entrant.build.tools import Files, read_file

# In a folder these are left by games and builds. --include takes them all the same.
_LITTER = (".pyc", ".hlt", ".log", ".tmp", ZIP, TAR, ".tgz", ".tar")
_STRING = re.compile(r"""(["'])([^"'\n\0]{1,200})\1""")


class UserBot(NamedTuple):
    files: Files
    spec: str  # for --bot, with a path from the bundle's root
    script: str | None = None  # its first file, if it is a whole program


def user_bot(spec: str, script: str | None, includes: Sequence[str], output: str) -> UserBot:
    """Gather a bot's files. ``script`` names a whole program's first file, if there are such."""
    source, _, name = spec.rpartition(":")
    home, paths, first = Path(), list[Path](), None
    if is_class_spec(spec) and source.endswith(".py"):
        home, paths = Path(source).parent, [Path(source)]
        spec = f"{Path(source).name}:{name}"
    elif is_class_spec(spec):
        home, paths = _module_files(top(source))
    elif spec.lower().endswith(".py") or (
        os.path.isdir(spec) and (script or os.path.dirname(spec))
    ):
        if script is None:
            raise InputError(f"{spec}: for this game, give a class, as in bot.py:Class")
        home, first = (Path(spec), script) if os.path.isdir(spec) else (Path(spec).parent, None)
        if first and not (home / first).is_file():
            raise InputError(f"{spec}: the folder has no {script}")
        paths = list(_walk(home)) if first else [Path(spec)]
        spec, first = "default", first or Path(spec).name
    chosen = _with_needs(home, paths)
    for text in includes:
        for name, path in _included(home, Path(text)).items():
            if not chosen.setdefault(name, path).samefile(path):
                raise InputError(f"--include {text}: {chosen[name]} is packed as {name} already")
    return UserBot(_read(chosen, Path(output)), spec, first)


def reachable_imports(bot: UserBot, seen: set[str]) -> set[str]:
    """Return all that the bot may import. A training script in its folder does not count."""
    modules = {
        name.rpartition(".")[0].removesuffix("/__init__").replace("/", "."): name
        for name in bot.files
        if name.endswith((".py", ".pyx"))
    }

    def needs(module: str) -> Iterator[str]:
        if name := modules.get(module):
            package = name.rpartition("/")[0].replace("/", ".")
            yield from (found.name for found in imports_in(bot.files[name], package))

    first = (bot.script or bot.spec.rpartition(":")[0]).removesuffix(".py")
    return reach([first, *seen.intersection(modules)], needs)


def installed_files(module: str) -> Files:
    """Read an installed module or package. The paths start from the folder that it lies in."""
    home, paths = _installed(module)
    return {path.relative_to(home).as_posix(): read_file(path) for path in paths}


def _module_files(name: str) -> tuple[Path, list[Path]]:
    """List the files of a module or package in the current folder, or else of an installed one."""
    paths = _files_of(Path(), name)
    return (Path(), paths) if paths else _installed(name)


def _installed(name: str) -> tuple[Path, list[Path]]:
    found = find_spec(name)
    if found is None or not (places := found.submodule_search_locations or [found.origin or ""]):
        raise InputError(f"there is no module {quote(name)}")
    home = Path(next(iter(places))).parent
    return home, _files_of(home, name)


def _files_of(home: Path, module: str) -> list[Path]:
    if (home / f"{module}.py").is_file():
        return [home / f"{module}.py"]
    if module.isidentifier() and any((home / module).rglob("*.py")):
        return list(_walk(home / module))
    if not module.isidentifier():
        return []
    return sorted(
        [*home.glob(f"{module}.*so"), *home.glob(f"{module}.*pyd"), *_sources_of(home / module)]
    )


def _sources_of(stem: Path) -> list[Path]:
    """List the Cython or C files that a module or library of this name may be built from."""
    return [path for end in (*SOURCES, ".pxd") if (path := Path(f"{stem}{end}")).is_file()]


def _with_needs(home: Path, paths: list[Path]) -> dict[str, Path]:
    """Add to ``paths`` the siblings that they import, and the files that their strings name."""
    installed = home.name in ("site-packages", "dist-packages")  # there a sibling is a package
    found: dict[str, Path] = {}
    while paths:
        path = paths.pop()
        if (name := path.relative_to(home).as_posix()) not in found:
            found[name] = path
            if path.suffix == ".py" and not installed:
                paths += _named_by(_content(path), home)
            elif path.suffix in (*SOURCES, *HEADERS) and not installed:
                paths += _named_by(_content(path), home)
                paths += _named_by(_content(path), path.parent)
    return found


def _content(path: Path) -> bytes:
    """Read a file. A Python source in a form that some loader refuses becomes plain UTF-8."""
    data = read_file(path)
    if path.suffix != ".py":
        return data
    with suppress(SyntaxError, ValueError, LookupError):
        decode_source(data)  # by the encoding that it declares
        return data.removeprefix(codecs.BOM_UTF8)
    return decode(data).encode()


def _named_by(source: bytes, home: Path) -> Iterator[Path]:
    for module in {top(found.name) for found in imports_in(source, "")} - {"entrant"}:
        yield from _files_of(home, module)
    for text in _relative_strings(source):
        parts = Path(text).parts
        if parts and not any(map(_is_hidden, parts)):
            if os.path.isdir(home / text):
                yield from _walk(home / text)
            yield from filter(os.path.isfile, [home / text, home / f"{text}.py"])
            for stem in library_stems(text):
                yield from _sources_of(home / stem)


def _relative_strings(source: bytes) -> Iterator[str]:
    """Yield the strings of a source that may name its files.

    An absolute path that does not exist here may be one on the contest's machine, so its tails are
    yielded. On Windows it has no drive, and so is known by its anchor.
    """
    for _, text in _STRING.findall(source.decode(errors="replace")):
        if not (path := Path(text)).anchor:
            yield text
        elif not os.path.exists(path):
            yield from ("/".join(path.parts[at:]) for at in range(2, len(path.parts)))


def _included(home: Path, path: Path) -> dict[str, Path]:
    """Map the files of an ``--include`` to their names in the bundle.

    A path keeps its place if it lies in the bot's folder, and otherwise goes to the root.
    """
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    path, home = Path(os.path.abspath(path)), Path(os.path.abspath(home))
    base = home if path.is_relative_to(home) else path.parent
    paths = _walk(path, ()) if path.is_dir() else [path]
    return {each.relative_to(base).as_posix(): each for each in paths}


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__pycache__", OURS)


def _walk(folder: Path, litter: tuple[str, ...] = _LITTER) -> Iterator[Path]:
    for count, (place, folders, names) in enumerate(os.walk(folder, followlinks=True)):
        if count > MAX_ARCHIVE_FILES:
            raise InputError(f"{folder}: it has more than {MAX_ARCHIVE_FILES} folders")
        above = [Path(place).resolve(), *Path(place).resolve().parents]
        folders[:] = [name for name in folders if _is_worth_a_look(Path(place, name), above)]
        for name in names:
            if not (_is_hidden(name) or name.lower().endswith(litter)):
                yield from filter(Path.is_file, [Path(place, name)])


def _is_worth_a_look(folder: Path, above: list[Path]) -> bool:
    environment = (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()
    return not (_is_hidden(folder.name) or environment or folder.resolve() in above)


def _read(paths: dict[str, Path], output: Path) -> Files:
    paths = {name: path for name, path in paths.items() if path.resolve() != output.resolve()}
    sizes = {name: path.stat().st_size for name, path in paths.items()}
    if sum(sizes.values()) > MAX_NET_BYTES or len(paths) > MAX_ARCHIVE_FILES:
        raise InputError(
            f"the bot's files pass {MAX_NET_BYTES >> 20} MB or {MAX_ARCHIVE_FILES} in number; "
            f"the largest is {paths[max(sizes, key=sizes.__getitem__)]}"
        )
    files: Files = {}
    for name, path in paths.items():
        found = model_files(str(path)) if path.suffix == ".onnx" else {path.name: _content(path)}
        files |= {(Path(name).parent / each).as_posix(): data for each, data in found.items()}
    return files
