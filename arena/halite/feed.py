"""Shows a bot what one player of a replay saw."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from entrant.arena.games import Mismatch
from entrant.arena.players import Player
from entrant.arena.process import PlayerProcess
from entrant.base.errors import CheckFailedError, InputError
from entrant.protocol.channel import PeerError
from entrant.protocol.halite import hlt
from entrant.protocol.halite.client import HaliteClient
from entrant.protocol.halite.frames import opening_text, turn_text
from entrant.protocol.halite.recorder import Json
from entrant.protocol.host.fallbacks import Report

START_SECONDS = 30.0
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
    """The game goes on as recorded, whatever the bot says, until that seat's ejection."""
    state = hlt.first_state(replay)
    seats = len(state.players())
    if seat >= seats:
        raise InputError(f"the game's seats are 0 to {seats - 1}")
    process = PlayerProcess(player.command, folder=player.folder)
    try:
        client = HaliteClient(process)
        client.ask(opening_text(state, seat))
        client.hear_name(max(allowance, START_SECONDS))
        for frame in replay["full_frames"][1:-1]:
            orders = hlt.recorded_orders(frame, seats)
            if (recorded := orders[seat]) is None:
                break
            client.ask(turn_text(state))
            answer = Answer(state.turn, recorded, *client.hear(allowance))
            for failure in process.take_fallbacks():
                on_fallback(failure)
            yield answer
            state.step(orders, hlt.recorded_spawn_order(frame, seats))
    except PeerError as error:
        process.close(at_once=True)
        words = process.take_stderr().strip().rpartition("\n")[2]
        if player.ours and process.exit_status == InputError.status:
            raise InputError(words.removeprefix("entrant: ")) from None
        ending = f"; stderr ends: {words[:200]}" if words else ""
        raise CheckFailedError(f"turn {state.turn}: {player.name} {error}{ending}") from None
    finally:
        process.close(at_once=True)


def departures(replay: Json, player: Player, seat: int, allowance: float) -> Iterator[Mismatch]:
    for answer in answers(replay, player, seat, allowance):
        recorded, given = _orders(answer.recorded), _orders(answer.given)
        if recorded != given:
            lists = (" ".join(sorted(a - b)) for a, b in ((recorded, given), (given, recorded)))
            yield Mismatch(answer.turn, *lists)


def _orders(line: str) -> set[str]:
    """Sequence and spacing do not count, and staying is the same as no order."""
    spelt = (" ".join(filter(None, parts)) for parts in _ORDER.findall(line))
    return {order for order in spelt if not re.fullmatch(r"m \d+ o", order)}
