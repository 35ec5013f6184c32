"""How long the next move may take."""

import math

from entrant.base.limits import MAX_SECONDS
from entrant.protocol.gomoku.settings import Settings
from entrant.protocol.limits import Limits

UNTOLD_TURN_SECONDS = 5.0
UNLIMITED_MS = 2**31 - 1
MOVES_AHEAD = 16  # a move aims for this part of the match's clock
MAX_AIMS = 3.5  # and may take this many times as long
LAST_RESERVE_SECONDS = 0.05
QUICK_MOVE_SECONDS = 0.003  # kept for each move that the board still has room for
# Gomocup's judge polls for replies, and so bills even an instant move some milliseconds. A long
# clock keeps more for each move: this share of it, up to so many seconds.
POLLING_SHARE, POLLING_SECONDS = 1 / 6000, 0.02
MAX_DEPTH_ASKED = 1000


def reserve_for(seconds: float) -> float:
    """Return how early to stop, since managers poll their clocks and wake an engine slowly."""
    return 0.01 + min(0.02 * seconds, 0.2)


class Budget:
    """Works out the time for each move.

    Keeps the match's clock too, for managers that do not send ``time_left`` for every move.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._spent = 0.0  # in this game
        self._told_left: float | None = None
        self._fresh = False  # whether no move was made since time_left
        self._launch = 0.0

    def charge_launch(self, seconds: float) -> None:
        """Take the start-up out of the first move's time.

        Some managers start the clock at launch.
        """
        self._launch = seconds

    def note_time_left(self) -> None:
        told = self._settings.told.get("time_left", UNLIMITED_MS)
        self._told_left = math.inf if told >= UNLIMITED_MS else told / 1000
        self._fresh = True

    def new_game(self) -> None:
        self._spent = 0.0
        if not self._fresh:  # Yixin-Board sends time_left before its start
            self._told_left = None

    def spend(self, seconds: float) -> None:
        seconds += self._launch
        self._spent += seconds
        if self._told_left is not None:
            self._told_left -= seconds
        self._fresh, self._launch = False, 0.0

    def limits(self, empty_points: int) -> Limits:
        count = self._settings.count
        depth, nodes = min(count("max_depth"), MAX_DEPTH_ASKED), self._settings.nodes
        left = self._match_left() - self._launch
        if "timeout_turn" in self._settings.told:
            turn = min(count("timeout_turn") / 1000, MAX_SECONDS)
            turn = max(turn - self._launch, 0.0)
        else:
            turn = math.inf if depth or nodes or left < math.inf else UNTOLD_TURN_SECONDS
        if left == math.inf:
            return Limits(turn, depth, nodes)
        polling = min(POLLING_SHARE * count("timeout_match") / 1000, POLLING_SECONDS)
        kept = LAST_RESERVE_SECONDS + max(QUICK_MOVE_SECONDS, polling) * empty_points / 2
        usable = max(left - kept, 0.0)
        aim = usable / min(MOVES_AHEAD, 1 + empty_points / 2) + count("time_increment") / 1000
        seconds = min(turn, MAX_AIMS * aim, usable / 2)
        return Limits(seconds, depth, nodes, aim if aim < turn else math.inf)

    def _match_left(self) -> float:
        match_ms = self._settings.told.get("timeout_match")
        if match_ms is not None and match_ms <= 0:
            return math.inf
        if self._told_left is not None:
            return self._told_left
        return math.inf if match_ms is None else match_ms / 1000 - self._spent
