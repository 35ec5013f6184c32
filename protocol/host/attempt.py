"""One call into a bot, observed so that its failure can be described."""

import sys
from collections.abc import Callable
from threading import get_ident

from entrant.bots.interface import Turn
from entrant.protocol.host.fallbacks import RAISED, Fallback, reporting_to

_MAX_FRAMES = 40  # the innermost, of a bot that overruns


class Attempt:
    """Wraps the work that the watchdog runs on the bot's thread."""

    def __init__(self, work: Callable[[Turn], object]) -> None:
        self.raised: Fallback | None = None
        self.relayed: list[Fallback] = []  # by a bot that speaks for another, as a remote one does
        self._work = work
        self._thread: int | None = None

    @property
    def began(self) -> bool:
        return self._thread is not None

    def __call__(self, turn: Turn) -> object:
        self._thread = get_ident()
        try:
            with reporting_to(self.relayed.append):
                return self._work(turn)
        except BaseException as error:
            if isinstance(error, SystemExit) and not error.args and not turn.seconds_left:
                raise  # the watchdog's, which ends a bot that is late
            # The name comes first, since the time may be up before the rest is written.
            self.raised = Fallback(RAISED, 0, type(error).__name__)
            self.raised = Fallback(RAISED, 0, _one_line(error), traceback=_traceback(error))
            raise

    def stack(self) -> str:
        """Say where the bot is now. No source is read, since the reply is due."""
        frame, lines = sys._current_frames().get(self._thread or 0), []
        while frame and frame.f_code is not Attempt.__call__.__code__:
            code = frame.f_code
            lines.append(f'  File "{code.co_filename}", line {frame.f_lineno}, in {code.co_name}')
            frame = frame.f_back
        if frame is None or not (own := lines[:-1]):  # the outermost is the engine's own
            return ""
        inner = reversed(own[:_MAX_FRAMES])
        return "\n".join(["When its time was up (most recent call last):", *inner])


def _one_line(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:  # a user's exception may have any __str__
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _traceback(error: BaseException) -> str:
    import traceback

    frames = error.__traceback__
    for _ in range(2):  # this class's frame, and that of the engine's call
        frames = frames and frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames)).rstrip()
