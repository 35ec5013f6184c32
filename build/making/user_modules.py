"""Builds a bot's own Cython, C and C++ files for a contest's Linux, whatever this machine is."""

import posixpath
import re
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from entrant.base.errors import InputError
from entrant.build.making.bytecode import THIS_PYTHON
from entrant.build.making.imports import imports_in
from entrant.build.making.packages import install_packages
from entrant.build.systems import LINUX, SYSTEMS
from entrant.build.tools import Files, Log, require_modules, write_files

SOURCES = (".pyx", ".c", ".cpp", ".cc")  # of those with one name, the first is built
HEADERS = (".pxd", ".pxi", ".h", ".hpp")
_LIBRARY = re.compile(r"""["']([^"'\n\0]{1,200}\.so)["']""")
_CPP = re.compile(rb"^#\s*distutils:\s*language\s*=\s*c\+\+", re.MULTILINE)
_STABLE_ABI = "-DPy_LIMITED_API=0x030B0000"


def library_stems(text: str) -> list[str]:
    """Name the sources that a library such as ``libfast.so`` may have, without their suffix."""
    folder, name = posixpath.split(posixpath.normpath(text))
    stem = name.removesuffix(".so")
    stems = dict.fromkeys([stem, stem.removeprefix("lib")]) if name.endswith(".so") else ()
    return [posixpath.join(folder, each) for each in stems]


def with_compiled(files: Files, log: Log) -> Files:
    """Add each module that the bot imports, and each library that it names, if it has the source.

    They replace what was built at home, which may need a newer system than the contest's.
    """
    modules, libraries = dict(_modules(files)), dict(_libraries(files))
    if not (modules or libraries):
        return files
    require_modules("ziglang", "Cython", "hatchling")
    from entrant.build.making.cross import CrossCompiler

    compiler, files = CrossCompiler(LINUX, None, log), dict(files)
    with TemporaryDirectory() as scratch:
        write_files(root := Path(scratch), files)
        for name, source in libraries.items():
            log(f"compiling {source} for {LINUX}, as {name}")
            files[name] = compiler.users_library(root, source, [])
        for stem, source in modules.items():
            log(f"compiling {source} for {LINUX}")
            flags = _numpy_headers(files, root)
            c_file = _translated(root, source) if source.endswith(".pyx") else source
            built_at_home = re.compile(rf"{re.escape(stem)}(\.[^/.]+)?\.(so|pyd)")
            for old in list(filter(built_at_home.fullmatch, files)):
                del files[old]
            try:
                files[f"{stem}.abi3.so"] = compiler.users_library(
                    root, c_file, [_STABLE_ABI, *flags]
                )
            except InputError:
                tag = f"cpython-{THIS_PYTHON.replace('.', '')}-x86_64-linux-gnu"
                files[f"{stem}.{tag}.so"] = compiler.users_library(root, c_file, flags)
                log(
                    f"warning: {source} needs more than Python's stable ABI, so it loads only "
                    f"if the contest has Python {THIS_PYTHON}, as here"
                )
    return files


def _modules(files: Files) -> Iterator[tuple[str, str]]:
    """Yield the path, without a suffix, and the source of each extension that is imported."""
    imported = {
        found.name.rpartition(".")[2]
        for name, data in files.items()
        if name.endswith((".py", ".pyx"))
        for found in imports_in(data, "")
    }
    for stem in dict.fromkeys(name.rpartition(".")[0] for name in files if name.endswith(SOURCES)):
        source, last = (
            next(stem + end for end in SOURCES if stem + end in files),
            stem.split("/")[-1],
        )
        extends = source.endswith(".pyx") or f"PyInit_{last}".encode() in files[source]
        if last in imported and extends and f"{stem}.py" not in files:
            yield stem, source


def _libraries(files: Files) -> Iterator[tuple[str, str]]:
    """Yield the path and the source of each library that a string names, as for ctypes."""
    for name in [name for name in files if name.endswith(".py")]:
        for text in _LIBRARY.findall(files[name].decode(errors="replace")):
            for folder in {"", posixpath.dirname(name)}:
                path = posixpath.normpath(posixpath.join(folder, text.rpartition("agent/")[2]))
                sources = (stem + end for stem in library_stems(path) for end in SOURCES[1:])
                if source := next((each for each in sources if each in files), None):
                    yield path, source


def _numpy_headers(files: Files, root: Path) -> list[str]:
    """They hold the sizes of C's types, so those of another system would silently mislead."""
    sources = (data for name, data in files.items() if name.endswith((*SOURCES, *HEADERS)))
    if not (any(b"numpy" in data for data in sources) and find_spec("numpy")):
        return []
    if SYSTEMS[LINUX].is_this_machine:
        import numpy

        return [f"-I{numpy.get_include()}"]
    if not (folder := root / ".numpy").exists():
        install_packages(["numpy"], LINUX, THIS_PYTHON, folder)
    return [f"-I{path}" for path in folder.glob("numpy/*core/include")]


def _translated(root: Path, source: str) -> str:
    """Run Cython, and return the name of the C or C++ file that it has written."""
    in_cpp = bool(_CPP.search((root / source).read_bytes()))
    c_file = source.removesuffix(".pyx") + (".cython.cpp" if in_cpp else ".cython.c")
    cython = [sys.executable, "-P", "-m", "cython", "-3", "-I.", *["--cplus"] * in_cpp]
    done = subprocess.run([*cython, f"./{source}", "-o", c_file], cwd=root, capture_output=True)
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines() or [""]
        causes = [line for line in lines if re.match(r"\S+:\d+:\d+: ", line)] or lines[-1:]
        raise InputError(f"cannot compile {source}: {causes[0][:300]}")
    return c_file
