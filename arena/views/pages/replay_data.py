"""What a replay page shows of one game. Each game makes its own, and has a board to draw it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from entrant.base.errors import InputError

FORFEIT, DIFFERENCE, DOUBT = "forfeit", "difference", "doubt"

Value = float | str | None  # text is a proven result such as +M7, and None is unknown


class Side(NamedTuple):
    name: str
    role: str  # such as "White" or "Player 0"
    won: bool = False


class Chart(NamedTuple):
    title: str
    series: Sequence[Sequence[Value]]  # by side, then by frame
    unit: str = ""  # "s" for seconds, and "%" for the two sides' win rates
    card: str = ""  # its label in each side's card, if it is shown there too
    signed: bool = False  # whether 0 is level, and belongs in the middle


class Notice(NamedTuple):
    kind: str
    text: str  # names its place, as in "turn 7"


class Event(NamedTuple):
    """A moment that the reader can jump to."""

    kind: str  # such as "collision" or "blunder"
    frame: int
    text: str
    point: tuple[int, int] | None = None  # its column and row
    pieces: Sequence[str] = ()  # the ids of those that took part


class Analyst(NamedTuple):
    """What a turn-based game needs to have its positions scored by our own bot."""

    boards: Callable[[], Iterable[Any]]  # one for each frame
    spell_score: Callable[[int], str]
    steps_of: Callable[[Any, Sequence[str]], list[dict[str, Any]]] | None = None  # of a line
    quick: bool = True  # whether its search is fast enough to give every page a review


@dataclass
class ReplayData:
    """Holds what the page shows of one game. A frame is a position, and the first is the start."""

    game: str
    unit: str  # what the game counts: move, turn, step or tick
    numbers: Sequence[int]  # that count, at each frame
    sides: list[Side]
    result: str
    scene: dict[str, Any]  # for the game's own script in assets/boards/
    charts: list[Chart]
    notices: list[Notice] = field(default_factory=list)
    moves: list[str] = field(default_factory=list)  # of a turn-based game
    remarks: dict[int, str] = field(default_factory=dict)  # by frame
    logs: dict[int, Path] = field(default_factory=dict)  # by seat: where another referee puts them
    analyst: Analyst | None = None
    opening: int = 0  # moves that were set for the players
    events: list[Event] = field(default_factory=list)
    places: Sequence[int | None] = ()  # by seat, from 1
    explanation: str = ""  # of the result
    statistics: dict[str, list[str]] = field(default_factory=dict)  # by name, then by seat
    review: list[dict[str, Any]] = field(default_factory=list)  # of each move
    accuracy: list[dict[str, Any]] = field(default_factory=list)  # by seat

    def frame_of(self, notice: Notice) -> int:
        """Find the first frame at or after the place that a notice names, or else the last."""
        found = re.search(rf"^the start|\b{self.unit} ([0-9]{{1,9}})\b", notice.text)
        later = (at for at, n in enumerate(self.numbers) if found and n >= int(found[1] or 0))
        return next(later, len(self.numbers) - 1)


def called(sides: Sequence[Side], seat: int) -> str:
    """Return a side's name, with its role too if another side has the same name."""
    name, role, _ = sides[seat]
    return f"{name} ({role})" if [side.name for side in sides].count(name) > 1 else name


def verdict(sides: Sequence[Side], otherwise: str, ending: str | None = None) -> str:
    winners = [called(sides, seat) for seat, side in enumerate(sides) if side.won]
    result = f"{winners[0]} wins" if len(winners) == 1 else otherwise
    return f"{result}: {ending}" if ending else result


def score_chart(title: str, rows: Iterable[Sequence[Value]], card: str = "") -> Chart:
    """Make a chart from ``rows``, which has a row for each frame and a value for each side."""
    return Chart(title, list(zip(*rows, strict=True)), card=card)


def clock_charts(
    seconds: Sequence[Sequence[float | None]],
    unit: str,
    left: Sequence[Sequence[float | None]] = (),
) -> list[Chart]:
    """Make the charts of the players' time.

    ``seconds`` is the time that led to each frame, and ``left`` what then remained on the clock.
    Both are indexed by side, and then by frame.
    """
    charts = []
    if any(each is not None for side in left for each in side):
        charts.append(Chart("Clock: time left", left, "s", "time left"))
    if any(each is not None for side in seconds for each in side):
        used = [
            [round(total, 4) for total in accumulate(each or 0.0 for each in side)]
            if any(each is not None for each in side)
            else side
            for side in seconds
        ]
        charts += [] if charts else [Chart("Clock: time used", used, "s", "time used")]
        charts.append(Chart(f"Time per {unit}", seconds, "s"))
    return charts


def seconds_by_frame(
    seconds: Sequence[Sequence[float]], seats: int, frames: int
) -> list[list[float | None]]:
    """Align the seats' times with the frames, in a game where all seats answer every turn."""
    known = [*seconds, *[[]] * seats][:seats]
    return [[None, *side, *[None] * frames][:frames] for side in known]


@contextmanager
def as_far_as_readable(notices: list[Notice]) -> Iterator[None]:
    """End the page with a notice, if a record that has broken the rules becomes unreadable."""
    try:
        yield
    except InputError as error:
        notices.append(Notice(DIFFERENCE, f"{error}; the rest is not shown"))
