"""A process that hosts one Kaggle submission, and speaks the line protocol for it.

Run as ``python -m entrant.protocol.kore.host FILE``. A reply is a JSON object. An agent that
raises ends the process with status 1; a file that is no submission, with status 2.
"""

import json
import os
import shutil
import sys
import tempfile
import time
import traceback
from queue import SimpleQueue
from threading import Thread
from typing import Any, NoReturn

from entrant.base.errors import InputError, printable
from entrant.protocol.host.streams import Stdio
from entrant.protocol.kore.lines import read_turns
from entrant.protocol.kore.submission import ENTRY, Struct, Submission, unpack

NOTE_PREFIX = "entrant: note: "
_LAST_SECONDS = 0.3  # for a stuck agent, after the end of input


def _structs(value: Any) -> Any:
    if isinstance(value, dict):
        return Struct({key: _structs(inner) for key, inner in value.items()})
    return [_structs(inner) for inner in value] if isinstance(value, list) else value


def _foreign(value: object) -> dict[str, str]:
    """Not as text, since an object such as a ShipyardAction is no order to Kaggle."""
    return {type(value).__name__: str(value)}


class Host:
    def __init__(self) -> None:
        self._stdio = Stdio()
        self._folder: str | None = None
        self._turns: SimpleQueue[tuple[Any, Any] | None] = SimpleQueue()

    def run(self, path: str) -> NoReturn:
        try:
            submission = Submission(self._entry_point(path))
        except InputError as error:
            self._exit(error.status, f"entrant: {printable(str(error))}")
        Thread(target=self._read, daemon=True).start()
        for count, turn in enumerate(iter(self._turns.get, None)):
            try:
                actions = submission.act(*map(_structs, turn))
                reply = json.dumps(actions if isinstance(actions, dict) else {}, default=_foreign)
                if count == 0 and (note := submission.wrong_entry()):
                    print(NOTE_PREFIX + note, file=sys.stderr, flush=True)
                self._stdio.write([reply])
            except BaseException as error:
                traceback.print_exc()
                note = submission.explain(error)
                self._exit(1, note and NOTE_PREFIX + note)
        self._exit(0)

    def _entry_point(self, path: str) -> str:
        if os.path.isdir(path):
            return os.path.join(path, ENTRY)
        if path.lower().endswith(".py"):
            return path
        self._folder = tempfile.mkdtemp(prefix="entrant-agent-")
        return unpack(path, self._folder)

    def _read(self) -> None:
        try:
            for _, request in read_turns(self._stdio.lines()):
                self._turns.put(request.frame)
        except InputError as error:
            self._exit(error.status, f"entrant: {error}")
        self._turns.put(None)
        time.sleep(_LAST_SECONDS)
        self._exit(0)

    def _exit(self, status: int, message: str | None = None) -> NoReturn:
        try:
            print(message or "", end="\n" if message else "", file=sys.stderr, flush=True)
            if self._folder:
                shutil.rmtree(self._folder, ignore_errors=True)
        finally:
            os._exit(status)  # the agent's threads must not keep the process alive


if __name__ == "__main__":
    Host().run(sys.argv[1])
