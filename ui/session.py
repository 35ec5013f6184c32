"""Answers one page's requests.

A request is ``{"id", "method", ...}``. It gets any number of ``{"id", "news"}``, and then one
``{"id", "result"}`` or ``{"id", "error"}``. ``{"cancel": id}`` ends it with no answer. The page
names a position by its ``game``, ``setup`` and ``moves``, so the server holds no game's state.
"""

import asyncio
import base64
import json
import logging
import math
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any

from entrant.arena.games import replay_file
from entrant.base.errors import EntrantError, IllegalMoveError, InputError, quote, reading
from entrant.base.rules import TurnBoard
from entrant.bots.review import MoveReview, side_summary
from entrant.protocol.limits import share_of
from entrant.ui.engines import Engagement, Line
from entrant.ui.games import Fields, LiveBoard, Sheet
from entrant.ui.records import game_fields, written
from entrant.ui.searches import Searches
from entrant.ui.site import Site

MAX_LINES = 8
MAX_LINE_PLIES = 40  # that are shown of a line
MAX_SEARCH_SECONDS = 3600.0
MAX_PENDING = 256  # requests of one page
NEWS_SECONDS = 0.05  # between two reports of a search
CLOCK_RESERVE_SECONDS = 0.1  # for the way to the page and back

Send = Callable[[Fields], Awaitable[None]]


