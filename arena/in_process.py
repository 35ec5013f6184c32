"""An engine inside this process, which a referee talks to as it would to a player's process."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from entrant.bots.interface import BotConfig
from entrant.engines.core.clock import now
from entrant.protocol.games import make_handler
from entrant.protocol.host.fallbacks import Fallback, reporting_to
from entrant.protocol.host.handler import Warn
from entrant.protocol.host.streams import WARNING_PREFIX

# Answers a whole request, or several, with lines or chunks. No input asks for its greeting.
Responder = Callable[[bytes], Iterable[bytes]]


def line_responder(game: str, config: BotConfig, warn: Warn) -> Responder:
    """Make the game's own engine, without the loop and the streams that a process gives it."""
    handler, unread = make_handler(game, config, warn), deque[str]()

    def lines() -> Iterator[str]:
        while unread:
            yield unread.popleft()

    requests = handler.requests(lines())

    def respond(data: bytes) -> Iterable[bytes]:
        replies = [] if data else handler.greeting()
        unread.extend(filter(None, map(str.strip, data.decode().split("\n"))))
        while unread:
            replies += handler.handle(next(requests), replies.append)
        return map(str.encode, replies)

    return respond


class InProcessEngine:
    """A Channel to a responder. It thinks during ``send``, under the usual watchdog."""

    def __init__(self, make_responder: Callable[[Warn], Responder]) -> None:
        self._warnings: list[str] = []
        self._failures: list[Fallback] = []
        with reporting_to(self._failures.append):
            self._respond = make_responder(self._warn)
        self._replies: deque[tuple[bytes, float]] = deque()
        self.send_bytes(b"")

    def _warn(self, text: str) -> None:
        self._warnings.append(WARNING_PREFIX + text)

    def send(self, line: str) -> float:
        return self.send_bytes(f"{line}\n".encode())

    def send_bytes(self, data: bytes) -> float:
        sent = now()
        with reporting_to(self._failures.append):
            self._replies.extend((reply, now()) for reply in self._respond(data))
        return sent

    def receive(self, until: float) -> tuple[str, float] | None:
        received = self.receive_bytes(until)
        return received and (received[0].decode(), received[1])

    def receive_bytes(self, until: float) -> tuple[bytes, float] | None:
        return self._replies.popleft() if self._replies else None

    def take_stderr(self) -> str:
        """Return the engine's warnings since the last call, as a process would write them."""
        warnings, self._warnings = self._warnings, []
        return "\n".join(warnings)

    def take_fallbacks(self) -> list[Fallback]:
        """Return the bot's failures since the last call."""
        failures, self._failures = self._failures, []
        return failures

    def close(self, *, at_once: bool = False) -> None:
        self._replies.clear()
