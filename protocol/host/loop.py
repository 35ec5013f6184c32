"""The engine loop: one thread reads, and the main thread answers in order."""

import math
import signal
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread

from entrant.engines.core.clock import now
from entrant.protocol.host.handler import Handler, Request, Urgency
from entrant.protocol.host.streams import INTERRUPT_LINE, Log, Stdio

LAST_SEARCH_SECONDS = 0.5  # what all searches together get after the end of input
FINISH_FLAG = "--finish-searches"
# How long a busy Python bot may keep the watchdog and the reader waiting for the interpreter.
SWITCH_SECONDS = 0.0005
_OVERTAKE_SECONDS = 0.01  # by how much a signal may beat the line that was sent just before it
# On Windows a signal ends no wait, so its handler would not run until the next command had come.
_IDLE_SECONDS = _OVERTAKE_SECONDS / 2 if sys.platform == "win32" else None


class _NoListenerError(Exception):
    """The other end of the output has gone."""


class EngineLoop:
    def __init__(
        self, handler: Handler, stdio: Stdio, log: Log, *, finish_searches: bool = False
    ) -> None:
        """Set up the loop.

        With ``finish_searches``, the end of input cuts only the searches that have no limit.
        """
        self._finish_searches = finish_searches
        self._last_moment = math.inf  # at which the end of input cuts searches, until that is told
        self._handler = handler
        self._stdio = stdio
        self._log = log
        self._inbox: SimpleQueue[Request | None] = SimpleQueue()
        self._unanswered: deque[Request] = deque()
        self._idle_interrupt = -math.inf
        self._brief_answered = Semaphore(0)
        self._unreadable: Exception | None = None

    def run(self) -> None:
        """Serve until input ends or nobody listens.

        Raises InputError for an unreadable frame, and whatever else the handler raises.
        """
        sys.setswitchinterval(SWITCH_SECONDS)
        signal.signal(signal.SIGINT, self._interrupt)
        Thread(target=self._read, daemon=True).start()
        with suppress(_NoListenerError):
            self._send(self._handler.greeting())
            while (request := self._next_request()) is not None:
                reply = self._handler.handle(request, lambda line: self._send([line]))
                self._unanswered.popleft()
                self._send(reply)
                self._tell_if_cut(request)
                if request.brief:
                    self._brief_answered.release()
                if self._inbox.empty():
                    self._handler.idle()
        if self._unreadable:
            raise self._unreadable

    def _next_request(self) -> Request | None:
        while True:
            with suppress(Empty):
                return self._inbox.get(timeout=_IDLE_SECONDS)

    def _tell_if_cut(self, request: Request) -> None:
        if self._last_moment < min(now(), request.search_due):
            self._last_moment = math.inf
            self._log.tell(
                f"the input ended, so a search was cut short; {FINISH_FLAG} lets it reach its limit"
            )

    def _send(self, lines: list[str]) -> None:
        try:
            self._stdio.write(lines)
        except OSError:
            raise _NoListenerError from None
        for line in lines:
            self._log.note(">", line)

    def _read(self) -> None:
        try:
            for request in self._handler.requests(self._log.tap(self._lines())):
                urgency = self._handler.urgency(request.line)
                if urgency is Urgency.QUIT:
                    break
                if urgency is Urgency.STOP:
                    self._cut_searches(now())
                self._unanswered.append(request)
                if request.arrived < self._idle_interrupt + _OVERTAKE_SECONDS:
                    request.deadline.stop()
                self._idle_interrupt = -math.inf
                self._inbox.put(request)
                if request.brief:
                    self._brief_answered.acquire()
        except Exception as error:
            self._unreadable = error
        finally:
            self._wind_up(now() + LAST_SEARCH_SECONDS)
            self._inbox.put(None)

    def _wind_up(self, end: float) -> None:
        if self._finish_searches:
            for request in self._unanswered.copy():
                request.cut_if_endless(end)
        else:
            self._last_moment = end
            self._cut_searches(end)

    def _lines(self) -> Iterator[str | None]:
        with suppress(OSError):  # an input that cannot be read has ended
            for line in self._stdio.lines():
                if line == INTERRUPT_LINE:
                    self._cut_searches(now())
                else:
                    yield line

    def _cut_searches(self, end: float) -> None:
        for request in self._unanswered.copy():
            request.deadline.cut(end)

    def _interrupt(self, number: int, frame: object) -> None:
        # A GUI's cancel may arrive just after the reply, so an idle engine exits only for a
        # person's Ctrl+C.
        if not self._unanswered:
            if self._stdio.is_terminal:
                raise KeyboardInterrupt
            self._idle_interrupt = now()
        self._cut_searches(now())
