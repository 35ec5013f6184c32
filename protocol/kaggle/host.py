"""Loads and calls a ``main.py`` exactly as Kaggle does, and warns of the usual mistakes.

This file imports nothing of entrant, since a check runs it where entrant is out of reach, as
``python host.py MAIN [--own] [--any-game]``. It then uses the loader of kaggle-environments, unless
that is missing or ``--own`` is given, and its first line out says that it is ready.
"""

import codecs
import json
import os
import random
import runpy
import shutil
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from importlib.util import find_spec
from io import StringIO
from queue import SimpleQueue
from threading import Thread, main_thread
from typing import Any, NoReturn

ENTRY = "main.py"
NOTE_PREFIX = "entrant: note: "
LOADER_PACKAGE = "kaggle_environments"
ANY_GAME_FLAG = "--any-game"
SEED, READY = "seed ", "ready"  # a line that may begin a game, and its answer
_AGENT_FAILED, _BAD_INPUT = 1, 2  # exit statuses
_EXITING = os.path.join(os.path.dirname(os.path.dirname(__file__)), "host", "exiting.py")
_LAST_SECONDS = 0.3  # for a stuck agent, after the end of input

EndProcess = Callable[[int, Callable[[], None]], NoReturn]


class Struct(dict[str, Any]):
    """A dict whose keys are attributes too. As on Kaggle, setting a key sets no attribute."""

    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        self.__dict__.update(fields)

    def __setattr__(self, name: str, value: Any) -> None:
        self.__dict__[name] = self[name] = value


def structs(value: Any) -> Any:
    if isinstance(value, dict):
        return Struct({key: structs(inner) for key, inner in value.items()})
    if isinstance(value, list):
        flat = {dict, list}.isdisjoint(map(type, value))  # as a board is, which is most of a turn
        return value.copy() if flat else [structs(inner) for inner in value]
    return value


def foreign(value: object) -> dict[str, str]:
    """Turn any object into JSON. Not into text, since Kaggle takes no such object for an order."""
    return {type(value).__name__: str(value)}


def encoding_mistake(path: str) -> str | None:
    """Return a warning if Kaggle, which reads the file as plain UTF-8, would fail to load it."""
    try:
        with open(path, "rb") as file:
            data = file.read()
        data.decode()
        fault = data.startswith(codecs.BOM_UTF8) and "starts with a byte-order mark"
    except OSError:
        return None
    except UnicodeDecodeError:
        fault = "is not in UTF-8"
    advice = "save it as UTF-8 without a mark, or let entrant bundle mend it"
    name = os.path.basename(path)
    return f"{name} {fault}, so Kaggle cannot load it; {advice}" if fault else None


class Submission:
    """Runs a file's text on the first turn, in an empty namespace, and calls its last callable."""

    def __init__(self, path: str, text: str) -> None:
        self._path = os.path.abspath(path)
        self._text = text
        self.namespace: dict[str, Any] = {}
        self._agent: Callable[..., object] | None = None

    def act(self, observation: Struct, configuration: Struct) -> object:
        agent = self._agent = self._agent or self._load()
        configuration["__raw_path__"] = self._path
        code = getattr(agent, "__code__", None)
        return agent(*[observation, configuration][: code.co_argcount if code else 2])

    def _load(self) -> Callable[..., object]:
        sys.path.append(os.path.dirname(self._path))
        exec(compile(self._text, self._path, "exec"), self.namespace)
        sys.path.pop()
        if not (callables := self._callables()):
            raise LookupError("the file defines no function")
        return self.namespace[callables[-1]]  # type: ignore[no-any-return]

    def _callables(self) -> list[str]:
        return [name for name, value in self.namespace.items() if callable(value)]

    def wrong_entry(self) -> str | None:
        """Return a warning if the file has an ``agent`` that Kaggle would not call."""
        name = "".join(self._callables()[-1:])
        if "agent" not in self._callables() or self.namespace[name] is self.namespace["agent"]:
            return None
        return f"Kaggle calls {name}, the last callable in the file, and not agent; move agent last"

    def mistake(self) -> str | None:
        """Return a warning of what would go wrong on Kaggle, though it may not have here."""
        return encoding_mistake(self._path) or self.wrong_entry()

    def explain(self, error: BaseException) -> str | None:
        """Name the usual mistake that this error points to, if any."""
        text, missing = str(error), str(getattr(error, "name", "")).partition(".")[0]
        sibling = os.path.join(os.path.dirname(self._path), missing)
        if isinstance(error, NameError) and missing == "__file__":
            return 'Kaggle sets no __file__; the path comes as configuration["__raw_path__"]'
        if "relative import" in text or "'__name__' not in globals" in text:
            return "Kaggle runs main.py outside any package, so its imports must be absolute"
        if isinstance(error, ImportError) and "GLIBC" in text:
            return "a native module needs a newer C or C++ runtime; build it against an older one"
        if isinstance(error, ModuleNotFoundError) and (
            os.path.isdir(sibling) or os.path.isfile(f"{sibling}.py")
        ):
            return (
                f"its folder is on the path only while main.py loads; import {missing} at the top"
            )
        return self.mistake()


