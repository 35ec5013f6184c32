"""A server's bot as a bot of ours, so that ``rpc://HOST:PORT`` can speak any game's protocol."""

import math
import os
import sys
from contextlib import suppress
from typing import Any

from entrant.base.errors import InputError, printable
from entrant.bots.interface import GameResult, Progress, Turn
from entrant.protocol.channel import PeerError
from entrant.protocol.host.addresses import find_token
from entrant.protocol.host.fallbacks import RAISED, Fallback, reporter
from entrant.protocol.results import PATIENCE_SECONDS, result_fields
from entrant.protocol.rpc.client import Client, RemoteError
from entrant.protocol.rpc.table import TABLE
from entrant.protocol.rpc.url import parse_url

TRAVEL_SHARE = 0.1  # of a turn's time, kept for the network
MAX_TRAVEL_SECONDS = 0.2
LEAST_PATIENCE_SECONDS = 5.0  # for a late server, before it counts as dead


class RemoteBot:
    """Plays a bot that runs on a server.

    Loaded as a user's class is, with ``GAME URL`` as its model.

    If the server fails, the process ends, so that the game is forfeited as by any dead engine.
    """

    def __init__(self, model: str) -> None:
        game, _, url = model.partition(" ")
        self._game, self._kind = game, TABLE.of(game)
        self._address, options = parse_url(url)
        self._played = self._new_game = False
        try:
            self._client = Client(self._address, find_token())
            self._most_seconds = self._ask_most_seconds()
            self._table = self._client.call("open", game, options)
        except PeerError as error:
            raise InputError(f"{self._address} {error}") from None

    def _ask_most_seconds(self) -> float:
        with suppress(RemoteError):  # another's server may not say
            return float(self._client.call("limits")["seconds"])
        return math.inf

    def new_game(self) -> None:
        self._new_game = self._played

    def choose(self, state: Any, turn: Turn, /) -> Any:
        position, seat = self._kind.position_of(state)
        limits = {"position": position, "seat": seat, "depth": turn.depth, "nodes": turn.nodes}
        limits["new_game"], self._new_game, self._played = self._new_game, False, True
        seconds = min(turn.seconds_left, turn.aim, self._most_seconds)
        if seconds < math.inf:
            limits["seconds"] = seconds - min(seconds * TRAVEL_SHARE, MAX_TRAVEL_SECONDS)
        self._client.on_notification = lambda method, params: _report(turn, params[-1])
        reply = self._call(seconds + LEAST_PATIENCE_SECONDS, "think", self._table, limits)
        _report(turn, reply)
        _relay(reply)
        return reply["action"]

    def game_over(self, result: GameResult[Any]) -> None:
        """Tell the server's bot the result. The game is decided, so a failure is only reported."""
        fields, seat = result_fields(self._game, result), self._kind.position_of(result.state)[1]
        self._client.connection.settimeout(PATIENCE_SECONDS)
        try:
            _relay(self._client.call("game_over", self._table, fields, seat) or {})
        except RemoteError as error:
            # Another's server, or an earlier release's, may not have the method.
            if error.code is not None and "method" not in str(error).lower():
                raise

    def _call(self, seconds: float, method: str, *params: Any) -> Any:
        try:
            self._client.connection.settimeout(None if seconds == math.inf else seconds)
            return self._client.call(method, *params)
        except PeerError as error:
            print(printable(f"entrant: {self._address} {error}"), file=sys.stderr, flush=True)
            os._exit(1)


def _relay(reply: Any) -> None:
    for told in reply.get("fallbacks") or ():
        reporter()(_failure(told))


def _failure(told: Any) -> Fallback:
    try:
        return Fallback.read({**told, "move": 0})
    except (TypeError, ValueError):  # it failed all the same
        return Fallback(RAISED, 0, str(told)).capped()


def _report(turn: Turn, facts: Any) -> None:
    with suppress(KeyError, TypeError):  # not every bot has a line to tell
        turn.report(Progress(**{key: facts[key] for key in Progress._fields if key in facts}))
