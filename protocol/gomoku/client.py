"""The driving end of the Gomocup protocol."""

import math
import re
import time
from collections.abc import Callable, Mapping

from entrant.base.errors import InputError, quote
from entrant.engines.core.clock import now
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point, spell
from entrant.protocol.channel import Channel, PeerError, RefusedError
from entrant.protocol.gomoku.budget import UNLIMITED_MS
from entrant.protocol.gomoku.game import MINE, THEIRS
from entrant.protocol.gomoku.rules import RULE_CODES
from entrant.protocol.limits import Limits
from entrant.protocol.notes import SCORE

MAX_REPLY_LINES = 100_000
UNTIMED_TURN_MS = 3_600_000
FOREIGN_PAUSE_SECONDS = 0.005  # after a move by an engine that is not ours
MEMORY_BYTES = 350 << 20  # as in the contest
_MOVE = r"(SUGGEST\s+)?(-?[0-9]+\s*,\s*-?[0-9]+)"
EVALUATION = re.compile(rf"\b(?:eval|evaluation|ev)\b[ :=]*({SCORE})(?![\w.])", re.IGNORECASE)


class RefusalError(RefusedError):
    """The engine answered ERROR or UNKNOWN."""


class GomocupClient:
    """Drives a Gomocup engine. ``patience`` is the seconds that anything but a search may take."""

    def __init__(self, channel: Channel, patience: float, pause: float = 0.0) -> None:
        """Connect to an engine.

        ``pause`` is the time to wait after a move, since some engines drop a command that comes at
        once.
        """
        self.messages: list[str] = []  # that came before the last reply
        self.overhear: Callable[[str], None] = lambda line: None  # each of those, as it comes
        self._channel = channel
        self._patience = patience
        self._pause = pause
        self._answered = -math.inf
        self._size: Point | None = None
        self._known: int | None = None  # how many of this game's stones the engine has seen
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
            "timeout_match": round(limits.left * 1000) if limits.left < math.inf else 0,
            **({"time_increment": round(limits.increment * 1000)} if limits.increment else {}),
            "max_memory": MEMORY_BYTES,
            "game_type": 1,
            **({"max_depth": limits.depth} if limits.depth else {}),
            **({"max_node": limits.nodes} if limits.nodes else {}),
            **options,
        }
        self._send("\n".join(f"INFO {key} {value}" for key, value in settings.items()))

    def _restart(self, size: Point) -> None:
        start = f"START {size[0]}" if size[0] == size[1] else f"RECTSTART {spell(size)}"
        if self._size == size:
            try:
                self.ask(["RESTART"], "OK", self._patience)
                return
            except RefusalError:
                pass
        self.ask([start], "OK", self._patience)

    def best_move(
        self, board: Board, allowance: float, left: float = math.inf
    ) -> tuple[str, float]:
        """Ask for a move, and return it with the seconds that it took, at most ``allowance``."""
        if not board.ply:
            request = ["BEGIN"]
        elif self._known == board.ply - 1:
            request = [f"TURN {board.last_move}"]
        else:
            stones = [
                f"{spell(point)},{MINE if colour == board.to_move else THEIRS}"
                for point, colour in board.stones
            ]
            request = ["BOARD", *stones, "DONE"]
        self._used = True
        request.insert(0, f"INFO time_left {int(min(left * 1000, UNLIMITED_MS))}")
        reply, seconds = self.ask(request, _MOVE, allowance)
        move = "".join(reply[2].split())
        if reply[1]:
            self.ask([f"PLAY {move}"], _MOVE, self._patience)
        self._known, self._answered = board.ply + 1, now()
        return move, seconds

    def last_score(self) -> str | None:
        """Return the engine's last score, for the side that moved, if a message gave one."""
        scores = EVALUATION.findall("\n".join(self.messages))
        return scores[-1] if scores else None

    def _send(self, line: str) -> float:
        if (wait := self._answered + self._pause - now()) > 0:
            time.sleep(wait)
        return self._channel.send(line)

    def ask(self, lines: list[str], wanted: str, allowance: float) -> tuple[re.Match[str], float]:
        """Send lines, and return the reply that matches ``wanted`` with the seconds that it took.

        Other lines are skipped, as the contest's judge skips them.
        """
        start = self._send("\n".join(lines))
        self.messages = []
        cause = quote(next(line for line in lines if not line.startswith("INFO")))
        for _ in range(MAX_REPLY_LINES):
            received = self._channel.receive(start + allowance)
            if received is None or received[1] - start > allowance:
                last = f"; its last line was {quote(self.messages[-1])}" if self.messages else ""
                raise PeerError(f"gave no answer within {allowance:g} s of {cause}{last}")
            line = received[0].strip()
            if reply := re.fullmatch(wanted, line, re.IGNORECASE):
                return reply, received[1] - start
            if line.upper().startswith(("ERROR", "UNKNOWN")):
                raise RefusalError(f"refused {cause}: {line[:300]}")
            self.messages = [*self.messages[-9:], line]
            self.overhear(line)
        raise PeerError(f"wrote {MAX_REPLY_LINES} lines with no answer to {cause}")
