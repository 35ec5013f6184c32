"""Compiles Python sources, since an engine that must do so itself starts far more slowly."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from entrant.build.tools import Files, run_tool, write_files

THIS_PYTHON = "{}.{}".format(*sys.version_info)


def to_bytecode(files: Files, version: str, optimize: int = 0) -> Files:
    """Replace each ``.py`` by a ``.pyc``, unless they are for another version than this one."""
    if version != THIS_PYTHON:
        return files
    sources = {name: data for name, data in files.items() if name.endswith(".py")}
    with TemporaryDirectory() as scratch:
        write_files(Path(scratch), sources)
        # In a new process, as the bytes depend on which strings happen to be shared.
        command = [
            sys.executable,
            "-I",
            "-S",
            "-B",
            "-m",
            "compileall",
            "-q",
            "-b",
            f"-o{optimize}",
        ]
        command += ["--invalidation-mode=unchecked-hash", "-s", scratch, scratch]
        run_tool("compile the Python sources", command)
        compiled = {f"{name}c": Path(scratch, f"{name}c").read_bytes() for name in sources}
    return {name: data for name, data in files.items() if name not in sources} | compiled
