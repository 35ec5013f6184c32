"""The bots of one table, and their searches."""

import asyncio
from collections.abc import Callable
from typing import Any

from entrant.bots.interface import BotConfig, Progress
from entrant.bots.user import is_class_spec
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
    """A user's bot may report numbers that msgpack cannot hold."""
    numbers = {"depth": progress.depth, "score": progress.score, "nodes": progress.nodes}
    held = {name: max(-_MOST, min(number, _MOST)) for name, number in numbers.items()}
    return {**held, "line": progress.line}


class TableBots:
    """A bot remembers from one search to the next.

    A plain built-in one is made when its seat first thinks. Others may be slow to make, or not fit
    the table, so they are made here, off the clock.
    """

    def __init__(self, table: Table, config: BotConfig, warn: Warn) -> None:
        self.searches: set[Request] = set()  # running or waiting
        self._table = table
        self._config = config
        self._warn = warn
        self._players: dict[int, GuardedPlayer] = {}
        self._failures: list[list[Fallback]] = [[] for _ in range(table.bot_count)]  # not yet told
        self._turns = [asyncio.Lock() for _ in range(table.bot_count)]
        if is_class_spec(config.bot) or config.model or config.level != BotConfig().level:
            for index in range(table.bot_count):
                with reporting_to(self._failures[index].append):
                    self._player(index)

    def cut(self, end: float) -> None:
        for request in self.searches:
            request.deadline.cut(end)

    async def think(
        self,
        request: Request,
        seat: int,
        ask: Callable[[], Question],
        limits: Limits,
        on_progress: Callable[[Progress], None],
        new_game: bool,
    ) -> dict[str, Any]:
        """One bot's searches run in the order given. The callables run on another thread."""
        index = seat % self._table.bot_count

        def search() -> dict[str, Any]:
            question, player = ask(), self._player(index)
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
            facts = progress_facts(player.progress) if player.progress else {}
            return {"action": action, "seconds": player.seconds, **facts}

        def search_and_tell() -> dict[str, Any]:
            failures = self._failures[index]
            with reporting_to(failures.append):
                reply = search()
            if failures:
                reply["fallbacks"] = [self._told(failure) for failure in failures]
                failures.clear()
            return reply

        async with self._turns[index]:
            return await in_thread(search_and_tell)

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
