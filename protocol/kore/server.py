"""A bot's end of the line protocol."""

from collections.abc import Iterator

from entrant.base.errors import InputError
from entrant.bots.interface import BotConfig
from entrant.engines.kore.state import State
from entrant.protocol.games import ServingEnd
from entrant.protocol.host.handler import Emit, Handler, Request, Warn
from entrant.protocol.kore.lines import read_turns, reply_text
from entrant.protocol.kore.player import KorePlayer


class KoreHandler(Handler):
    def __init__(self, config: BotConfig, warn: Warn) -> None:
        self._player = KorePlayer(config, warn)
        self.player = self._player.player

    def requests(self, lines: Iterator[str | None]) -> Iterator[Request]:
        for number, request in read_turns(lines):
            try:
                request.frame = State(*request.frame)
            except InputError as error:
                raise InputError(f"input line {number}: {error}") from None
            request.brief = self._player.built_in
            yield request

    def handle(self, request: Request, emit: Emit) -> list[str]:
        return [reply_text(self._player.act(request.frame, request))]

    def game_result(self) -> None:
        """Return no result, since the protocol does not show a game's end."""


SERVER = ServingEnd(KoreHandler, host="entrant.protocol.kore.host")
