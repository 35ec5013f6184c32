"""The driving end of the Gomocup protocol."""

import math
import re
import time
from collections.abc import Mapping

from entrant.base.errors import InputError, quote
from entrant.engines.core.clock import now
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point, spell
from entrant.protocol.channel import Channel, PeerError
from entrant.protocol.gomoku.budget import UNLIMITED_MS
from entrant.protocol.gomoku.game import MINE, THEIRS
from entrant.protocol.gomoku.rules import RULE_CODES
from entrant.protocol.limits import Limits

MAX_REPLY_LINES = 100_000
UNTIMED_TURN_MS = 3_600_000
MEMORY_BYTES = 350 << 20  # as in the contest
_MOVE = r"(SUGGEST\s+)?(-?[0-9]+\s*,\s*-?[0-9]+)"


class RefusalError(PeerError):
    """The engine answered ERROR or UNKNOWN."""


class GomocupClient:
    """Every wait is bounded. ``patience`` is the bound, in seconds, for all but searches."""

    def __init__(self, channel: Channel, patience: float, pause: float = 0.0) -> None:
        """``pause`` is left after a move, since some engines drop a command that comes at once."""
        self.messages: list[str] = []  # that came before the last reply
        self._channel = channel
        self._patience = patience
        self._pause = pause
        self._answered = -math.inf
        self._size: Point | None = None
        self._known: list[str] | None = None  # the moves of this game that the engine has seen
        self._used = False

    def start(self, size: Point, rule: str, limits: Limits, options: Mapping[str, str]) -> None:
        """Begin a game. Raises InputError if a new engine refuses the size."""
        if self._size == size and not self._used:
            return
        try:
            self._restart(size)
        except RefusalError as error:
            raise (error if self._size else InputError(str(error))) from None
        self._size, self._known, self._used = size, None, False
        timed = limits.seconds != math.inf
        settings = {
            "rule": RULE_CODES[rule],
            "timeout_turn": round(limits.seconds * 1000) if timed else UNTIMED_TURN_MS,
            "timeout_match": 0,
            "max_memory": MEMORY_BYTES,
            "game_type": 1,
            **({"max_depth": limits.depth} if limits.depth else {}),
            **({"max_node": limits.nodes} if limits.nodes else {}),
            **options,
        }
        for key, value in settings.items():
            self._send(f"INFO {key} {value}")

    def _restart(self, size: Point) -> None:
        start = f"START {size[0]}" if size[0] == size[1] else f"RECTSTART {spell(size)}"
        if self._size == size:
            try:
                self._ask(["RESTART"], "OK", self._patience)
                return
            except RefusalError:
                pass
        self._ask([start], "OK", self._patience)

    def best_move(self, board: Board, allowance: float) -> tuple[str, float]:
        """The move and the seconds that it took, which are at most ``allowance``."""
        history = board.history
        if not history:
            request = ["BEGIN"]
        elif self._known == history[:-1]:
            request = [f"TURN {history[-1]}"]
        else:
            stones = [
                f"{spell(point)},{MINE if colour == board.to_move else THEIRS}"
                for point, colour in board.stones
            ]
            request = ["BOARD", *stones, "DONE"]
        self._used = True
        self._send(f"INFO time_left {UNLIMITED_MS}")
        reply, seconds = self._ask(request, _MOVE, allowance)
        move = "".join(reply[2].split())
        if reply[1]:
            self._ask([f"PLAY {move}"], _MOVE, self._patience)
        self._known, self._answered = [*history, move], now()
        return move, seconds

    def _send(self, line: str) -> float:
        time.sleep(max(self._answered + self._pause - now(), 0))
        return self._channel.send(line)

    def _ask(self, lines: list[str], wanted: str, allowance: float) -> tuple[re.Match[str], float]:
        """Other lines are skipped, as the contest's judge skips them."""
        start = self._send("\n".join(lines))
        self.messages = []
        for _ in range(MAX_REPLY_LINES):
            received = self._channel.receive(start + allowance)
            if received is None or received[1] - start > allowance:
                raise PeerError(f"gave no answer within {allowance:g} s of {quote(lines[0])}")
            line = received[0].strip()
            if reply := re.fullmatch(wanted, line, re.IGNORECASE):
                return reply, received[1] - start
            if line.upper().startswith(("ERROR", "UNKNOWN")):
                raise RefusalError(f"refused {quote(lines[0])}: {line[:300]}")
            self.messages = [*self.messages[-9:], line]
        raise PeerError(f"wrote {MAX_REPLY_LINES} lines with no answer to {quote(lines[0])}")
