"""A bot of any game, made to keep an engine's promises: on time, legal and alive."""

import math
from collections.abc import Callable
from threading import Lock, Timer
from typing import Any, TypeVar

from entrant.bots.interface import Bot, Progress, start_game
from entrant.engines.core.clock import Deadline, now
from entrant.protocol.host.handler import Request, Warn
from entrant.protocol.host.watchdog import BotCall
from entrant.protocol.limits import Limits

Action = TypeVar("Action")

IDLE_WORK_SECONDS = 5.0  # how long a reply waits for a bot's new_game or the like
MAX_PONDER_SECONDS = 300.0
INTERRUPT_AFTER_SECONDS = 0.05  # for a user's bot that runs on after it is abandoned


class GuardedPlayer:
    """Every state passed in must be a copy: the bot may change it, even after it is abandoned."""

    def __init__(self, bot: Bot[Any, Any], warn: Warn, *, built_in: bool) -> None:
        """Only built-in bots are sure to stop when asked: they may ponder, and need no force."""
        self.built_in = built_in
        self.progress: Progress | None = None  # of the last decision
        self.seconds = 0.0  # that it took
        self._bot = bot
        self._warn = warn
        self._busy = Lock()
        self._pondering: BotCall | None = None
        self._last_finish = -math.inf

    def new_game(self, request: Request) -> None:
        self.run_when_idle(lambda: start_game(self._bot), request.deadline)

    def run_when_idle(self, work: Callable[[], object], deadline: Deadline) -> None:
        """Do something to the bot while it is not thinking."""
        deadline.cut(now() + IDLE_WORK_SECONDS)
        self._wait(BotCall(lambda turn: work(), self._busy, deadline, self._warn))

    def decide(
        self,
        state: object,
        request: Request,
        limits: Limits,
        *,
        reserve: float,
        fallback: Action,
        check: Callable[[Any], Action],
        on_progress: Callable[[Progress], None] | None = None,
        stand_in: Bot[Any, Any] | None = None,
    ) -> Action:
        """The bot's action; failing that, the last one it reported; failing that, ``fallback``.

        ``check`` returns a legal action in proper form, and raises InputError for anything else.
        The bot's deadline is ``reserve`` seconds before the reply is due. A ``stand_in`` answers
        in its place, and is free to use it meanwhile.
        """
        start = max(request.arrived, self._last_finish)  # queued searches each get their time
        reserve = min(reserve, limits.seconds / 5)
        due = start + limits.seconds
        request.deadline.cut(due - reserve)
        asked = self._bot if stand_in is None else stand_in
        call = BotCall(
            lambda turn: asked.choose(state, turn),
            self._busy,
            request.deadline,
            self._warn,
            limits=limits,
            on_progress=on_progress,
        )
        answer = self._wait(call, until=due - reserve / 4)
        candidates = [answer] if call.answered else []
        self.progress = call.latest
        self._last_finish = now()
        self.seconds = self._last_finish - start
        for candidate in candidates + (self.progress.line[:1] if self.progress else []):
            try:
                return check(candidate)
            except Exception as error:  # an answer can be of any type, with any methods
                self._warn(f"the bot's choice is refused: {error}")
        return fallback

    def ponder(self, state: object) -> None:
        """Think, for what it leaves in the bot's memory, until ``stop_pondering``."""
        if not self.built_in:
            return
        deadline = Deadline(now() + MAX_PONDER_SECONDS)
        self._pondering = BotCall(
            lambda turn: self._bot.choose(state, turn), self._busy, deadline, self._warn
        )

    def stop_pondering(self) -> None:
        if self._pondering:
            self._pondering.abandon()
            self._pondering = None

    def _wait(self, call: BotCall, until: float = math.inf) -> object:
        answer = call.wait(until)
        # A built-in search is late only if the machine stalls, and its last report then serves.
        if call.abandoned and not self.built_in:
            self._warn("the bot overran its time, so its answer is discarded")
            timer = Timer(INTERRUPT_AFTER_SECONDS, call.interrupt)
            timer.daemon = True
            timer.start()
        return answer
