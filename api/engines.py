"""Drives anyone's engine of a turn-based game."""

import logging
import math
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

from entrant.arena.clock import Clock, SeatClock
from entrant.arena.fallbacks import account_of
from entrant.arena.launch import start_process
from entrant.arena.player_files import command_files
from entrant.arena.player_options import equip
from entrant.arena.players import Player, parse_spec, placed
from entrant.arena.process import PlayerProcess
from entrant.base.errors import (
    EngineError,
    EngineTerminatedError,
    IllegalMoveError,
    InputError,
    printable,
    quote,
)
from entrant.base.options import checked_value, seconds, text_of, whole_number
from entrant.protocol.channel import PeerError, RefusedError
from entrant.protocol.games import DRIVER
from entrant.protocol.limits import Limits

_EXIT_SECONDS = 0.2  # for an engine that has closed its output to be seen as ended


class Limit(NamedTuple):
    """Limits one search, by ``time`` in seconds, ``depth`` in plies or ``nodes``.

    At least one must be given, and the search ends at the first that it reaches.
    """

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None


class PlayResult(NamedTuple):
    """Holds an engine's answer: a legal ``move`` in proper form, and the ``seconds`` it took.

    ``score`` is for the side that moves, in the engine's own units and as it wrote it, such as
    ``"-35"``, or ``"+M7"`` for a win within seven plies. It is None if the engine gave none.
    """

    move: str
    score: str | None
    seconds: float


class Engine:
    """Drives one running engine. ``open_engine`` makes it, and a ``with`` block closes it.

    If the engine refuses a command, EngineError is raised and it can still be used. One that is
    late or breaks its protocol is closed, since its next answer could not be trusted.
    """

    def __init__(
        self,
        game: str,
        command: Sequence[str] | Player,
        cwd: str | None,
        timeout: float,
        margin: float,
    ) -> None:
        player = command if isinstance(command, Player) else _program(command, cwd)
        self._game, self._end = game, DRIVER.of(game)
        self._margin = margin
        program = player.command[0]
        self._label = os.path.basename(program) if program != sys.executable else "the engine"
        self._process: PlayerProcess | None = start_process(player)
        try:
            with self._talking() as process:
                self._driver = self._end.connect(process, timeout)
        except BaseException:
            self.close()
            raise
        self._label = self._driver.name
        self._process.ours = self._label.startswith("entrant ")

    @property
    def name(self) -> str:
        """The name and version that the engine gives for itself."""
        return self._driver.name

    def configure(self, options: Mapping[str, object]) -> None:
        """Set options, by the names that the engine's protocol has for them."""
        texts = _texts(options)
        with self._talking():
            self._driver.configure(texts)

    def play(self, board: Any, limit: Limit) -> PlayResult:
        """Ask for the engine's move in a position. The board is left as it is.

        Raises EngineError if the move is illegal, or later than the limit's time and the margin.
        A fallback that stood in for the engine's bot is a warning on the logger ``entrant``.
        """
        require_board(self._game, self._end.board, board)
        if board.over:
            raise InputError("the game is over in that position")
        limits = checked_limits(limit)
        allowance = SeatClock(Clock(limits, self._margin, 0)).allowance
        with self._talking() as process:
            named, spent = self._driver.best_move(board, limits, allowance)
            for failure in process.take_fallbacks():
                text = f"the bot of {self._label} {account_of(failure)}\n{failure.traceback}"
                logging.getLogger("entrant").warning(text.rstrip())
            try:
                move = board.canonical(named)
            except IllegalMoveError as error:
                raise RefusedError(f"moved illegally: {error}") from None
            return PlayResult(move, self._driver.last_score(), spent)

    def close(self) -> None:
        """End the engine and any process that it started. Closing twice does no harm."""
        process, self._process = self._process, None
        if process:
            process.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @contextmanager
    def _talking(self) -> Iterator[PlayerProcess]:
        if (process := self._process) is None:
            raise EngineTerminatedError(f"{self._label} is closed")
        try:
            yield process
        except (RefusedError, InputError) as error:
            raise EngineError(printable(f"{self._label} {error}")) from None
        except PeerError as error:
            ended = process.exits_within(_EXIT_SECONDS)
            self.close()
            last = process.take_stderr().strip().rpartition("\n")[2][:300]
            text = printable(f"{self._label} {error}" + f"; stderr ends: {last}" * bool(last))
            raise (EngineTerminatedError if ended else EngineError)(text) from None
        except BaseException:  # such as Ctrl+C, which leaves an answer on its way
            self.close()
            raise


def open_engine(
    game: str,
    command: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    *,
    options: Mapping[str, object] | None = None,
    cwd: str | os.PathLike[str] | None = None,
    timeout: float = 30.0,
    margin: float = 1.0,
    env: Mapping[str, object] | None = None,
    sandbox: bool = False,
) -> Engine:
    """Start an engine that speaks the game's protocol, and wait for it to be ready.

    ``command`` is a list of words, or anything that ``entrant match`` takes as a player.
    ``options``, ``cwd``, ``env`` and ``sandbox`` do what a match's ``--option``, ``--folder``,
    ``--env`` and ``--sandbox`` do. ``timeout`` is the seconds allowed for starting and for each
    command but a search, which may run ``margin`` seconds over its time.

    >>> from entrant.api import new_game
    >>> board = new_game("hive")
    >>> with open_engine("hive", "default") as engine:
    ...     board.play(engine.play(board, Limit(depth=2)).move)
    >>> board.ply
    1
    """
    DRIVER.of(game)
    folder = None if cwd is None else os.fspath(cwd)
    if folder is not None and not os.path.isdir(folder):
        raise InputError(f"{cwd}: no such folder")
    if isinstance(command, str | os.PathLike):
        spec = command if isinstance(command, str) else os.path.abspath(command)
        player = parse_spec(game, spec, folder=folder)
    else:
        player = _program([os.fspath(word) for word in command], folder)
    waits = checked_value("timeout", seconds, timeout), checked_value("margin", seconds, margin)
    player.options, player.variables = _texts(options or {}), _texts(env or {})
    equip(game, [player], logging.getLogger("entrant").warning, sandbox=sandbox)
    engine = Engine(game, player, folder, *waits)
    try:
        engine.configure(player.options)
    except BaseException:
        engine.close()
        raise
    return engine


def _program(words: Sequence[str], cwd: str | None) -> Player:
    if not words:
        raise InputError("the command is empty")
    folder = os.path.abspath(cwd or os.curdir)
    files = command_files(words, folder)
    return placed(Player(os.path.basename(words[0]), list(words), False, files=files), cwd)


def _texts(values: Mapping[str, object]) -> dict[str, str]:
    texts = {str(name): text_of(value) for name, value in values.items()}
    for text in *texts, *texts.values():
        if not text.isprintable():
            raise InputError(f"the option {quote(text)} holds a control character")
    return texts


def require_board(game: str, kind: type[Any], board: object) -> None:
    """Raise InputError unless this is one of the game's boards."""
    if not isinstance(board, kind):
        raise InputError(f"expected a board of {game}; new_game makes one")


def checked_limits(limit: Limit) -> Limits:
    """Raise InputError unless a user's limit would end a search, and return its inner form."""
    if not isinstance(limit, Limit) or limit == Limit():
        raise InputError("a search needs a time, a depth or a number of nodes, in a Limit")
    count = whole_number(1, 10**15)
    return Limits(
        math.inf if limit.time is None else checked_value("time", seconds, limit.time),
        0 if limit.depth is None else checked_value("depth", count, limit.depth),
        0 if limit.nodes is None else checked_value("nodes", count, limit.nodes),
    )
