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

from entrant.base.errors import InputError, printable, quote
from entrant.base.files import read_text
from entrant.protocol.archives import unpack
from entrant.protocol.host.streams import Stdio
from entrant.protocol.kore.lines import read_turns
from entrant.protocol.kore.submission import ENTRY, NOTE_PREFIX, Submission, foreign, structs

_LAST_SECONDS = 0.3  # for a stuck agent, after the end of input


class Host:
    def __init__(self) -> None:
        self._stdio = Stdio()
        self._folder: str | None = None
        self._turns: SimpleQueue[tuple[Any, Any] | None] = SimpleQueue()

    def run(self, path: str) -> NoReturn:
        try:
            path = self._entry_point(path)
            submission = Submission(path, read_text(path))
        except InputError as error:
            self._exit(error.status, f"entrant: {printable(str(error))}")
        Thread(target=self._read, daemon=True).start()
        for count, turn in enumerate(iter(self._turns.get, None)):
            try:
                actions = submission.act(*map(structs, turn))
                reply = json.dumps(actions if isinstance(actions, dict) else {}, default=foreign)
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
        names = unpack(path, self._folder)
        if ENTRY not in names:
            nested = [name for name in names if name.endswith(f"/{ENTRY}")]
            found = f", not at {quote(nested[0])}" if nested else ""
            raise InputError(f"{path}: {ENTRY} must be at the archive's root{found}")
        return os.path.join(self._folder, ENTRY)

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