class Session:
    def __init__(self, site: Site, send: Send) -> None:
        self._site, self._send = site, send
        self._searches = Searches()
        self._pending: dict[int, asyncio.Task[None]] = {}
        self._methods: dict[str, Callable[[Fields], Awaitable[object]]] = {
            "position": self._position,
            "read": self._read,
            "objection": self._objection,
            "move": self._move,
            "analyse": self._analyse,
            "review": self._review,
            "summary": self._summary,
            "export": self._export,
            "listing": lambda r: site.reading(site.records.listing, r["key"], int(r["first"])),
            "open": lambda r: site.reading(site.records.game, r["key"], int(r["number"])),
            "run": lambda r: site.reading(site.run(r["run"]).view),
            "open_played": self._open_played,
            "kept": lambda r: site.keeping(site.store.latest, int(r["count"])),
            "fetch": lambda r: site.keeping(site.store.read, r["key"]),
            "forget": lambda r: site.keeping(site.store.remove, r["key"]),
            "keep": lambda r: site.keeping(
                site.store.write, r["key"], r["stamps"], r["summary"], r["content"]
            ),
        }

    def receive(self, text: str | bytes) -> None:
        """Begin to answer a message. Raises InputError if it is not even a request."""
        try:
            request = json.loads(text)
            number = int(request["cancel"] if "cancel" in request else request["id"])
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
            raise InputError("a message is a JSON object with an id") from None
        if "cancel" in request:
            if task := self._pending.get(number):
                task.cancel()
        elif len(self._pending) >= MAX_PENDING or number in self._pending:
            raise InputError(f"a page has at most {MAX_PENDING} requests, each with its own id")
        else:
            task = self._pending[number] = asyncio.create_task(self._answer(number, request))
            task.add_done_callback(lambda _: self._pending.pop(number))

    def close(self) -> list[Future[Any]]:
        """End all searches. The futures are done once the engines have ended."""
        for task in self._pending.values():
            # Each request first gets to begin, so that a game that has just come is still kept.
            asyncio.get_running_loop().call_soon(task.cancel)
        return self._searches.close()

    async def _answer(self, number: int, request: Fields) -> None:
        try:
            with reading("the request"):
                if request["method"] not in self._methods:
                    raise InputError(f"{quote(request['method'])} is not a method")
                answer = {"result": await self._methods[request["method"]](request)}
        except EntrantError as error:
            answer = {"error": str(error).removeprefix("the request: ")}
        except OSError as error:
            answer = {"error": f"{error.filename}: {error.strerror}"}
        except Exception as error:
            logging.getLogger("entrant").exception("the web app failed")
            answer = {"error": f"entrant failed: {type(error).__name__}: {error}"}
        await self._send({"id": number, **answer})

    def _board(self, request: Fields) -> tuple[LiveBoard[Any], TurnBoard]:
        part = self._site.part(request["game"])
        return part, part.board_after(request["setup"], request["moves"])

    def _unfinished(self, request: Fields) -> tuple[LiveBoard[Any], TurnBoard]:
        part, board = self._board(request)
        if board.over:
            raise IllegalMoveError("the game is over")
        return part, board

    def _engine(self, request: Fields) -> Engagement:
        offer = self._site.offer(request["game"], request["engine"])
        return Engagement(request["game"], offer, request.get("level"), request.get("key"))

    async def _position(self, request: Fields) -> Fields:
        part, board = self._board(request)
        return part.position(board, request["setup"])

    async def _read(self, request: Fields) -> Fields:
        part, board = self._unfinished(request)
        return part.steps(board, [part.read(board, request["text"])])[0]

    async def _objection(self, request: Fields) -> str:
        part, board = self._unfinished(request)
        return part.objection(board, request["from"], request["to"])

    async def _move(self, request: Fields) -> Fields | None:
        """Choose a move within ``seconds``, and within its share of any ``clock``."""
        part, board = self._unfinished(request)
        seconds = _seconds(request["seconds"])
        if clock := request.get("clock"):
            left = max(clock["left"] - CLOCK_RESERVE_SECONDS, 0)
            seconds = min(seconds, round(max(share_of(left, clock["increment"]), 0.005), 3))
        move = await self._searches.think(
            "hint" if request.get("hint") else str(board.to_move),
            self._engine(request),
            lambda thinker, stop: thinker.move(board, seconds, stop),
        )
        return None if move is None else part.steps(board, [move])[0]

    async def _analyse(self, request: Fields) -> None:
        part, board = self._unfinished(request)
        count, seconds = min(max(int(request["lines"]), 1), MAX_LINES), _seconds(request["seconds"])
        found, told = dict[int, Line](), list[Line]()

        def news() -> list[Fields]:
            # Between two depths, a move may stand at its new rank and still at its old one.
            ranked = [line for _, line in sorted(found.copy().items())]
            firsts = [line.moves[0] for line in ranked]
            lines = [line for at, line in enumerate(ranked) if line.moves[0] not in firsts[:at]]
            if lines == told:
                return []
            told[:] = lines
            return [_line_fields(part, board, line) for line in lines]

        search = self._searches.think(
            "analysis",
            self._engine(request),
            lambda thinker, stop: thinker.analyse(board, count, seconds, stop, found.__setitem__),
        )
        await self._telling(request, search, news)

    async def _review(self, request: Fields) -> None:
        part, end = self._board(request)
        game, setup, moves = request["game"], request["setup"], request["moves"]
        judged = SimpleQueue[MoveReview]()

        def describe(review: MoveReview) -> Fields:
            before = part.board_after(setup, moves[: review.ply - 1])
            return {"review": review._asdict(), "steps": part.steps(before, review.line)}

        offer, seconds = self._site.offer(game, request["engine"]), _seconds(request["seconds"])
        boards = part.start(setup), end
        search = self._searches.review(game, offer, boards, moves, seconds, judged.put)
        await self._telling(
            request, search, lambda: [describe(judged.get()) for _ in range(judged.qsize())]
        )

    async def _telling(
        self, request: Fields, search: Awaitable[object], news: Callable[[], list[Fields]]
    ) -> None:
        """Wait for a search, and send its news meanwhile, no faster than the page takes them."""
        task = asyncio.ensure_future(search)
        try:
            finished = False
            while not finished:
                finished = bool((await asyncio.wait([task], timeout=NEWS_SECONDS))[0])
                if items := news():
                    await self._send({"id": request["id"], "news": items})
            task.result()
        finally:
            task.cancel()

    async def _summary(self, request: Fields) -> list[Fields]:
        reviews = [MoveReview(**fields) for fields in request["reviews"]]
        return [side_summary(reviews, seat) for seat in (0, 1)]

    async def _export(self, request: Fields) -> Fields:
        self._site.part(game := request["game"])
        sheets = list(map(_sheet, request["sheets"]))
        data, noted = await self._site.reading(written, game, sheets, request["name"])
        return {"base64": base64.b64encode(data).decode(), "warnings": noted}

    async def _open_played(self, request: Fields) -> Fields:
        run, number = self._site.run_of_games(request["run"]), int(request["number"])
        return await self._site.reading(
            lambda: game_fields(replay_file(str(run.record(number)[0]))[0])
        )


def _sheet(fields: Fields) -> Sheet:
    comments = {int(at): text for at, text in fields.get("comments", {}).items()}
    reviews = [MoveReview(**review) for review in fields.get("reviews", ())]
    return Sheet(**fields)._replace(comments=comments, reviews=reviews)


def _seconds(value: float) -> float:
    if not (math.isfinite(value) and value > 0):
        raise InputError("a search needs a time above 0 seconds")
    return min(value, MAX_SEARCH_SECONDS)


def _line_fields(part: LiveBoard[Any], board: TurnBoard, line: Line) -> Fields:
    fields = line._asdict()
    fields["steps"] = part.steps(board, fields.pop("moves")[:MAX_LINE_PLIES])
    return fields
