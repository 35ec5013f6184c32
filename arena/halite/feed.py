"""Shows a bot what one player of a replay saw."""

import math
import re
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from entrant.arena.playback import Mismatch, Playback, Shown, only_in_each
from entrant.arena.players import Player
from entrant.arena.referee import Seat
from entrant.protocol.channel import Channel
from entrant.protocol.halite import hlt
from entrant.protocol.halite.client import HaliteClient
from entrant.protocol.halite.frames import FrameReader, opening_text, turn_text
from entrant.protocol.halite.recorder import Json
from entrant.protocol.halite.server import checked_orders
from entrant.protocol.host.fallbacks import Report
from entrant.protocol.limits import Limits

_ORDER = re.compile(r"([mc])\s*(\d{1,18})\s*([nsewo]?)|(\S)")


class Answer(NamedTuple):
    turn: int
    recorded: str
    given: str
    seconds: float


def answers(
    replay: Json,
    player: Player,
    seat: int,
    allowance: float,
    on_fallback: Report = lambda failure: None,
) -> Iterator[Answer]:
    """Show a recorded game to a player, and yield its answer to each turn.

    The game goes on as recorded, whatever the bot says, until that seat's ejection.
    """

    def ask(client: HaliteClient, shown: Shown, limits: Limits, waited: float) -> Answer:
        client.ask(shown.frame)
        return Answer(shown.number, shown.recorded, *client.hear(waited))

    replies = HalitePlayback(replay).replies(ask, player, seat, allowance, Limits(), on_fallback)
    return (answer for _, answer in replies)


def departures(replay: Json, player: Player, seat: int, allowance: float) -> Iterator[Mismatch]:
    return HalitePlayback(replay).departures(player, seat, allowance)


class HalitePlayback(Playback[HaliteClient]):
    game, unit = "halite", "turn"

    def __init__(self, replay: Json) -> None:
        self._replay = replay
        self.seats = len(replay["players"])

    def positions(self, seat: int) -> Iterator[Shown]:
        """Yield what a seat was shown on each turn.

        Each state is read from the protocol's text, so it tells no more than a bot is told.
        """
        state = hlt.first_state(self._replay)
        unread = deque(opening_text(state, seat).split("\n"))
        reader = FrameReader(iter(unread.popleft, None))
        reader.read_frame()
        for frame in self._replay["full_frames"][1:-1]:
            orders, text = hlt.recorded_orders(frame, self.seats), turn_text(state)
            unread.extend(text.split("\n"))
            yield Shown(state.turn, reader.read_frame().copy(), orders[seat], frame=text)
            if orders[seat] is None:
                return
            state.step(orders, hlt.recorded_spawn_order(frame, self.seats))

    def check(self, shown: Shown, answer: Any) -> str:
        return checked_orders(shown.state, answer)

    def connect(self, channel: Channel, player: Player) -> HaliteClient:
        return HaliteClient(channel)

    def begin(
        self, engine: Seat[HaliteClient], seat: int, limits: Limits, allowance: float
    ) -> None:
        told = limits.seconds if engine.player.ours and limits.seconds < math.inf else None
        engine.client().ask(opening_text(hlt.first_state(self._replay), seat, told))
        engine.client().hear_name(allowance)

    def contrast(
        self, client: HaliteClient, shown: Shown, limits: Limits, allowance: float
    ) -> tuple[str, str]:
        client.ask(shown.frame)
        return only_in_each(_orders(shown.recorded), _orders(client.hear(allowance)[0]))


def _orders(line: str) -> set[str]:
    """Reduce a line to its set of orders, in which staying still is the same as no order."""
    spelt = (" ".join(filter(None, parts)) for parts in _ORDER.findall(line))
    return {order for order in spelt if not re.fullmatch(r"m \d+ o", order)}
