"""Makes Python sources smaller and quicker to load."""

import ast
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from tokenize import COMMENT, tokenize

from entrant.build.tools import Files, run_tool, write_files

THIS_PYTHON = "{}.{}".format(*sys.version_info)


def without_prose(source: bytes) -> bytes:
    """Empty a formatted module's docstrings and comments. Tracebacks keep their line numbers."""
    lines = source.splitlines(keepends=True)
    for token in tokenize(BytesIO(source).readline):
        if token.type == COMMENT:
            lines[token.start[0] - 1] = token.line[: token.start[1]].rstrip().encode() + b"\n"
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            text = node.body[0]
            rest = [b"\n"] * ((text.end_lineno or text.lineno) - text.lineno)
            lines[text.lineno - 1 : text.end_lineno] = [b" " * text.col_offset + b'""\n', *rest]
    return b"".join(lines)


def to_bytecode(files: Files, version: str, optimize: int = 0) -> Files:
    """Replace each ``.py`` by a ``.pyc``, unless they are for another version than this one.

    An engine that must compile them itself starts far more slowly.
    """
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
