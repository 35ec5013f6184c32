"""Takes a submission out of a notebook, or out of the script that was exported from one."""

import ast
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from entrant.base.errors import InputError, quote, reading
from entrant.base.files import read_json_object, read_own

NOTEBOOK_SUFFIX = ".ipynb"
_ENTRIES = ("main.py", "submission.py")
_WORKING_FOLDER = "/kaggle/working/"
_WRITING = re.compile(r"\s*%%(?:write)?file[ \t]+(-a[ \t]+|--append[ \t]+)?(\S+)[ \t]*\n")
_CELL_START = re.compile(r"^# (?:%%(?!\w)|In ?\[[\d ]*\]).*\n", re.MULTILINE)
_EXPORTED = re.compile(r"^get_ipython\(\)\.run_cell_magic(\(.*\))[ \t]*$", re.MULTILINE)


def notebook_entry(path: str, make_folder: Callable[[], str]) -> str | None:
    """Write the files that its ``%%writefile`` cells would, and return the agent's.

    Nothing is run. None means that it is a plain Python file.
    """
    files: dict[str, str] = {}
    for cell in _cells(path):
        if found := _WRITING.match(cell):
            name = found[2].strip("'\"").removeprefix(_WORKING_FOLDER)
            place = PurePosixPath(name)
            if place.is_absolute() or ".." in place.parts or re.search(r"[\\:\0]", name):
                raise InputError(f"{path}: it writes {quote(name)}, outside its own folder")
            before = files.pop(str(place), "") * bool(found[1])
            files[str(place)] = before + cell[found.end() :].removesuffix("\n") + "\n"
    scripts = [name for name in reversed(files) if name.endswith(".py")]
    if not scripts:
        if path.lower().endswith(NOTEBOOK_SUFFIX):
            raise InputError(f"{path}: no cell writes an agent, as %%writefile main.py would")
        return None
    folder = make_folder()
    for name, text in files.items():
        try:
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(text.encode(errors="replace"))
        except OSError as error:
            raise InputError(f"{path}: cannot write {quote(name)}: {error.strerror}") from None
    usual = (name for entry in _ENTRIES for name in scripts if os.path.basename(name) == entry)
    return os.path.join(folder, next(usual, scripts[0]))


def _cells(path: str) -> Iterator[str]:
    if path.lower().endswith(NOTEBOOK_SUFFIX):
        notebook = read_json_object(path)
        with reading(path):
            code = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
            yield from ["".join(source) for source in code]
        return
    for cell in _CELL_START.split(read_own(path).replace("\r\n", "\n")):
        yield cell
        for call in _EXPORTED.findall(cell):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError):
                yield "%%{} {}\n{}".format(*ast.literal_eval(call))
