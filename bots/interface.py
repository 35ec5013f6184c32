"""What a bot is, for built-in bots and users' bots alike."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from entrant.engines.core.clock import Deadline, now

State = TypeVar("State")
State_contra = TypeVar("State_contra", contravariant=True)
Action_co = TypeVar("Action_co", covariant=True)


class Progress(NamedTuple):
    """Reports one line of a search: the best move found so far, and the play expected after it.

    ``line`` has those moves, and ``score`` is for the side to move, in the bot's own units.
    ``depth`` is in plies, and ``nodes`` counts the positions searched. ``rank`` is 0 for the best
    line, 1 for the second, and so on. ``win_rate`` is the mover's expected result from 0 to 1, if
    the bot knows it. ``win_in`` is the plies to a proven end: positive if the mover wins, negative
    if it loses, and otherwise 0.
    """

    depth: int
    score: int
    line: list[str]
    nodes: int
    rank: int = 0
    win_rate: float | None = None
    win_in: int = 0


def ignore(progress: Progress) -> None:
    """Take a report and do nothing with it."""


class Turn:
    """Tells a bot the limits on one move. A ``depth`` or ``nodes`` of 0 is no limit.

    ``aim`` is the fair share, in seconds, of a whole-game clock: going past it is safe, but costs
    later moves. ``lines`` is how many of the best moves an analyst wants reported. ``seconds`` sets
    the deadline that far from now, as in ``bot.choose(board, Turn(seconds=0.5))``. ``warn`` tells
    the user something, in the engine's log.

    The built-in searches also heed ``moves``, the only moves to search (any, if it is empty), and
    call ``watch(move, stage)`` as they begin a move (``"searching"``), finish it (``"searched"``)
    or prove that it loses (``"lost"``).
    """

    def __init__(
        self,
        deadline: Deadline | None = None,
        *,
        depth: int = 0,
        nodes: int = 0,
        aim: float = math.inf,
        lines: int = 1,
        report: Callable[[Progress], None] = ignore,
        seconds: float | None = None,
        warn: Callable[[str], None] = warnings.warn,
        moves: Sequence[str] = (),
        watch: Callable[[str, str], None] | None = None,
    ) -> None:
        self.deadline = deadline or Deadline()
        if seconds is not None:
            self.deadline.cut(now() + seconds)
        self.depth = depth
        self.nodes = nodes
        self.aim = aim
        self.lines = lines
        self.report = report
        self.warn = warn
        self.moves = moves
        self.watch = watch

    @property
    def seconds_left(self) -> float:
        """The time until the deadline, in seconds.

        It is infinite without a clock, and falls to zero early when the user cancels.
        """
        return max(self.deadline.seconds_left, 0.0)


class GameResult(NamedTuple, Generic[State]):
    """Tells a bot's method ``game_over`` how its game ended.

    ``seat`` counts from 0. ``outcome`` is "win" for the first place, "draw" if that is shared, and
    otherwise "loss". ``points`` is the share of its rivals that the bot beat, with a tie as a half.
    ``reason`` is for people to read, and ``state`` is the last position.
    """

    seat: int
    outcome: str
    points: float
    reason: str
    state: State


def result_for(seat: int, points: Sequence[float], reason: str, state: State) -> GameResult[State]:
    """Make one seat's result from the points of all."""
    own = points[seat]
    outcome = "loss" if own < max(points) else "win" if points.count(own) == 1 else "draw"
    return GameResult(seat, outcome, own, reason, state)


def points_for(winner: int | None, seats: int = 2) -> list[float]:
    """Give each seat's points in a game that has only a winner, or none."""
    return [0.5 if winner is None else float(seat == winner) for seat in range(seats)]


class Bot(Protocol[State_contra, Action_co]):
    """Chooses moves. Any object with a method ``choose`` is a bot, and needs no base class.

    A bot may also define ``new_game()``, which is called before each game, and
    ``game_over(result)``, which is called after it with a ``GameResult``.
    """

    def choose(self, state: State_contra, turn: Turn, /) -> Action_co:
        """Return an action, written as in the game's protocol. The bot may change ``state``."""


class BotConfig(NamedTuple):
    """Everything that selects and sets up a bot."""

    bot: str = "default"
    model: str | None = None
    model_options: Mapping[str, str] = {}  # not a read-only one, which cannot be pickled
    seed: int = 0
    threads: int = 1
    hash_mb: int = 32
    level: str = "Max"
    for_client: bool = False  # on a socket, and so not to be given any file that it names
    source: object = None  # a user's class or bot that this process holds; ``bot`` then names it
    strength: int | None = None  # from 0 to 100; None leaves it to ``level``
    varies: bool = False  # whether a weakened bot leaves its mistakes to chance, not to ``seed``


def start_game(bot: object) -> None:
    """Tell a bot that a new game begins, if it cares."""
    hook = getattr(bot, "new_game", None)
    if hook is not None:
        hook()
