"""One client's tables, and the methods that it may call."""

import asyncio
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import count
from types import CoroutineType
from typing import Any, NamedTuple

from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_LINES
from entrant.bots.analyst import Analyst
from entrant.bots.review import MoveReview
from entrant.engines.core.clock import now
from entrant.protocol.host.addresses import is_token
from entrant.protocol.host.handler import Request, Warn
from entrant.protocol.limits import Limits
from entrant.protocol.results import read_result
from entrant.protocol.rpc.analysis import review, study
from entrant.protocol.rpc.bot_registry import BotRegistry
from entrant.protocol.rpc.fields import Field, read_fields
from entrant.protocol.rpc.outbox import Outbox
from entrant.protocol.rpc.table import Table, TurnBasedTable
from entrant.protocol.rpc.table_bots import TableBots, progress_facts, rated_facts
from entrant.protocol.rpc.threads import in_thread
from entrant.protocol.rpc.wire import (
    NOTIFICATION,
    RESPONSE,
    Call,
    LimitError,
    TokenError,
    error_message,
)

USUAL_SECONDS = 1.0  # of a search that is given no limit at all
_WIND_DOWN_SECONDS = 0.5
# Each method's parameters, and how many of them are required.
METHODS = {
    "auth": (("token",), 1),
    "games": ((), 0),
    "limits": ((), 0),
    "open": (("game", "options"), 1),
    "observe": (("table",), 1),
    "legal": (("table",), 1),
    "play": (("table", "action"), 2),
    "think": (("table", "limits"), 1),
    "analyse": (("table", "limits"), 1),
    "review": (("table", "limits"), 1),
    "game_over": (("table", "result", "seat"), 2),
    "stop": (("table",), 1),
    "close": (("table",), 1),
}
_LIMITS = {
    "seconds": Field(None, (float, int)),
    "depth": Field(0, (int,), range(2**15)),
    "nodes": Field(0, (int,), range(2**62)),
    "seat": Field(0, (int,), range(4)),
    "new_game": Field(False, (bool,)),
    "position": Field(None, (str, dict, list)),
}
_REVIEW_LIMITS = {name: _LIMITS[name] for name in ("seconds", "depth", "nodes", "position")}
_STUDY_LIMITS = _REVIEW_LIMITS | {
    "lines": Field(1, (int,), range(1, MAX_LINES + 1)),
    "moves": Field(None, (list,)),
    "holds": Field(False, (bool,)),
}


class Bounds(NamedTuple):
    """The limits that an operator may set. All but the first are for each client."""

    clients: int = 1024
    tables: int = 256
    searches: int = 64
    seconds: float = 600.0


class ServerContext(NamedTuple):
    """What all clients share."""

    offers: BotRegistry
    bounds: Bounds
    warn: Warn


