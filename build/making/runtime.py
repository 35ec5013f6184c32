"""The Python that goes into a bundle with an executable, and the part of it that a bot needs."""

import json
import re
import struct
import zipfile
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from entrant.base.errors import InputError
from entrant.build.binaries import ELF, signed_again, systems_of
from entrant.build.conda import CHANNEL, create_environment, find_micromamba
from entrant.build.making.archive import pack_zip
from entrant.build.making.bytecode import THIS_PYTHON, to_bytecode
from entrant.build.making.imports import Import, imports_in, reach, top
from entrant.build.systems import LINUX, MACOS, SYSTEMS, WINDOWS
from entrant.build.tools import Files, Log, cache_folder, made_once

# The file that holds the interpreter. On a Mac that is Python's own program, since its library
# would look for the standard library around the launcher.
_INTERPRETERS = {
    WINDOWS: "python3[0-9][0-9].dll",
    LINUX: "lib/libpython3.[0-9][0-9].so.1.0",
    MACOS: "bin/python3.[0-9][0-9]",
}
_LIBRARIES = {
    WINDOWS: ("Library/bin/*.dll", "DLLs/*.dll", "*.dll"),
    LINUX: ("lib/*.so.*",),
    MACOS: ("lib/*.dylib",),
}
_NEVER = re.compile(
    r"(test|_test\w*|_?xx\w*|_ctypes_test|_?tkinter|turtle\w*|idlelib|lib2to3|ensurepip|venv"
    r"|distutils|pydoc_data|readline|_?curses\w*|nis|_crypt|_?msi\w*|site-packages|config-.*)"
)
# The standard library imports these late, for its own tests and for rare jobs.
_HEAVY = re.compile(
    r"(unittest|doctest|pdb|pydoc|_?ssl|_hashlib|asyncio|email|http|urllib|xml|multiprocessing"
    r"|_?sqlite3|tarfile|zipfile|statistics|_?(py)?decimal|_?bz2|_?lzma|logging|site|webbrowser"
    r"|_?socket|subprocess|tracemalloc|py_compile|sysconfig|pkgutil|plistlib|tempfile|platform"
    r"|importlib\.(metadata|resources|readers))(\..*)?"
)
_OPTIONAL = ("_hashlib", "_ssl", "ssl")  # they bring OpenSSL, and their users do without them
_PART_OF_WINDOWS = re.compile(r"api-ms-.*|ucrtbase\.dll", re.IGNORECASE)


def fetch_runtime(system: str, log: Log) -> Path:
    """Fetch CPython for a system, in the version that runs now and so compiles the bytecode."""

    def fetch(folder: Path) -> None:
        other_way = f"give --python-runtime DIR, where DIR is {_offline(system)}"
        if not (tool := find_micromamba()):
            raise InputError(
                f"a Python for {system} is needed: install micromamba, which then fetches one "
                f"from {CHANNEL}, or {other_way}"
            )
        log(f"fetching Python {THIS_PYTHON} for {system} from {CHANNEL} into {folder}")
        job, advice = f"fetch Python for {system}", f"without a network, {other_way}"
        create_environment(tool, folder, system, [f"python={THIS_PYTHON}"], job, advice)

    return made_once(cache_folder("python") / f"{system}-{THIS_PYTHON}", fetch)


def _offline(system: str) -> str:
    """Say what ``--python-runtime`` takes."""
    conda = f"conda create --platform {SYSTEMS[system].conda} -c {CHANNEL} -p DIR"
    installer = (
        "the folder of Python from python.org's 64-bit installer, copied from any Windows PC"
    )
    return f"{installer}, or " * (system == WINDOWS) + f"what `{conda} python={THIS_PYTHON}` makes"


