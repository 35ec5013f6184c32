"""One page's searches. Each engine thinks in a thread of its own, and ends with the page."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from entrant.base.errors import InputError
from entrant.base.rules import TurnBoard
from entrant.bots.analyst import Analyst
from entrant.bots.games import make_bot
from entrant.bots.review import GameReviewer, MoveReview
from entrant.engines.core.clock import Deadline, now
from entrant.ui.engines import CancelledError, Engagement, Offer, Thinker, open_thinker

Result = TypeVar("Result")


class _Seat:
    """Holds the engine that last served one purpose, such as analysis or White's moves."""

    def __init__(self) -> None:
        self.thread = ThreadPoolExecutor(1)
        self.stop = Deadline()
        self._held: tuple[Engagement, Thinker] | None = None

    def thinker(self, wanted: Engagement) -> Thinker:
        if not self._held or self._held[0] != wanted:
            self.vacate()
            self._held = wanted, open_thinker(wanted)
        return self._held[1]

    def vacate(self) -> None:
        held, self._held = self._held, None
        if held:
            held[1].close()


class Searches:
    """Runs one page's searches. A new one ends the earlier search that had the same purpose."""

    def __init__(self) -> None:
        self._seats = {purpose: _Seat() for purpose in ("0", "1", "hint", "analysis")}
        self._reviewing = ThreadPoolExecutor(1)
        self._analyst: Analyst | None = None

    async def think(
        self,
        purpose: str,
        engine: Engagement,
        work: Callable[[Thinker, Deadline], Result],
    ) -> Result | None:
        """Run a search, which stops if this call is cancelled. A stopped one may give None."""
        seat = self._seats[purpose]
        seat.stop.stop()
        stop = seat.stop = Deadline()

        def search() -> Result | None:
            with suppress(CancelledError):
                if stop.seconds_left > 0:
                    return work(seat.thinker(engine), stop)
            return None

        try:
            return await asyncio.wrap_future(seat.thread.submit(search))
        finally:
            stop.stop()

    async def review(
        self,
        game: str,
        offer: Offer,
        boards: tuple[TurnBoard, TurnBoard],
        moves: Sequence[str],
        seconds: float,
        report: Callable[[MoveReview], None],
    ) -> None:
        """Judge the moves between the first of ``boards`` and the last, and report each."""
        if not (offer.config and offer.reviews):
            raise InputError(f"{offer.name} gives no win rates, and so cannot review a game")
        if self._analyst:
            self._analyst.cut(now())
        analyst = self._analyst = Analyst(partial(make_bot, game, offer.config), seconds=seconds)

        def judge() -> None:
            for review in GameReviewer(analyst, boards[0], moves, boards[1]).reviews():
                report(review)

        try:
            await asyncio.wrap_future(self._reviewing.submit(judge))
        finally:
            analyst.cut(now())

    def close(self) -> list[Future[Any]]:
        """Stop every search and program. The futures are done once they have ended."""
        if self._analyst:
            self._analyst.cut(now())
        self._reviewing.shutdown(wait=False)
        ends = []
        for seat in self._seats.values():
            seat.stop.stop()
            ends.append(seat.thread.submit(seat.vacate))
            seat.thread.shutdown(wait=False)
        return ends