class OfficialSubmission(Submission):
    """Leaves the loading and the calls to kaggle-environments."""

    def __init__(self, path: str, text: str) -> None:
        with redirect_stdout(StringIO()):  # its complaints about other games are not the agent's
            import kaggle_environments.agent as loader

        def watched(code: Any, namespace: dict[str, Any]) -> None:
            self.namespace = namespace  # from which the mistakes are told
            exec(code, namespace)

        super().__init__(path, text)
        loader.exec = watched
        self._act = loader.build_agent(path, {}, "")[0]  # only a URL needs the environment's name

    def act(self, observation: Struct, configuration: Struct) -> object:
        return self._act(observation, configuration)


class SubmissionHost:
    """Answers each turn, an observation and a configuration, with a line of JSON."""

    def __init__(
        self,
        turns: Iterable[Sequence[Any]],
        write: Callable[[str], None],
        end_process: EndProcess | None = None,
    ) -> None:
        """Prepare to answer ``turns``.

        Without ``end_process``, that of ``protocol/host/exiting.py`` is loaded by its path.
        """
        self._source, self._write = turns, write
        self._turns: SimpleQueue[Sequence[Any] | None] = SimpleQueue()
        self._folder: str | None = None
        self._acting = False
        self._submission: Submission | None = None
        self._end_process: EndProcess = end_process or runpy.run_path(_EXITING)["end_process"]

    def make_folder(self, inside: str | None = None) -> str:
        """Make a temporary folder, which is removed at the exit."""
        self._folder = tempfile.mkdtemp(prefix="entrant-agent-", dir=inside)
        return self._folder

    def serve(self, submission: Submission, *, lenient: bool = False) -> NoReturn:
        """Play until the turns end or the agent raises, and end the process.

        That ``agent`` is not the one called is noted on the first turn; or, if ``lenient``, at the
        end, and only if no order was ever given.
        """
        self._submission = submission
        Thread(target=self._read, daemon=True).start()
        idle = True
        try:
            for count, turn in enumerate(iter(self._turns.get, None)):
                self._acting = True
                reply, passed = self._reply(submission.act(*map(structs, turn)))
                self._acting, idle = False, idle and passed
                if count == 0 and not lenient:
                    _note(submission.mistake())
                self._write(reply)
        except BaseException as error:
            # Kaggle's loader raises an error of its own in place of the file's.
            cause = error.__context__ if type(error).__name__ == "InvalidArgument" else None
            self._acting = False
            self._report(cause or error)
            self.exit(_AGENT_FAILED)
        if lenient and idle:
            _note(submission.wrong_entry())
        self.exit(0)

    def _reply(self, actions: object) -> tuple[str, bool]:
        """Write an answer as a line, and tell whether it does nothing."""
        actions = actions if isinstance(actions, dict) else {}
        return json.dumps(actions, default=foreign), not actions

    def _report(self, error: BaseException) -> None:
        trace = error.__traceback__
        while trace and trace.tb_next and trace.tb_frame.f_code.co_filename == __file__:
            trace = trace.tb_next
        traceback.print_exception(type(error), error, trace)
        _note(self._submission.explain(error) if self._submission else None)

    def exit(self, status: int, message: str = "") -> NoReturn:
        """End the process as a Python program ends, but within a stated time."""
        try:
            print(message, end="\n" if message else "", file=sys.stderr, flush=True)
        finally:
            self._end_process(status, self._tidy)

    def _tidy(self) -> None:
        if self._submission:
            names = self._submission.namespace
            for name in [name for name in list(names) if hasattr(type(names[name]), "__del__")]:
                del names[name]
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _read(self) -> None:
        try:
            for turn in self._source:
                self._turns.put(turn)
        except Exception as error:
            self.exit(_BAD_INPUT, f"entrant: {error}")
        self._turns.put(None)
        time.sleep(_LAST_SECONDS)
        if self._acting and (frame := sys._current_frames().get(main_thread().ident or 0)):
            stack = traceback.extract_stack(frame)
            first = max(at for at, each in enumerate(stack) if each.filename == __file__) + 1
            lines = "".join(traceback.format_list(stack[first:]))
            self.exit(0, f"The agent was still at work here (most recent call last):\n{lines}")
        self.exit(0)


