"""The engines that a page may name, and their searches: in a thread, or in a program."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

from entrant.arena.fallbacks import account_of
from entrant.arena.launch import start_process
from entrant.arena.players import Player
from entrant.arena.process import PlayerProcess
from entrant.base.errors import EngineError, IllegalMoveError, InputError, printable, quote
from entrant.base.rules import TurnBoard
from entrant.bots.games import catalogue, make_bot
from entrant.bots.interface import BotConfig, Progress, Turn
from entrant.engines.core.clock import Deadline, now
from entrant.protocol.channel import PeerError
from entrant.protocol.games import DRIVER, Driver, Thought
from entrant.protocol.limits import Limits
from entrant.protocol.moves import checked_move, legal_part

OWN_NAME = "entrant"
START_SECONDS = 30.0  # for a program to start, and to answer all but a search
LATE_SECONDS = 10.0  # past its time, after which a program counts as hung
GRACE_SECONDS = 0.3  # for a program whose search is no longer wanted; then it is ended
# Not every program can be told to stop, so an analysis is a series of ever longer searches.
FIRST_SLICE_SECONDS, SLICE_GROWTH, LONGEST_SLICE_SECONDS = 0.2, 4, 60.0
_POLL_SECONDS = 0.05

_openings = itertools.count()


class Line(NamedTuple):
    """A line of legal moves. Its numbers are for the side to move."""

    moves: list[str]
    depth: int = 0
    nodes: int = 0
    win_rate: float | None = None
    win_in: int = 0
    score: str | None = None  # of an engine that may give no win rate, in its own units


Report = Callable[[int, Line], None]  # takes the line's rank, from 0


class Offer(NamedTuple):
    """An engine that was given at start-up: a built-in bot's ``config``, or else a ``player``."""

    name: str
    config: BotConfig | None = None
    player: Player | None = None
    levels: Sequence[str] = ()
    reviews: bool = False

    def describe(self) -> dict[str, object]:
        return {"name": self.name, "levels": list(self.levels), "reviews": self.reviews}


class Engagement(NamedTuple):
    """An engine as a page asks for it. It starts anew for each game, which ``key`` names."""

    game: str
    offer: Offer
    level: str | None = None
    key: str | None = None


def own_offer(game: str, config: BotConfig) -> Offer:
    return Offer(OWN_NAME, config, levels=list(catalogue(game).levels), reviews=True)


def offer_of(game: str, player: Player, seed: int, *, varies: bool = False) -> Offer:
    """Offer a player. A built-in bot is loaded once now, so that a bad model is refused at once."""
    if not (player.bot and player.bot.bot in catalogue(game).bots) or player.options:
        return Offer(player.name, player=player)
    bot = make_bot(game, player.bot._replace(hash_mb=1))
    unset = (player.bot.level, player.bot.strength) == (BotConfig().level, None)
    graded = unset and "level" in getattr(bot, "controls", ())
    levels = list(catalogue(game).levels) * graded
    config = player.bot._replace(seed=seed, varies=varies)
    return Offer(player.name, config, levels=levels, reviews=hasattr(bot, "best_lines"))


class Thinker(Protocol):
    """Searches for one page, one position at a time, until the time is up or ``stop`` passes."""

    def move(self, board: TurnBoard, seconds: float, stop: Deadline) -> str: ...

    def analyse(
        self, board: TurnBoard, count: int, seconds: float, stop: Deadline, report: Report
    ) -> None: ...

    def close(self) -> None: ...


class BuiltIn:
    """Runs a built-in bot in the caller's thread. Its search holds no lock of Python's."""

    def __init__(self, game: str, config: BotConfig) -> None:
        self._bot: Any = make_bot(game, config)

    def move(self, board: TurnBoard, seconds: float, stop: Deadline) -> str:
        return checked_move(board, self._bot.choose(board.copy(), Turn(stop, seconds=seconds)))

    def analyse(
        self, board: TurnBoard, count: int, seconds: float, stop: Deadline, report: Report
    ) -> None:
        def tell(found: Progress) -> None:
            if moves := legal_part(board, found.line):
                line = Line(moves, found.depth, found.nodes, found.win_rate, found.win_in)
                report(found.rank, line)

        turn = Turn(stop, seconds=seconds, lines=count, report=tell)
        if hasattr(self._bot, "best_lines"):
            for found in self._bot.best_lines(board.copy(), turn):
                tell(found)
        else:
            report(0, Line([checked_move(board, self._bot.choose(board.copy(), turn))]))

    def close(self) -> None:
        pass


