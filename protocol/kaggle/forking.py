"""Hosts one agent for game after game, with a new process for each and little to start.

Run as ``python -m entrant.protocol.kaggle.forking ENVIRONMENT FILE``, or with ``--built-in NAME``
for the file. It imports what Kaggle's own process would hold, and runs none of the agent's code.
Then it forks for each game. Where forking is unsafe, it plays one game and exits.
"""

import gc
import mmap
import os
import signal
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from tempfile import mkdtemp
from typing import NoReturn

from entrant.base.errors import InputError, printable
from entrant.base.variables import scratch_folder
from entrant.protocol.host.exiting import end_process
from entrant.protocol.kaggle.archives import entry_file
from entrant.protocol.kaggle.client import BUILT_IN_FLAG, ENDED
from entrant.protocol.kaggle.folder import move_kaggle_paths, submission_at
from entrant.protocol.kaggle.host import (
    LOADER_PACKAGE,
    AnyGameHost,
    Struct,
    Submission,
    take_streams,
)
from entrant.protocol.kaggle.package import package, registered

_SOURCES_READ = 200


class BuiltInAgent(Submission):
    """Calls one of an environment's own agents."""

    def __init__(self, environment: str, name: str) -> None:
        super().__init__(name, "")
        self._function = registered(environment)["agents"][name]
        import_module("numpy.random")  # so that it is seeded

    def act(self, observation: Struct, configuration: Struct) -> object:
        code = getattr(self._function, "__code__", None)
        return self._function(*[observation, configuration][: code.co_argcount if code else 2])


def _users_agent(path: str) -> Submission:
    """Import first what the agent names and Kaggle would have loaded, so that it costs no time."""
    entry = Path(entry_file(path, lambda: mkdtemp(dir=scratch_folder())))
    if not entry.is_relative_to(path):  # in a copy, files that are run and not imported follow too
        move_kaggle_paths(entry.parent)
    siblings = chain(entry.parent.glob("*.py"), entry.parent.glob("*/*.py"))
    sources = b""
    for source in entry, *islice(siblings, _SOURCES_READ):
        with suppress(OSError):
            sources += source.read_bytes() if source.is_file() else b""
    if LOADER_PACKAGE.encode() in sources:
        package()
    if b"numpy" in sources or "numpy" in sys.modules:
        import_module("numpy.random")
    return submission_at(str(entry))


def serve(agent: Submission, lines: Iterable[str], write: Callable[[str], None]) -> NoReturn:
    """Play games until the input ends, or else end as the agent's process has."""
    if sys.platform != "linux":
        AnyGameHost(lines, write, end_process).serve(agent)
    ended = mmap.mmap(-1, 1)  # shared with the child, whose own exit status an agent can choose

    def end_game(status: int, tidy: Callable[[], None]) -> NoReturn:
        ended[0] = host.ended
        end_process(status, tidy)

    gc.freeze()  # or each child would copy every page that the collector visits
    while True:
        ended[0] = False
        if not (child := os.fork()):
            os.setpgid(0, 0)
            host = AnyGameHost(lines, write, end_game)
            host.serve(agent)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        with suppress(OSError):
            os.killpg(child, signal.SIGKILL)  # whatever it has left running
        if not ended[0]:
            _end_with(status)
        write(ENDED)


def _end_with(status: int) -> NoReturn:
    if status < 0:
        with suppress(OSError):  # SIGKILL has no handler
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)


def main(environment: str, *words: str) -> NoReturn:
    lines, write = take_streams()
    try:
        built_in = words[0] == BUILT_IN_FLAG
        agent = BuiltInAgent(environment, words[1]) if built_in else _users_agent(words[0])
    except InputError as error:
        print(f"entrant: {printable(str(error))}", file=sys.stderr)
        sys.exit(error.status)
    serve(agent, lines, write)


if __name__ == "__main__":
    main(*sys.argv[1:])
