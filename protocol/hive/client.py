"""The driving end of the Universal Hive Protocol."""

import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from entrant.base.errors import InputError, quote
from entrant.bots.hive.scores import spell_score
from entrant.engines.core.clock import now
from entrant.engines.hive.board import Board
from entrant.protocol.channel import Channel, PeerError, RefusedError
from entrant.protocol.hive.limits import MAX_DEPTH, format_limits
from entrant.protocol.limits import Limits, per_move
from entrant.protocol.notes import SCORE

MAX_REPLY_LINES = 10_000
_MAX_REFUSED_STATS = 6  # in a row, after which a bot is taken to keep no score


class Habits(NamedTuple):
    dialect: str  # how it takes a clock
    fair_options: Mapping[str, str]
    cannot_obey: Callable[[Limits], object]


# By a word of the engine's id.
KNOWN_ENGINES = {
    "nokamute": Habits(
        "seconds",
        {"NumThreads": "1", "BackgroundPondering": "False"},
        lambda limits: limits.nodes or limits.seconds == 0,
    ),
    "mzingaengine": Habits(
        "time",
        {"MaxHelperThreads": "None", "PonderDuringIdle": "Disabled"},
        lambda limits: limits.nodes or (limits.depth and limits.seconds != math.inf),
    ),
}
_UNKNOWN_ENGINE = Habits("time", {}, lambda limits: False)


class RefusalError(RefusedError):
    """The engine answered ``err`` or ``invalidmove``."""

    def __init__(self, command: str, reply: str) -> None:
        super().__init__(f"refused {quote(command)} with {quote(reply)}")
        self.reply = reply


class UhpClient:
    """Drives a UHP engine. ``patience`` is the seconds that anything but a search may take."""

    def __init__(self, channel: Channel, patience: float, dialect: str | None = None) -> None:
        self.overhear: Callable[[str], None] = lambda line: None  # each line of a reply
        self._channel = channel
        self.patience = patience
        banner, _ = self.reply("its start", now(), patience)
        ids = [line[3:].strip() for line in banner if line.startswith("id ")]
        self.id = ids[0] if ids else "unknown"
        known = [facts for word, facts in KNOWN_ENGINES.items() if word in self.id.lower()]
        self._habits = known[0] if known else _UNKNOWN_ENGINE
        self._dialect = dialect or self._habits.dialect
        self._queen_first = False  # as we last set it
        self._reports: list[str] = []  # the reply to the last search
        self._stats_tries = _MAX_REFUSED_STATS if self.id.startswith("entrant ") else 0

    def require(self, limits: Limits) -> None:
        """Refuse limits that would make a known engine forfeit through no fault of its own."""
        limits = per_move(limits)
        if self._habits.cannot_obey(limits):
            raise InputError(f"cannot obey 'bestmove {format_limits(limits, self._dialect)}'")

    def configure(self, options: Mapping[str, str]) -> None:
        """Set one thread and no pondering on a known engine, and then ``options``."""
        if fair := self._habits.fair_options:
            offered = {line.partition(";")[0] for line in self.ask("options")}
            options = {**{name: fair[name] for name in fair if name in offered}, **options}
        self.set_options(options)

    def set_options(self, options: Mapping[str, str]) -> None:
        for name, value in options.items():
            try:
                self.ask(f"options set {name} {value}")
            except RefusalError as error:
                raise InputError(str(error)) from None

    def new_game(self, game: str) -> None:
        self.ask(f"newgame {game}")

    def set_up(self, board: Board) -> None:
        """Start a game from this board. Raises InputError if the engine lacks its opening rule."""
        if board.queen_first != self._queen_first:
            with suppress(RefusalError):  # it may allow that opening without being asked
                self.ask(f"options set QueenFirst {board.queen_first}")
            self._queen_first = board.queen_first
        try:
            self.new_game(str(board) if board.ply else board.game_type)
        except RefusalError as error:
            if board.queen_first:
                raise InputError(f"cannot play a game that opens with a queen: {error}") from None
            raise

    def play(self, move: str) -> None:
        self.ask("pass" if move == "pass" else f"play {move}")

    def best_move(self, limits: Limits, allowance: float) -> tuple[str, float]:
        """Ask for a move, and return it with the seconds that it took, at most ``allowance``."""
        if self.id.startswith("entrant "):  # which shares out a clock by itself
            limits = limits._replace(depth=min(limits.depth, MAX_DEPTH))  # another may go deeper
        else:
            limits = per_move(limits)
        if self._dialect == "whole-seconds" and limits.seconds != math.inf:
            allowance += -limits.seconds % 1
        lines, seconds = self.timed(f"bestmove {format_limits(limits, self._dialect)}", allowance)
        if not lines:
            raise PeerError("named no move")
        self._reports = lines
        return lines[-1].partition(";")[0], seconds

    def last_score(self) -> str | None:
        """Return the mover's last score, from ``stats`` or a line ``move;depth;score``."""
        if self._stats_tries:
            self._stats_tries -= 1
            with suppress(RefusalError):
                if found := re.search(r"\bscore (-?[0-9]{1,9})\b", " ".join(self.ask("stats"))):
                    self._stats_tries = _MAX_REFUSED_STATS
                    return spell_score(int(found[1]))
        scores = re.findall(rf"^[^;\n]*;[0-9]+;({SCORE})(?:;|$)", "\n".join(self._reports), re.M)
        return scores[-1] if scores else None

    def ask(self, command: str) -> list[str]:
        return self.timed(command, self.patience)[0]

    def timed(self, command: str, allowance: float) -> tuple[list[str], float]:
        """Send a command, and return the lines before ``ok`` and the seconds that they took."""
        lines, seconds = self.reply(quote(command), self._channel.send(command), allowance)
        for line in lines:
            if line.startswith(("err", "invalidmove")):
                raise RefusalError(command, line)
        return lines, seconds

    def reply(self, cause: str, start: float, allowance: float) -> tuple[list[str], float]:
        lines: list[str] = []
        for _ in range(MAX_REPLY_LINES):
            received = self._channel.receive(start + allowance)
            if received is None or received[1] - start > allowance:
                raise PeerError(f"gave no 'ok' within {allowance:g} s of {cause}")
            line = received[0].strip()
            if line == "ok":
                return lines, received[1] - start
            if line:
                lines.append(line)
                self.overhear(line)
        raise PeerError(f"wrote {MAX_REPLY_LINES} lines with no 'ok' after {cause}")
