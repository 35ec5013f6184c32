"""The driving end of the line protocol."""

import re
from collections.abc import Mapping
from functools import partial

from entrant.base.errors import InputError, quote
from entrant.base.registry import Game
from entrant.engines.plain.board import Board
from entrant.protocol.channel import Channel, LateError, PeerError, RefusedError
from entrant.protocol.games import Driver, DrivingEnd
from entrant.protocol.limits import Limits
from entrant.protocol.notes import SCORE
from entrant.protocol.plain.limits import go_command
from entrant.protocol.plain.server import PROTOCOL_VERSION

Reply = dict[str, str]  # by a line's first word, the rest of the last such line

MAX_REPLY_WORDS = 1000  # different ones that lines start with


class LineDriver(Driver):
    """Drives an engine. ``patience`` is the seconds that anything but a search may take."""

    def __init__(self, game: str, channel: Channel, patience: float) -> None:
        self._game, self._channel, self.patience = game, channel, patience
        self._info = ""
        self._known: list[str] | None = None  # the moves of the engine's game, once it has one
        hello = self.ask("hello")
        for word, wanted in ("protocol", str(PROTOCOL_VERSION)), ("game", game):
            if hello.get(word) != wanted:
                said = quote(f"{word} {hello[word]}") if word in hello else "nothing"
                raise InputError(f"answers 'hello' with {said} in place of '{word} {wanted}'")
        self.name = hello.get("name") or "unknown"

    def configure(self, options: Mapping[str, str]) -> None:
        for name, value in options.items():
            try:
                self.ask(f"option {name} {value}")
            except RefusedError as error:
                raise InputError(str(error)) from None

    def new_game(self) -> None:
        self.ask("newgame")
        self._known = []

    def best_move(self, board: Board, limits: Limits, allowance: float) -> tuple[str, float]:
        """Begin a new game unless the position follows from the last one, and search."""
        if board.game != self._game:
            raise InputError(f"plays {self._game}, not {board.game}")
        if self._known is None or board.history[: len(self._known)] != self._known:
            self.new_game()
        self.ask(f"position {board}".rstrip())
        self._known = board.history
        command = go_command(limits)
        reply, seconds = self.reply(command, self._channel.send(command), allowance)
        if not reply.get("bestmove"):
            raise PeerError("named no move")
        self._info = reply.get("info", "")
        return reply["bestmove"], seconds

    def last_score(self) -> str | None:
        found = re.search(rf"\bscore ({SCORE})(?!\S)", self._info.partition(" pv ")[0])
        return found[1] if found else None

    def ask(self, command: str) -> Reply:
        return self.reply(command, self._channel.send(command), self.patience)[0]

    def reply(self, command: str, start: float, allowance: float) -> tuple[Reply, float]:
        """Read up to ``ok``, and return the lines and the seconds until it arrived."""
        reply: Reply = {}
        while len(reply) < MAX_REPLY_WORDS:
            received = self._channel.receive(start + allowance)
            if received is None or received[1] - start > allowance:
                raise LateError(f"gave no 'ok' within {allowance:g} s of {quote(command)}")
            word, _, rest = " ".join(received[0].split()).partition(" ")
            if word == "ok":
                return reply, received[1] - start
            if word == "error":
                raise RefusedError(f"refused {quote(command)}: {rest[:300]}")
            reply[word] = rest
        raise PeerError(f"wrote {MAX_REPLY_WORDS} lines with no 'ok' after {quote(command)}")


def for_game(game: Game) -> DrivingEnd:
    return DrivingEnd(Board, partial(LineDriver, game.name))
