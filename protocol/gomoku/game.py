"""The game as the protocol tells it: stones that are mine, theirs or dead."""

from collections.abc import Iterable

from entrant.base.errors import InputError
from entrant.engines.gomoku.board import DEAD_STONE, Board
from entrant.engines.gomoku.notation import Point, mirrored, parse_point, spell, symmetries

MINE, THEIRS, DEAD = 1, 2, 3


class Game:
    """Holds the stones. The rule may change at any time, so each question gets a new Board."""

    def __init__(self, size: Point, stones: Iterable[tuple[Point, int]] = ()) -> None:
        """Start a game with the engine to move. The stones are in the order of play, if known."""
        stones = list(stones)
        Board(size=size).set_up([(point, 0) for point, _ in stones], 0)  # for its checks
        self.size = size
        self.stones = dict(stones)
        owners = list(self.stones.values())
        lead = owners.count(THEIRS) - owners.count(MINE)
        if DEAD in owners or lead in (0, 1):
            self._black = THEIRS if len(owners) % 2 else MINE
        else:
            self._black = owners[0]

    @classmethod
    def alternating(cls, size: Point, points: list[Point]) -> "Game":
        """Make a game from alternating moves, of which the opponent played the last."""
        owners = (MINE, THEIRS)
        return cls(size, [(point, owners[(len(points) - i) % 2]) for i, point in enumerate(points)])

    def board(self, rule: str, mover: int = MINE) -> Board:
        black = self._black if self.stones else mover
        board = Board(size=self.size, rule=rule)
        stones = [
            (point, DEAD_STONE if owner == DEAD else int(owner != black))
            for point, owner in self.stones.items()
        ]
        board.set_up(stones, int(mover != black))
        return board

    def add(self, move: str, owner: int, rule: str, *, continuous: bool) -> None:
        """Add a stone on any empty point, since the manager is the judge of what is legal.

        In a continuous game, the stones of a five become dead.
        """
        run = self.board(rule, owner).winning_run(move)
        if not self.stones:
            self._black = owner
        self.stones[parse_point(move)] = owner
        if continuous:
            self.stones.update(dict.fromkeys(run, DEAD))

    def take_back(self, move: str) -> None:
        point = parse_point(move)
        if self.stones.pop(point, None) is None:
            raise InputError(f"there is no stone on {spell(point)}")

    def copy(self) -> "Game":
        twin = Game(self.size)
        twin.stones, twin._black = dict(self.stones), self._black
        return twin

    def swapped(self) -> "Game":
        """Return the same game from the other side."""
        other = {MINE: THEIRS, THEIRS: MINE, DEAD: DEAD}
        twin = Game(self.size, [(point, other[owner]) for point, owner in self.stones.items()])
        twin._black = other[self._black]
        return twin

    def mirror_images(self) -> set[Point]:
        """Return all but one of each set of points that the position's symmetry makes equal."""
        kept = [
            symmetry
            for symmetry in symmetries(self.size)
            if self.stones == {mirrored(p, self.size, symmetry): o for p, o in self.stones.items()}
        ]
        points = [(x, y) for x in range(self.size[0]) for y in range(self.size[1])]
        return {p for p in points if any(mirrored(p, self.size, each) < p for each in kept)}
