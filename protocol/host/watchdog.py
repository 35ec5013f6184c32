"""Runs a bot off the main thread, and stops waiting for it when time is up."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import TypeVar

from entrant.base.errors import RulesError
from entrant.bots.interface import Progress, Turn
from entrant.engines.core.clock import Deadline, now
from entrant.protocol.host.handler import Warn
from entrant.protocol.limits import NO_LIMITS, Limits

Result = TypeVar("Result")

CANCEL_GRACE_SECONDS = 0.05  # for a bot to notice that its deadline has passed
LEAST_SECONDS = 0.003  # even a request with no time lets the bot's thread start
_POLL_SECONDS = 0.02  # waits are sliced so that signals and a cut deadline are noticed


def off_main_thread(work: Callable[[], Result]) -> Result:
    """Wait for trusted compiled work in a way that lets signal handlers run."""
    results: list[Result] = []
    thread = Thread(target=lambda: results.append(work()), daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(_POLL_SECONDS)
    return results[0]


class BotCall:
    """One call into a bot, made while holding ``busy``, so that no bot is entered twice."""

    def __init__(
        self,
        work: Callable[[Turn], object],
        busy: Lock,
        deadline: Deadline,
        warn: Warn,
        *,
        limits: Limits = NO_LIMITS,
        on_progress: Callable[[Progress], None] | None = None,
        watch: Callable[[str, str], None] | None = None,
    ) -> None:
        """Start the bot's work on a thread of its own.

        ``on_progress`` and ``watch`` are called by ``wait``, on the waiting thread.
        """
        self.latest: Progress | None = None
        self.answered = False
        self.abandoned = False
        self._answer: object = None
        self._deadline = deadline
        self._warn = warn
        self._on_progress = on_progress
        self._inside = self._interrupted = False
        self._door = Lock()  # held while the thread is being interrupted, and while it leaves
        self._events: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        turn = Turn(
            deadline,
            depth=limits.depth,
            nodes=limits.nodes,
            aim=limits.aim,
            lines=limits.lines,
            report=self._report,
            warn=warn,
            moves=limits.moves,
            watch=watch and (lambda move, stage: self._events.put(partial(watch, move, stage))),
        )
        self._thread = Thread(target=self._run, args=(work, busy, turn), daemon=True)
        self._started = now()
        self._thread.start()

    def wait(self, until: float = math.inf) -> object:
        """Wait for the bot's answer. ``answered`` stays false if the bot raised or was late.

        The bot is late at ``until``, or shortly after its deadline, whichever comes first.
        """
        while True:
            left = min(until - now(), self._deadline.seconds_left + CANCEL_GRACE_SECONDS)
            left = max(left, self._started + LEAST_SECONDS - now(), 0)
            with suppress(Empty):
                event = self._events.get(timeout=min(left, _POLL_SECONDS))
                if event is None:
                    return self._answer
                event()
            if left == 0:
                self.abandon()
                return None

    def abandon(self) -> None:
        """Ask the bot to stop, and stop listening to it."""
        self.abandoned = True
        self.answered = False
        self._deadline.stop()

    def _report(self, progress: Progress) -> None:
        # Checked here, on the bot's thread, so that a malformed report is the bot's own failure.
        depth, score, line, nodes, rank, win_rate, win_in = Progress(*progress)
        checked = Progress(int(depth), int(score), list(map(str, line)), int(nodes), int(rank))
        if win_rate is not None and not 0 <= (win_rate := float(win_rate)) <= 1:
            raise ValueError(f"a win rate is from 0 to 1, not {win_rate}")
        checked = checked._replace(win_rate=win_rate, win_in=int(win_in))
        if checked.rank == 0:
            self.latest = checked
        if self._on_progress and not self.abandoned:
            self._events.put(partial(self._on_progress, checked))

    def _run(self, work: Callable[[Turn], object], busy: Lock, turn: Turn) -> None:
        """Run the bot's work while holding ``busy``.

        ``interrupt`` raises at most once, and only until ``_leave`` has returned. So even if it
        cuts ``_leave`` short, no second exception can prevent the release of the lock.
        """
        while not busy.acquire(timeout=_POLL_SECONDS):
            if self.abandoned:
                return
        try:
            try:
                self._inside = True
                self._enter(work, turn)
            finally:
                self._leave()
        except SystemExit:
            pass
        finally:
            busy.release()
            self._events.put(None)

    def _enter(self, work: Callable[[Turn], object], turn: Turn) -> None:
        try:
            if not self.abandoned:
                self._answer = work(turn)
                self.answered = not self.abandoned
        except RulesError as error:
            self._warn(str(error))
        except BaseException as error:
            if not (self.abandoned and isinstance(error, SystemExit)):
                import traceback

                self._warn("the bot failed:\n" + traceback.format_exc().rstrip())

    def _leave(self) -> None:
        with self._door:
            self._inside = False
        _take_pending_exception()

    def interrupt(self) -> None:
        """Raise SystemExit in an abandoned bot's thread, as soon as that next runs Python code."""
        if not (self._inside and self.abandoned) or self._interrupted:
            return
        import ctypes

        with self._door:
            if self._inside and not self._interrupted:
                self._interrupted = True
                ident = ctypes.c_ulong(self._thread.ident or 0)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(SystemExit))


def _take_pending_exception() -> None:
    """Enter a Python function, which is where the interpreter raises an asynchronous exception."""
