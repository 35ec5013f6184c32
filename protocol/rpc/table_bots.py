"""The bots of one table, and their searches."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from entrant.base.errors import InputError
from entrant.bots.analyst import Analyst
from entrant.bots.interface import BotConfig, GameResult, Progress
from entrant.bots.strength import is_weakened
from entrant.bots.user import is_class_spec
from entrant.engines.core.clock import now
from entrant.protocol.host.fallbacks import Fallback, reporting_to
from entrant.protocol.host.handler import Request, Warn
from entrant.protocol.host.player import GuardedPlayer
from entrant.protocol.limits import Limits
from entrant.protocol.rpc.bot_registry import redact_paths, redacted
from entrant.protocol.rpc.table import Question, Table
from entrant.protocol.rpc.threads import in_thread

RESERVE_SECONDS = 0.005
_MOST = 2**63 - 1


def progress_facts(progress: Progress) -> dict[str, Any]:
    """Describe a search's progress, with a user's numbers cut to what msgpack can hold."""
    numbers = {"depth": progress.depth, "score": progress.score, "nodes": progress.nodes}
    return {name: _held(number) for name, number in numbers.items()} | {"line": progress.line}


def rated_facts(progress: Progress) -> dict[str, Any]:
    """Add the win rate, and the line's rank."""
    facts = progress_facts(progress)
    if isinstance(progress.win_rate, float):  # of a search that knows them
        ranks = {"win_in": progress.win_in, "rank": progress.rank}
        facts |= {"win_rate": progress.win_rate} | {k: _held(v) for k, v in ranks.items()}
    return facts


def _held(number: int) -> int:
    return max(-_MOST, min(number, _MOST))


class TableBots:
    """Holds the bots of one table.

    A bot remembers from one search to the next.

    A plain built-in one is made when its seat first thinks. Others may be slow to make, or not fit
    the table, so they are made here, off the clock.
    """

    def __init__(self, table: Table, config: BotConfig, warn: Warn) -> None:
        self.searches: set[Request] = set()  # running or waiting
        self._analysts: set[Analyst] = set()  # likewise
        self._table = table
        self._config = config
        self._warn = warn
        self._players: dict[int, GuardedPlayer] = {}
        self._failures: list[list[Fallback]] = [[] for _ in range(table.bot_count)]  # not yet told
        self._sides: dict[int, int] = {}  # for which each bot thought last
        self._turns = [asyncio.Lock() for _ in range(table.bot_count)]
        if is_class_spec(config.bot) or config.model or is_weakened(config):
            for index in range(table.bot_count):
                with reporting_to(self._failures[index].append):
                    self._player(index)

    def cut(self, end: float) -> None:
        for request in self.searches:
            request.deadline.cut(end)
        for analyst in self._analysts:
            analyst.cut(end)

    def analyse(
        self, limits: Limits, seconds: float, work: Callable[[Analyst], dict[str, Any]]
    ) -> "asyncio.Task[dict[str, Any]]":
        """Run work with the table's bot at full strength, for at most so many seconds in all."""
        if is_class_spec(self._config.bot):
            raise InputError("only a built-in bot analyses; open a table with one")
        config = self._config._replace(level=BotConfig().level, strength=None)
        analyst = Analyst(
            partial(self._table.make_bot, config),
            seconds=limits.seconds,
            depth=limits.depth,
            nodes=limits.nodes,
        )

        def timed() -> dict[str, Any]:
            analyst.cut(now() + seconds)
            with redact_paths(config):
                return work(analyst)

        task = asyncio.create_task(self._in_turn(0, timed))
        self._analysts.add(analyst)
        task.add_done_callback(lambda _: self._analysts.discard(analyst))
        return task

    async def think(
        self,
        request: Request,
        seat: int,
        ask: Callable[[], Question],
        limits: Limits,
        on_progress: Callable[[Progress], None],
        new_game: bool,
    ) -> dict[str, Any]:
        """Ask a seat's bot for its action.

        One bot's searches run in the order given. The callables run on another thread.
        """
        index = seat % self._table.bot_count

        def search() -> dict[str, Any]:
            question, player = ask(), self._player(index)
            self._sides[index] = getattr(question.state, "to_move", seat)
            if new_game:
                player.new_game(Request(""))
            action = player.decide(
                question.state,
                request,
                limits,
                reserve=RESERVE_SECONDS,
                fallback=question.fallback,
                check=question.check,
                on_progress=on_progress,
            )
            facts = rated_facts(player.progress) if player.progress else {}
            return {"action": action, "seconds": player.seconds, **facts}

        return await self._in_turn(index, search)

    @property
    def await_results(self) -> bool:
        """Whether a bot that takes results has thought, or is about to."""
        players = list(self._players.values())
        return any(p.awaits_result or (self.searches and p.takes_results) for p in players)

    async def end_game(self) -> dict[str, Any]:
        """Tell each bot that has thought how the table's game ended. Returns any ``fallbacks``."""

        def tell(index: int) -> dict[str, Any]:
            if (player := self._players[index]).awaits_result:
                player.game_over(self._table.result(self._sides[index]))
            return {}

        self.cut(now())
        replies = [await self._in_turn(index, partial(tell, index)) for index in [*self._players]]
        failures = [failure for reply in replies for failure in reply.get("fallbacks", ())]
        return {"fallbacks": failures} if failures else {}

    async def game_over(self, seat: int, result: GameResult[Any]) -> dict[str, Any]:
        """Tell a seat's bot of a game that was played elsewhere. Returns any ``fallbacks``."""
        index = seat % self._table.bot_count

        def tell() -> dict[str, Any]:
            if player := self._players.get(index):
                player.game_over(result)
            return {}

        return await self._in_turn(index, tell)

    async def _in_turn(self, index: int, work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """Run it after that bot's earlier work, and add the bot's failures to its reply."""

        def work_and_tell() -> dict[str, Any]:
            failures = self._failures[index]
            with reporting_to(failures.append):
                reply = work()
            if failures:
                reply["fallbacks"] = [self._told(failure) for failure in failures]
                failures.clear()
            return reply

        async with self._turns[index]:
            return await in_thread(work_and_tell)

    def _told(self, failure: Fallback) -> dict[str, str]:
        texts = {"message": failure.message, "traceback": failure.traceback}
        return {"cause": failure.cause} | {k: redacted(v, self._config) for k, v in texts.items()}

    def _player(self, index: int) -> GuardedPlayer:
        if index not in self._players:
            config, built_in = self._config, not is_class_spec(self._config.bot)
            with redact_paths(config):
                bot = self._table.make_bot(config._replace(seed=config.seed + index * built_in))
            self._players[index] = GuardedPlayer(bot, self._warn, built_in=built_in)
            if not built_in:  # a new built-in one needs no telling, and would touch its memory
                self._players[index].new_game(Request(""))
        return self._players[index]
