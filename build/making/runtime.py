"""The Python that goes into a bundle with an executable, and the part of it that a bot needs."""

import json
import re
import shutil
import struct
import zipfile
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from entrant.base.errors import InputError
from entrant.build.making.archive import pack_zip
from entrant.build.making.bytecode import THIS_PYTHON, to_bytecode
from entrant.build.making.imports import Import, imports_in, reach, top
from entrant.build.targets import LINUX, WINDOWS
from entrant.build.tools import Files, Log, cache_folder, made_once, run_tool

CHANNEL = "conda-forge"
_PLATFORMS = {WINDOWS: "win-64", LINUX: "linux-64"}
_OFFLINE = {
    WINDOWS: "the folder of Python from python.org's 64-bit installer, copied from any Windows PC, "
    f"or what `conda create --platform win-64 -c {CHANNEL} -p DIR python={THIS_PYTHON}` makes",
    LINUX: f"what `conda create --platform linux-64 -c {CHANNEL} -p DIR "
    f"python={THIS_PYTHON}` makes",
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
_ELF_X86_64 = re.compile(rb"\x7fELF\x02\x01.{12}\x3e\0", re.DOTALL)
_PE_X86_64 = b"PE\0\0\x64\x86"


def fetch_runtime(system: str, log: Log) -> Path:
    """Fetch CPython for a system, in the version that runs now and so compiles the bytecode."""

    def fetch(folder: Path) -> None:
        other_way = f"give --python-runtime DIR, where DIR is {_OFFLINE[system]}"
        if not (tool := shutil.which("micromamba") or shutil.which("mamba")):
            raise InputError(
                f"a Python for {system} is needed: install micromamba, which then fetches one "
                f"from {CHANNEL}, or {other_way}"
            )
        log(f"fetching Python {THIS_PYTHON} for {system} from {CHANNEL} into {folder}")
        shutil.rmtree(folder, ignore_errors=True)
        command = [tool, "create", "--yes", "--quiet", "--no-pyc", "--prefix", str(folder)]
        command += ["--root-prefix", str(cache_folder("conda")), "--platform", _PLATFORMS[system]]
        command += ["--relocate-prefix", "/opt/python"]  # or the cache's path would be in it
        command += ["--override-channels", "--channel", CHANNEL, f"python={THIS_PYTHON}"]
        run_tool(f"fetch Python for {system}", command, advice=f"without a network, {other_way}")

    return made_once(cache_folder("python") / f"{system}-{THIS_PYTHON}", fetch)


class Runtime:
    """An installed CPython for x86-64: from conda, from python.org, or laid out like those."""

    def __init__(self, folder: Path, system: str) -> None:
        self.folder, self.system = folder.absolute(), system
        windows = system == WINDOWS
        pattern = "python3[0-9][0-9].dll" if windows else "lib/libpython3.[0-9][0-9].so.1.0"
        self._library = self._only(pattern)
        minor = re.findall(r"3\.?(\d\d)", self._library.name)[0]
        self.version = f"3.{minor}"
        start = self._library.read_bytes()[:4096]
        if int(minor) < 11 or not (_PE_X86_64 in start if windows else _ELF_X86_64.match(start)):
            raise InputError(f"{self._library}: not Python 3.11 or later for x86-64")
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
        self.library_at = self._libraries_at + self._library.name
        self.stdlib_at = f"{self._libraries_at}python3{minor}.zip"

    def _only(self, pattern: str) -> Path:
        for path in sorted(self.folder.glob(pattern)):
            return path
        missing = pattern.replace("[0-9]", "N")
        raise InputError(
            f"{self.folder}: not a whole Python for {self.system}, as it has no {missing}; "
            f"give {_OFFLINE[self.system]}"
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
        files = {self._natives_at + path.name: _stripped(path) for path in modules[1:]}
        files |= {self._libraries_at + p.name: _stripped(p) for p in (self._library, *libraries)}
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
        return reach([*unseen, *seen.difference(_OPTIONAL), *wanted(imports, "")], needs)

    def _libraries(self, binaries: list[bytes]) -> list[Path]:
        """A binary holds the name of each library that it needs."""
        places = ("Library/bin/*.dll", "DLLs/*.dll", "*.dll")
        spare = {
            path.name.lower(): path
            for place in (places if self.system == WINDOWS else ("lib/*.so.*",))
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
        """conda keeps those of the libraries in its cache; python.org has all in Python's."""
        found = {"LICENSE.txt": self._licence.read_bytes()}
        packed = {path.relative_to(self.folder).as_posix() for path in libraries}
        for record in sorted(self.folder.glob("conda-meta/*.json")):
            package = json.loads(record.read_bytes())
            if packed.intersection(package.get("files", ())) and package["name"] != "python":
                for path in Path(package.get("extracted_package_dir", "")).glob("info/licenses/*"):
                    if path.is_file() and path.suffix.lower() not in (".rtf", ".docx"):
                        found[f"licences/{package['name']}-{path.name}"] = path.read_bytes()
        return found


def _stripped(path: Path) -> bytes:
    """Most of an ELF library is for debuggers, and lies behind the last part that is loaded."""
    data = path.read_bytes()
    if not _ELF_X86_64.match(data):
        return data
    (table,), (size, count) = (
        struct.unpack_from("<Q", data, 32),
        struct.unpack_from("<HH", data, 54),
    )
    segments = (struct.unpack_from("<8xQ16xQ", data, table + n * size) for n in range(count))
    kept = bytearray(data[: max(table + count * size, *map(sum, segments))])
    kept[40:48], kept[60:64] = bytes(8), bytes(4)  # it now has no table of sections
    return bytes(kept)
