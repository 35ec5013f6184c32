"""Runs a script until it first reads its input, and then exits with the status that it is given."""

import builtins
import io
import os
import runpy
import sys
from typing import Any, NoReturn

_, _status, _script = sys.argv
_open, _read = io.open, os.read


def _reached() -> NoReturn:
    os._exit(int(_status))


class _Input(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> NoReturn:
        _reached()


def _open_watched(file: Any, *more: Any, **named: Any) -> Any:
    return _reached() if file in (0, "/dev/stdin") else _open(file, *more, **named)


builtins.open = io.open = _open_watched
os.read = lambda file, count: _reached() if file == 0 else _read(file, count)
sys.stdin, sys.argv = io.TextIOWrapper(io.BufferedReader(_Input())), [_script]
runpy.run_path(_script, run_name="__main__")