class AnyGameHost(SubmissionHost):
    """Plays one game of any environment. A reply is an object with ``action`` or ``raised``.

    The game may begin with a line that seeds the agent's random numbers. An empty line ends it.
    """

    def __init__(
        self,
        lines: Iterable[str],
        write: Callable[[str], None],
        end_process: EndProcess | None = None,
    ) -> None:
        values = self._values(lines)
        super().__init__(zip(values, values, strict=False), write, end_process)
        self.ended = False  # by an empty line, and not by the end of input
        self._first = True

    def _values(self, lines: Iterable[str]) -> Iterator[Any]:
        for line in lines:
            if line.startswith(SEED):
                random.seed(seed := int(line.removeprefix(SEED)))
                if "numpy.random" in sys.modules:
                    sys.modules["numpy.random"].seed(seed)
                self._write(READY)
            elif line.strip():
                yield json.loads(line)
            else:
                self.ended = True
                return

    def _reply(self, actions: object) -> tuple[str, bool]:
        reply: dict[str, object] = {"action": actions}
        if self._first and self._submission:
            self._first, reply["mistake"] = False, self._submission.wrong_entry()
        try:
            return json.dumps(reply), actions in (None, {}, [])
        except TypeError as error:
            return json.dumps({**reply, "unsendable": str(error)}, default=foreign), False

    def _report(self, error: BaseException) -> None:
        super()._report(error)
        self._write(json.dumps({"raised": f"{type(error).__name__}: {error}"[:1000]}))


def take_streams() -> tuple[Iterable[str], Callable[[str], None]]:
    """Return the lines in, and what writes a line out. Whatever else is printed goes to stderr."""
    lines, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr

    def write(line: str) -> None:
        replies.write(f"{line}\n")
        replies.flush()

    return lines, write


def _note(text: str | None) -> None:
    if text:
        print(NOTE_PREFIX + text, file=sys.stderr, flush=True)


def _serve_a_check(path: str, own_loader: bool, any_game: bool) -> NoReturn:
    lines, write = take_streams()
    kind = Submission if own_loader or not find_spec(LOADER_PACKAGE) else OfficialSubmission
    with open(path, encoding="utf-8", errors="surrogateescape") as file:  # which will not compile
        submission = kind(path, file.read())
    write(READY)
    if any_game:
        AnyGameHost(lines, write).serve(submission, lenient=True)
    values = map(json.loads, lines)
    SubmissionHost(zip(values, values, strict=False), write).serve(submission, lenient=True)


if __name__ == "__main__":
    _serve_a_check(sys.argv[1], "--own" in sys.argv[2:], ANY_GAME_FLAG in sys.argv[2:])