class Session:
    def __init__(self, house: ServerContext, token: str | None, outbox: Outbox) -> None:
        self.admitted = token is None
        self._context = house
        self._token = token
        self._outbox = outbox
        self._tables: dict[int, tuple[Table, TableBots]] = {}
        self._numbers = count(1)
        self._searches: set[asyncio.Task[Any]] = set()

    async def handle(self, call: Call) -> None:
        """Handle a call, and return once it is answered or its search has begun.

        It raises TokenError, after answering, if the client has shown a wrong token.
        """
        if call.id is None and not (call.method in METHODS and self.admitted):
            return
        try:
            result = self._dispatch(call)
            if isinstance(result, asyncio.Task):
                result.add_done_callback(partial(self._finish_search, call))
                return
            if isinstance(result, CoroutineType):
                self._outbox.flush()
                result = await result
            self._answer(call, result)
        except Exception as error:
            self._fail(call, error)
            if call.method == "auth" and isinstance(error, TokenError):
                raise

    async def end(self, seconds: float) -> None:
        """Give the running searches that many seconds in all, answer them, and free the tables."""
        for _, bots in self._tables.values():
            bots.cut(now() + seconds)
        self._tables.clear()
        if self._searches:
            await asyncio.wait(self._searches, timeout=seconds + _WIND_DOWN_SECONDS)

    def _dispatch(self, call: Call) -> Any:
        if not self.admitted and call.method != "auth":
            raise TokenError("this server needs a token: call auth(token) first")
        if call.method not in METHODS:
            known = ", ".join(METHODS)
            raise InputError(f"{quote(call.method)} is not a method; they are {known}")
        names, required = METHODS[call.method]
        if not required <= len(call.params) <= len(names):
            given = len(call.params)
            raise InputError(f"{call.method}({', '.join(names)}) was given {given} parameters")
        return getattr(self, f"_{call.method}")(*call.params)

    def _answer(self, call: Call, result: Any) -> None:
        if call.id is not None:
            self._outbox.put([RESPONSE, call.id, None, result])

    def _fail(self, call: Call, error: Exception) -> None:
        if not isinstance(error, InputError):
            self._context.warn(
                f"{call.method} failed:\n{''.join(traceback.format_exception(error))}"
            )
        self._outbox.put(error_message(call.id, error))

    def _finish_search(self, call: Call, search: "asyncio.Task[Any]") -> None:
        self._searches.discard(search)
        try:
            self._answer(call, search.result())
        except asyncio.CancelledError:
            pass
        except Exception as error:
            self._fail(call, error)
        self._outbox.flush()

    def _seated(self, number: Any) -> tuple[Table, TableBots]:
        if type(number) is not int or number not in self._tables:
            raise InputError(f"you have no table {quote(repr(number))}")
        return self._tables[number]

    def _auth(self, token: Any) -> None:
        shown = token.encode() if isinstance(token, str) else token
        if self._token and not (isinstance(shown, bytes) and is_token(shown, self._token)):
            raise TokenError("the token is wrong")
        self.admitted = True

    async def _games(self) -> dict[str, Any]:
        return await in_thread(self._context.offers.describe)

    def _limits(self) -> dict[str, float]:
        return self._context.bounds._asdict()

    async def _open(self, game: Any, options: Any = None) -> int:
        if len(self._tables) >= (most := self._context.bounds.tables):
            raise LimitError(f"you have {most} tables, which is the limit; close one")

        def seated() -> tuple[Table, TableBots]:
            table, config = self._context.offers.open(game, options)
            return table, TableBots(table, config, self._context.warn)

        both, number = await in_thread(seated), next(self._numbers)
        self._tables[number] = both
        return number

    def _observe(self, number: Any) -> dict[str, Any]:
        return self._seated(number)[0].observe()

    def _legal(self, number: Any) -> list[str]:
        return self._seated(number)[0].legal()

    def _play(self, number: Any, action: Any) -> dict[str, Any] | Awaitable[dict[str, Any]]:
        table, bots = self._seated(number)
        table.require_unfinished()
        table.play(action)

        async def after_results() -> dict[str, Any]:
            return table.observe() | await bots.end_game()

        return after_results() if table.over and bots.await_results else table.observe()

    async def _game_over(self, number: Any, fields: Any, seat: Any = None) -> dict[str, Any]:
        table, bots = self._seated(number)
        result = await in_thread(partial(read_result, table.game, fields))
        seat = _LIMITS["seat"]._replace(default=result.seat).read("seat", seat)
        return await bots.game_over(seat, result)

    def _think(self, number: Any, given: Any = None) -> Awaitable[dict[str, Any]]:
        request, (table, bots) = Request(""), self._seated(number)
        fields = read_fields(given, _LIMITS, "limits")
        limits = Limits(self._seconds(fields), fields["depth"], fields["nodes"])
        seat = fields["seat"]
        self._require_room()
        if fields["position"] is None:
            table.require_unfinished()
            Field(0, (int,), range(table.seats)).read("seat", seat)
            ask = partial(lambda question: question, table.question(seat))
        else:
            ask = partial(table.question_about, fields["position"], seat)
        on_progress = self._notifier("progress", number, progress_facts)
        search = asyncio.create_task(
            bots.think(request, seat, ask, limits, on_progress, fields["new_game"])
        )
        self._searches.add(search)
        bots.searches.add(request)
        search.add_done_callback(lambda _: bots.searches.discard(request))
        return search

    def _analyse(self, number: Any, given: Any = None) -> Awaitable[dict[str, Any]]:
        fields = read_fields(given, _STUDY_LIMITS, "limits")
        if fields["holds"] and (fields["moves"] or fields["lines"] > 1):
            raise InputError("holds tries every move, so it takes neither lines nor moves")
        on_progress = self._notifier("progress", number, rated_facts)
        return self._analysis(
            number, fields, partial(study, fields=fields, on_progress=on_progress)
        )

    def _review(self, number: Any, given: Any = None) -> Awaitable[dict[str, Any]]:
        fields = read_fields(given, _REVIEW_LIMITS, "limits")
        on_move = self._notifier("reviewed", number, MoveReview._asdict)
        return self._analysis(number, fields, partial(review, on_move=on_move))

    def _analysis(
        self, number: Any, fields: dict[str, Any], work: Callable[[Analyst, Any], dict[str, Any]]
    ) -> Awaitable[dict[str, Any]]:
        table, bots = self._seated(number)
        if not isinstance(table, TurnBasedTable):
            raise InputError(f"{table.game} has no analysis, since its seats act at once")
        limits = Limits(self._seconds(fields), fields["depth"], fields["nodes"])
        self._require_room()
        own, other = table.board.copy(), fields["position"]
        search = bots.analyse(
            limits,
            self._context.bounds.seconds,
            lambda analyst: work(analyst, own if other is None else table.read_position(other)),
        )
        self._searches.add(search)
        return search

    def _require_room(self) -> None:
        if len(self._searches) >= (most := self._context.bounds.searches):
            raise LimitError(f"you have {most} searches under way, which is the limit")

    def _notifier(
        self, name: str, number: int, describe: Callable[[Any], object]
    ) -> Callable[[Any], None]:
        """Return a function with which any thread may tell the client news of a table."""
        loop = asyncio.get_running_loop()

        def notify(news: Any) -> None:
            message = [NOTIFICATION, name, [number, describe(news)]]
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._outbox.offer, message)

        return notify

    def _seconds(self, fields: dict[str, Any]) -> float:
        most, seconds = self._context.bounds.seconds, fields["seconds"]
        if seconds is None:
            return most if fields["depth"] or fields["nodes"] else min(USUAL_SECONDS, most)
        if not seconds >= 0:
            raise InputError(f"seconds is 0 or more, not {seconds}")
        if seconds > most:
            raise LimitError(f"{seconds:g} s is more than the limit of {most:g} s for a search")
        return float(seconds)

    def _stop(self, number: Any) -> None:
        self._seated(number)[1].cut(now())

    def _close(self, number: Any) -> None:
        self._stop(number)
        del self._tables[number]