class CancelledError(Exception):
    """A program's search is no longer wanted."""


class _Interruptible:
    """A Channel whose waits end soon after ``stop``."""

    def __init__(self, process: PlayerProcess, stop: Deadline) -> None:
        self.process, self.stop = process, stop

    def send(self, line: str) -> float:
        return self.process.send(line)

    def receive(self, until: float) -> tuple[str, float] | None:
        while self.stop.seconds_left > -GRACE_SECONDS:
            received = self.process.receive(min(until, now() + _POLL_SECONDS))
            if received or now() >= until:
                return received
        raise CancelledError


class Program:
    """Drives a user's class or another program in a process of its own, started when needed."""

    def __init__(self, game: str, player: Player) -> None:
        self._game, self._player = game, player
        self._running: tuple[_Interruptible, Driver] | None = None

    def move(self, board: TurnBoard, seconds: float, stop: Deadline) -> str:
        with self._talking(stop) as driver:
            named, _ = driver.best_move(board, Limits(seconds), seconds + LATE_SECONDS)
            return board.canonical(named)

    def analyse(
        self, board: TurnBoard, count: int, seconds: float, stop: Deadline, report: Report
    ) -> None:
        deepest = 0

        def tell(thought: Thought) -> None:
            nonlocal deepest
            if thought.depth >= deepest and (moves := legal_part(board, thought.line)):
                deepest = thought.depth
                report(0, _line_of(thought._replace(line=moves)))

        share = FIRST_SLICE_SECONDS
        while seconds >= FIRST_SLICE_SECONDS and stop.seconds_left > 0:
            share = min(share, seconds)
            with self._talking(stop) as driver:
                last = driver.analyse(board, Limits(share), share + LATE_SECONDS, tell)
                board.canonical(last.line[0])
            tell(last)
            seconds, share = seconds - share, min(share * SLICE_GROWTH, LONGEST_SLICE_SECONDS)
            share = round(share) if share > 0.5 else share  # some programs count whole seconds

    def close(self) -> None:
        running, self._running = self._running, None
        if running:
            running[0].process.close()

    @contextmanager
    def _talking(self, stop: Deadline) -> Iterator[Driver]:
        """Lend the running engine, or start one. Any fault ends its process."""
        running, self._running = self._running, None
        channel = running[0] if running else _Interruptible(start_process(self._player), stop)
        channel.stop, process = stop, channel.process
        try:
            driver = running[1] if running else self._greet(channel, self._player.options)
            yield driver
            if failures := process.take_fallbacks():
                raise PeerError(account_of(failures[0]))
            self._running = channel, driver
        except (PeerError, ValueError) as error:
            process.close(at_once=True)
            fault = f"moved illegally: {error}" if isinstance(error, IllegalMoveError) else error
            last = process.take_stderr().strip().rpartition("\n")[2][:300]
            text = f"{self._player.name} {fault}" + f"; stderr ends: {last}" * bool(last)
            raise EngineError(printable(text)) from None
        finally:
            if not self._running:
                process.close(at_once=True)

    def _greet(self, channel: _Interruptible, options: Mapping[str, str]) -> Driver:
        driver = DRIVER.of(self._game).connect(channel, START_SECONDS)
        driver.configure(options)
        return driver


def _line_of(thought: Thought) -> Line:
    """Convert an engine's report. Its score gives a win rate only if it is a proof, as ``+M7``."""
    if proven := re.fullmatch(r"([-+]?)M([0-9]{1,4})", thought.score or ""):
        plies = int(proven[1] + proven[2])
        return Line(thought.line, thought.depth, win_rate=float(proven[1] != "-"), win_in=plies)
    return Line(thought.line, thought.depth, win_rate=thought.win_rate, score=thought.score)


def open_thinker(wanted: Engagement) -> Thinker:
    """Start an engine. A built-in bot gets the next seed, so that no two games are alike."""
    game, offer, level, _ = wanted
    if level is not None and level not in offer.levels:
        raise InputError(f"{offer.name} has no level {quote(level)}")
    if config := offer.config:
        seed = config.seed + next(_openings)
        return BuiltIn(game, config._replace(level=level or config.level, seed=seed))
    assert offer.player
    return Program(game, offer.player)
