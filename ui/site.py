"""All that one server offers to its pages."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from entrant.arena.games import REPLAY
from entrant.base.errors import InputError, quote
from entrant.base.limits import MAX_UPLOAD_BYTES
from entrant.base.registry import GAMES
from entrant.ui.engines import Offer
from entrant.ui.games import UI, Fields, LiveBoard
from entrant.ui.records import Records
from entrant.ui.runs import AllRuns, Run, is_match
from entrant.ui.store import Store

Result = TypeVar("Result")


class Site:
    def __init__(
        self,
        offers: Mapping[str, Sequence[Offer]],
        records: Records,
        runs: Sequence[Run],
        store: Store,
    ) -> None:
        """Gather what the app serves.

        ``offers`` has the engines of each game that can be played, with our own first.
        """
        self.offers, self.records, self.store = offers, records, store
        self.runs: list[Run | AllRuns] = [*runs]
        if sum(map(is_match, runs)) > 1:
            self.runs.append(AllRuns(runs))
        # Each has one thread, so its work keeps its order, and a long file holds up no move.
        self._reader, self._keeper = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    async def reading(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """Do some work on the records or the runs."""
        return await asyncio.wrap_future(self._reader.submit(work, *arguments))

    def keeping(self, work: Callable[..., Result], *arguments: Any) -> asyncio.Future[Result]:
        """Do some work on the store, which goes ahead even if the page closes."""
        return asyncio.shield(asyncio.wrap_future(self._keeper.submit(work, *arguments)))

    def close(self) -> None:
        """Finish storing the games."""
        self._reader.shutdown(wait=False, cancel_futures=True)
        self._keeper.shutdown()

    def part(self, game: str) -> LiveBoard[Any]:
        if game not in self.offers:
            raise InputError(f"{quote(game)} is not one of {', '.join(self.offers)}")
        return UI.of(game)

    def offer(self, game: str, name: str) -> Offer:
        for offer in self.offers[game]:
            if offer.name == name:
                return offer
        raise InputError(f"no engine named {quote(name)} was given at start-up")

    def run(self, number: int) -> Run | AllRuns:
        if not 0 <= number < len(self.runs):
            raise InputError("no such run was given at start-up")
        return self.runs[number]

    def run_of_games(self, number: int) -> Run:
        if not isinstance(run := self.run(number), Run):
            raise InputError("each game belongs to one of the other runs")
        return run

    def describe(self) -> Fields:
        """Give what a page must know from its start."""
        return {
            "games": {game: self._describe_game(game) for game in self.offers},
            "files": [{"key": key, "name": file.name} for key, file in self.records.given.items()],
            "runs": [run.name for run in self.runs],
            "max_upload_bytes": MAX_UPLOAD_BYTES,
        }

    def _describe_game(self, game: str) -> Fields:
        part = UI.of(game)
        return {
            "title": GAMES[game].title,
            "sides": part.sides,
            "choices": [choice._asdict() for choice in part.choices],
            "guide": part.guide,
            "how_to_move": part.how_to_move,
            "example": part.example,
            "places_freely": part.places_freely,
            "formats": list(REPLAY.of(game).writers),
            "engines": [offer.describe() for offer in self.offers[game]],
        }
