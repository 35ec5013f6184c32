"""Runs a program, and notes each module and file that it asks for.

Run as ``import_tracer.py TRACE PROGRAM ...``. Each note is written at once, since the program may
end by being killed.
"""

import os
import runpy
import sys
from typing import Any


class ImportTracer:
    def __init__(self, path: str) -> None:
        self._trace = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def note(self, kind: str, name: str) -> None:
        os.write(self._trace, os.fsencode(f"{kind} {name}\n"))

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        self.note("module", name)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | os.PathLike):
            self.note("file", os.path.abspath(os.fsdecode(arguments[0])))


if __name__ == "__main__":
    tracer = ImportTracer(sys.argv[1])
    sys.meta_path.insert(0, tracer)
    sys.addaudithook(tracer.audit)
    del sys.argv[:2]
    runpy.run_path(sys.argv[0], run_name="__main__")
