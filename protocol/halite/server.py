"""A bot's end of the Halite III protocol."""

from collections.abc import Iterator

from entrant.bots.games import make_bot
from entrant.bots.interface import BotConfig
from entrant.bots.user import is_class_spec
from entrant.engines.halite.state import State
from entrant.protocol.games import ServingEnd
from entrant.protocol.halite.frames import FrameReader, opening_text, turn_text
from entrant.protocol.host.handler import Emit, Request, Urgency, Warn
from entrant.protocol.host.player import GuardedPlayer
from entrant.protocol.limits import Limits

RESERVE_SECONDS = 0.3  # the referee's clock also runs while the frame and the reply travel
ALL_STAY = ""


def checked_orders(state: State, orders: str) -> str:
    state.check(orders)
    return orders.strip()


class HaliteHandler:
    def __init__(self, config: BotConfig, warn: Warn) -> None:
        built_in = not is_class_spec(config.bot)
        self.player = GuardedPlayer(make_bot("halite", config), warn, built_in=built_in)
        self._name = "entrant" if config.bot == "default" else config.bot.rpartition(":")[2]
        self._named = False

    def greeting(self) -> list[str]:
        return []

    def requests(self, lines: Iterator[str | None]) -> Iterator[Request]:
        reader = FrameReader(lines)
        while reader.has_frame():
            request = Request("")
            request.frame = reader.read_frame(), Limits(reader.turn_seconds)
            request.brief = self.player.built_in
            yield request

    def urgency(self, line: str) -> Urgency:
        return Urgency.NONE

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
        """The protocol does not show a game's end."""

    def idle(self) -> None:
        pass


def make_handler(config: BotConfig, warn: Warn) -> HaliteHandler:
    return HaliteHandler(config, warn)


SERVER = ServingEnd(make_handler)