class Runtime:
    """An installed CPython: from conda, from python.org, or laid out like those."""

    def __init__(self, folder: Path, system: str) -> None:
        self.folder, self.system = folder.absolute(), system
        self._family = SYSTEMS[system].family
        windows = system == WINDOWS
        self._library = self._only(_INTERPRETERS[self._family])
        minor = re.findall(r"3\.?(\d\d)", self._library.name)[0]
        self.version = f"3.{minor}"
        if int(minor) < 11 or system not in systems_of(self._library.read_bytes()):
            raise InputError(
                f"{self._library}: not Python 3.11 or later for {SYSTEMS[system].processor}"
            )
        versioned = f"python{self.version}"
        self._stdlib = self._only("Lib/os.py" if windows else f"lib/{versioned}/os.py").parent
        self.headers = self._only(
            "include/Python.h" if windows else f"include/{versioned}/Python.h"
        ).parent
        self.import_library = self._only("libs/python3.lib") if windows else None
        self._licence = self._only("LICENSE*.txt" if windows else f"lib/{versioned}/LICENSE.txt")
        self._native_folder = self.folder / "DLLs" if windows else self._stdlib / "lib-dynload"
        # Where things go in the bundle's runtime/
        self._libraries_at = "" if windows else "lib/"
        self._natives_at = "" if windows else f"lib/{versioned}/lib-dynload/"
        self.library_at = self._library.relative_to(self.folder).as_posix()
        self.stdlib_at = f"{self._libraries_at}python3{minor}.zip"

    def _only(self, pattern: str) -> Path:
        for path in sorted(self.folder.glob(pattern)):
            return path
        missing = pattern.replace("[0-9]", "N")
        raise InputError(
            f"{self.folder}: not a whole Python for {self.system}, as it has no {missing}; "
            f"give {_offline(self.system)}"
        )

    def files(
        self, seen: set[str], imports: Iterable[Import] | None, natives: Iterable[bytes]
    ) -> Files:
        """Gather the runtime for a bot that loaded the modules ``seen``, and has ``imports``.

        With no ``imports``, the whole library. ``natives`` may need DLLs of the runtime.
        """
        names = self._modules.keys() if imports is None else self._reach(seen, imports)
        paths = [self._modules[name] for name in sorted(names) if name in self._modules]
        sources = {
            path.relative_to(self._stdlib).as_posix(): path.read_bytes()
            for path in paths
            if path.suffix == ".py"
        }
        modules = [self._library, *(path for path in paths if path.suffix != ".py")]
        libraries = self._libraries([*map(Path.read_bytes, modules), *natives])
        files = {self._natives_at + path.name: _packed(path) for path in modules[1:]}
        files |= {self._libraries_at + path.name: _packed(path) for path in libraries}
        files[self.library_at] = _packed(self._library)
        stdlib = to_bytecode(sources, self.version, optimize=2)
        files[self.stdlib_at] = pack_zip(stdlib, zipfile.ZIP_STORED)  # the outer one packs better
        if self.system == WINDOWS:  # this file also shuts out the registry's settings
            files[f"{self._library.stem}._pth"] = f"{self.stdlib_at}\n.\n".encode()
        return files | self._licences(libraries)

    @cached_property
    def _modules(self) -> dict[str, Path]:
        found = {top(path.name): path for path in sorted(self._native_folder.glob("*.*"))}
        found = {name: path for name, path in found.items() if path.suffix in (".so", ".pyd")}
        for entry in self._stdlib.iterdir():
            if not _NEVER.fullmatch(entry.name):
                for path in entry.rglob("*.py") if entry.is_dir() else [entry]:
                    name = ".".join(path.relative_to(self._stdlib).with_suffix("").parts)
                    if path.suffix == ".py":
                        found[name.removesuffix(".__init__")] = path
        return {name: path for name, path in found.items() if not _NEVER.fullmatch(top(name))}

    def _reach(self, seen: set[str], imports: Iterable[Import]) -> set[str]:
        def wanted(imports: Iterable[Import], importer: str) -> Iterator[str]:
            for name, late in imports:
                heavy = _HEAVY.fullmatch(name) if late else None
                if not heavy or importer.startswith(heavy[1]):
                    yield name

        def needs(name: str) -> Iterator[str]:
            path = self._modules.get(name)
            if path and path.suffix == ".py":
                package = name if path.stem == "__init__" else name.rpartition(".")[0]
                yield from wanted(imports_in(path.read_bytes(), package), name)

        unseen = [name for name in self._modules if top(name) in ("encodings", "_strptime")]
        names = reach([*unseen, *seen.difference(_OPTIONAL), *wanted(imports, "")], needs)
        if "sysconfig" in names:  # whose data is in a module that is named after the system
            names |= {name for name in self._modules if name.startswith("_sysconfigdata_")}
        return names

    def _libraries(self, binaries: list[bytes]) -> list[Path]:
        """Find the libraries that these binaries need, by looking for their names in the bytes."""
        spare = {
            path.name.lower(): path
            for place in _LIBRARIES[self._family]
            for path in self.folder.glob(place)
            if path != self._library and not _PART_OF_WINDOWS.fullmatch(path.name)
        }
        found = [spare.pop("python3.dll")] if "python3.dll" in spare else []
        while binaries:
            data = binaries.pop().lower()
            for name in [name for name in spare if name.encode() + b"\0" in data]:
                found.append(spare.pop(name))
                binaries.append(found[-1].read_bytes())
        return found

    def _licences(self, libraries: list[Path]) -> Files:
        """Gather the licences of Python and of the libraries that are packed.

        conda keeps the libraries' licences in its cache, while python.org's installer has them all
        in Python's own.
        """
        found = {"LICENSE.txt": self._licence.read_bytes()}
        packed = {path.relative_to(self.folder).as_posix() for path in libraries}
        for record in sorted(self.folder.glob("conda-meta/*.json")):
            package = json.loads(record.read_bytes())
            if packed.intersection(package.get("files", ())) and package["name"] != "python":
                for path in Path(package.get("extracted_package_dir", "")).glob("info/licenses/*"):
                    if path.is_file() and path.suffix.lower() not in (".rtf", ".docx"):
                        found[f"licences/{package['name']}-{path.name}"] = path.read_bytes()
        return found


def _packed(path: Path) -> bytes:
    data = path.read_bytes()
    return _stripped(data) if data.startswith(ELF) else signed_again(data)


def _stripped(data: bytes) -> bytes:
    """Strip an ELF library of its debugging data, which follows the last part that is loaded."""
    (table,), (size, count) = (
        struct.unpack_from("<Q", data, 32),
        struct.unpack_from("<HH", data, 54),
    )
    segments = (struct.unpack_from("<8xQ16xQ", data, table + n * size) for n in range(count))
    kept = bytearray(data[: max(table + count * size, *map(sum, segments))])
    kept[40:48], kept[60:64] = bytes(8), bytes(4)  # it now has no table of sections
    return bytes(kept)
