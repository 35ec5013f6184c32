"""A bot of any game, made to keep an engine's promises: on time, legal and alive."""

import math
from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Timer
from typing import Any, TypeVar

from entrant.bots.games import make_bot
from entrant.bots.interface import Bot, BotConfig, GameResult, Progress, Turn, start_game
from entrant.bots.user import is_class_spec
from entrant.engines.core.clock import Deadline, now
from entrant.protocol.host.attempt import Attempt
from entrant.protocol.host.fallbacks import (
    GAME_OVER,
    HOOKS,
    ILLEGAL,
    MAX_DETAILED,
    NEW_GAME,
    OVERRAN,
    STOPPED,
    Fallback,
    Place,
    reporter,
)
from entrant.protocol.host.handler import Request, Warn
from entrant.protocol.host.watchdog import BotCall
from entrant.protocol.limits import Limits

Action = TypeVar("Action")

IDLE_WORK_SECONDS = 5.0  # how long a reply waits for a bot's new_game or the like
MAX_PONDER_SECONDS = 300.0
INTERRUPT_AFTER_SECONDS = 0.05  # for a user's bot that runs on after it is abandoned


class GuardedPlayer:
    """Runs a bot under the watchdog, and plays a fallback when it fails.

    Every state passed in must be a copy: the bot may change it, even after it is abandoned.

    Each failure of the bot is a warning for people, and a ``Fallback`` for the arena.
    """

    def __init__(self, bot: Bot[Any, Any], warn: Warn, *, built_in: bool) -> None:
        """Wrap a bot. Only a built-in one is sure to stop when asked, so only that may ponder."""
        self.built_in = built_in
        self.progress: Progress | None = None  # of the last decision
        self.seconds = 0.0  # that it took
        self._has_played = False  # in a game whose result it has not been told
        self._bot = bot
        self._warn = warn
        self._busy = Lock()
        self._pondering: BotCall | None = None
        self._last_finish = -math.inf
        self._causes: dict[str, int] = {}  # how many failures of each there were in this game
        reporter()  # which opens the arena's file

    def new_game(self, request: Request) -> None:
        self._causes.clear()
        self._has_played = False
        self._call_hook(NEW_GAME, lambda turn: start_game(self._bot), request.deadline)

    @property
    def takes_results(self) -> bool:
        """Whether the bot has a method ``game_over``. A plain attribute of that name is ignored."""
        with suppress(Exception):  # a property may raise anything
            return callable(getattr(self._bot, GAME_OVER, None))
        return False

    @property
    def awaits_result(self) -> bool:
        """Whether it takes results, and has been asked to play since it was told the last."""
        return self._has_played and self.takes_results

    def game_over(self, result: GameResult[Any]) -> None:
        self._has_played = False
        if self.takes_results:
            bot: Any = self._bot
            self._call_hook(GAME_OVER, lambda turn: bot.game_over(result), Deadline())

    def _call_hook(self, name: str, work: Callable[[Turn], object], deadline: Deadline) -> None:
        deadline.cut(now() + IDLE_WORK_SECONDS)
        attempt = Attempt(work)
        call = BotCall(attempt, self._busy, deadline, self._warn)
        self._wait(call)
        failure = attempt.raised
        if not failure and call.abandoned and not self.built_in:
            failure = _lateness(attempt, OVERRAN)
        if failure:
            self._report(failure._replace(cause=name))
        for relayed in attempt.relayed.copy():
            self._warn_of(relayed)
            self._report(relayed)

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
        place: Place | None = None,
        watch: Callable[[str, str], None] | None = None,
    ) -> Action:
        """Return the bot's action, or else the last one that it reported, or else ``fallback``.

        ``check`` returns a legal action in proper form, and raises InputError for anything else.
        The bot's deadline is ``reserve`` seconds before the reply is due. A ``stand_in`` answers in
        its place, and is free to use it meanwhile.
        """
        start = max(request.arrived, self._last_finish)  # queued searches each get their time
        reserve = min(reserve, limits.seconds / 5)
        due = start + limits.seconds
        limited = bool(limits.depth or limits.nodes) or due < math.inf
        request.begin_search(due - reserve, limited=limited)
        self._has_played = True
        asked = self._bot if stand_in is None else stand_in
        attempt = Attempt(lambda turn: asked.choose(state, turn))
        call = BotCall(
            attempt,
            self._busy,
            request.deadline,
            self._warn,
            limits=limits,
            on_progress=on_progress,
            watch=watch,
        )
        answer = self._wait(call, until=due - reserve / 4)
        self.progress = call.latest
        self._last_finish = now()
        self.seconds = self._last_finish - start
        failure = attempt.raised
        if not failure and not call.answered:
            failure = _lateness(attempt, STOPPED if now() < due - reserve else OVERRAN)
        action, candidates = fallback, [answer] if call.answered else []
        for candidate in candidates + (self.progress.line[:1] if self.progress else []):
            try:
                action = check(candidate)
            except Exception as error:  # an answer can be of any type, with any methods
                self._warn(f"the bot's choice is refused: {error}")
                failure = failure or Fallback(ILLEGAL, 0, str(error))
            else:
                if failure and failure.late and self.built_in:
                    failure = None  # a search's last report is what it would have answered
                break
        for relayed in attempt.relayed.copy():
            self._warn_of(relayed)
            if relayed.cause in HOOKS:
                self._report(relayed)
            else:
                failure = failure or relayed
        if failure:
            self._report(failure, place)
        return action

    def ponder(self, state: object) -> None:
        """Search in the background until ``stop_pondering``, to fill the bot's tables."""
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

    def _warn_of(self, relayed: Fallback) -> None:
        self._warn(f"the bot {relayed.summary()}\n{relayed.traceback}".rstrip())

    def _report(self, failure: Fallback, place: Place | None = None) -> None:
        count = self._causes[failure.cause] = self._causes.get(failure.cause, 0) + 1
        move, position = place() if place else (0, "")
        failure = failure._replace(move=move, position=position)
        reporter()((failure if count <= MAX_DETAILED else failure.brief()).capped())

    def _wait(self, call: BotCall, until: float = math.inf) -> object:
        answer = call.wait(until)
        # A built-in search is late only if the machine stalls, and its last report then serves.
        if call.abandoned and not self.built_in:
            self._warn("the bot overran its time, so its answer is discarded")
            timer = Timer(INTERRUPT_AFTER_SECONDS, call.interrupt)
            timer.daemon = True
            timer.start()
        return answer


def guarded_bot(game: str, config: BotConfig, warn: Warn) -> GuardedPlayer:
    """Make a game's bot, and guard it."""
    return GuardedPlayer(make_bot(game, config), warn, built_in=not is_class_spec(config.bot))


def _lateness(attempt: Attempt, cause: str) -> Fallback:
    message = "overran its time" if cause == OVERRAN else "gave no answer when told to stop"
    if not attempt.began:
        message += ", and had not begun: an earlier call still ran, or the machine stalled"
    return Fallback(cause, 0, message, traceback=attempt.stack())
