"""A bot's end of the Halite III protocol."""

from collections.abc import Iterator

from entrant.bots.interface import BotConfig
from entrant.engines.halite.state import State
from entrant.protocol.games import ServingEnd
from entrant.protocol.halite.frames import FrameReader, opening_text, turn_text
from entrant.protocol.host.handler import Emit, Handler, Request, Warn
from entrant.protocol.host.player import guarded_bot
from entrant.protocol.limits import Limits

RESERVE_SECONDS = 0.3  # the referee's clock also runs while the frame and the reply travel
ALL_STAY = ""


def checked_orders(state: State, orders: str) -> str:
    state.check(orders)
    return orders.strip()


class HaliteHandler(Handler):
    def __init__(self, config: BotConfig, warn: Warn) -> None:
        self.player = guarded_bot("halite", config, warn)
        self._name = "entrant" if config.bot == "default" else config.bot.rpartition(":")[2]
        self._named = False

    def requests(self, lines: Iterator[str | None]) -> Iterator[Request]:
        reader = FrameReader(lines)
        while reader.has_frame():
            request = Request("")
            request.frame = reader.read_frame(), Limits(reader.turn_seconds)
            request.brief = self.player.built_in
            yield request

    def handle(self, request: Request, emit: Emit) -> list[str]:
        state: State
        state, limits = request.frame
        if not self._named:
            self._named = True
            self.player.new_game(request)
            return [self._name]
        return [
            self.player.decide(
                state.copy(),
                request,
                limits,
                reserve=RESERVE_SECONDS,
                fallback=ALL_STAY,
                check=lambda orders: checked_orders(state, orders),
                place=lambda: (state.turn, f"{opening_text(state, state.me)}\n{turn_text(state)}"),
            )
        ]

    def game_result(self) -> None:
        """Return no result, since the protocol does not show a game's end."""


SERVER = ServingEnd(HaliteHandler)
