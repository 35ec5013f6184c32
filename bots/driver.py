"""The driver of the alpha-beta bots: threads, limits, the best lines, and what is reported."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import inf
from typing import Generic, TypeVar

from entrant.bots.deepening import (
    WIN_SCORE,
    Line,
    Root,
    Searcher,
    deepen,
    deepen_several,
    glance,
)
from entrant.bots.fallible import Fallible
from entrant.bots.interface import Progress, Turn, ignore
from entrant.bots.lazy_smp import helped_by
from entrant.bots.strength import FULL_STRENGTH
from entrant.bots.whole_lines import UNANNOUNCED_SCORE, Board, Endings, whole_line
from entrant.engines.core.clock import Deadline, now
from entrant.engines.core.transposition import TranspositionTable

GameSearcher = TypeVar("GameSearcher", bound=Searcher)

GRACE_SECONDS = 0.002  # past the deadline, in which to play out a proof that came at the very end


class SearchDriver(Endings[Board], Generic[Board, GameSearcher]):
    """Drives a game's compiled search. Extra threads search the same position and share the TT."""

    controls = ("level", "strength", "threads", "hash")  # the flags of an engine that it heeds

    plays_out = True  # whether a proven line is extended to the end of the game, which takes time
    strength: int  # which may be changed between moves
    _fallible: Fallible[Board]
    _hashes: TranspositionTable
    _searchers: list[GameSearcher]
    _threads: int  # that were asked for
    _max_depth: int
    _exhaustive_plies = 0  # within which its prover finds every win, if it has such a one
    _staggered: bool  # whether every other thread skips the first depth, so as not to walk in step

    @property
    def weakened(self) -> bool:
        return self.strength < FULL_STRENGTH

    @property
    def _team(self) -> list[GameSearcher]:
        """The searchers in use. A weak level has only one, since more would strengthen it."""
        return self._searchers[:1] if self.weakened else self._searchers

    def choose(self, board: Board, turn: Turn, /) -> str:
        return self.analyse(board, turn).line[0]

    def analyse(self, board: Board, turn: Turn) -> Progress:
        """Search for the move to play, and return its line.

        A forced move takes little time, unless an analyst has asked for several lines.
        """
        if self.weakened:
            return self._fallible.decide(board, turn, self.strength)
        return self._search(board, turn, hurry=turn.lines <= 1)[0]

    def best_lines(self, board: Board, turn: Turn) -> list[Progress]:
        """Search to the turn's limits, and return its ``lines`` best moves, the best first.

        Even a forced move is searched for its score. With ``moves`` or several lines, every move
        gets a search of one ply, whatever the limit on nodes.
        """
        return self._search(board, turn, hurry=False)

    def short_win(self, board: Board, turn: Turn) -> Progress | None:
        """Run only the game's exhaustive prover, which a short search may not have come to."""
        if not (plies := self._exhaustive_plies):
            return None
        root = self._start(self._searchers[0], board, Turn(turn.deadline, depth=plies), 0)
        root.searcher.limit(turn.nodes)
        if not (win := root.prove(plies, root.first)):
            return None
        reporter = _Reporter(self, board, turn, any_defence=True)
        reporter.report([win])
        return reporter.finish()[0]

    def prove_again(self, board: Board, deadline: Deadline, nodes: int) -> tuple[Line | None, int]:
        """Search beside the main search, for the mover's win. Return it and the nodes used."""
        limits = Turn(deadline, depth=self._max_depth, nodes=nodes)
        root = self._start(self._new_searcher(), board, limits, 0)
        root.searcher.limit(nodes)
        lines = deepen(root, root.first, range(1, self._max_depth + 1), inf)
        found = root.first if root.first.won else next((line for line in lines if line.won), None)
        return found, root.searcher.nodes

    @abstractmethod
    def new_game(self) -> None: ...

    @abstractmethod
    def _start(self, searcher: GameSearcher, board: Board, limits: Turn, helper: int) -> Root:
        """Start on a position. The driver keeps the limits. The main thread is helper 0."""

    @abstractmethod
    def _new_searcher(self) -> GameSearcher: ...

    @abstractmethod
    def win_rate(self, board: Board, score: int) -> float | None:
        """Give the mover's expected result for an unproven score, if the model's scale is known."""

    def _candidates(self, board: Board, root: Root) -> list[str]:
        """List the moves among which several lines are sought."""
        return root.searcher.moves()

    def _search(self, board: Board, turn: Turn, hurry: bool) -> list[Progress]:
        most = self._fallible.max_depth(self.strength) if self.weakened else self._max_depth
        last = min(turn.depth or most, most)
        only = list(dict.fromkeys(map(board.canonical, turn.moves)))

        def assist(searcher: GameSearcher, number: int, deadline: Deadline) -> None:
            root = self._start(searcher, board, Turn(deadline, depth=last), number)
            if only:
                searcher.restrict(only)
            score = root.first.score
            for depth in range(1 + number % 2 * self._staggered, last + 1):
                if not (found := root.deepen(depth, score)) or searcher.spent:
                    return
                score = found.score

        self._hashes.start_search()
        with helped_by(self._team[1:], assist, turn, 1 if self.weakened else self._threads):
            limits = Turn(turn.deadline, depth=last, nodes=turn.nodes, aim=turn.aim)
            root = self._start(self._searchers[0], board, limits, 0)
            root.searcher.tell(turn.watch)
            moves = only or (self._candidates(board, root) if turn.lines > 1 else [])
            if not only and len(moves) == 1:
                moves = []
            forced = hurry and not moves and root.choices == 1
            reporter = _Reporter(self, board, turn, any_defence=not moves)
            for lines in _deepening(root, moves, turn, last):
                reporter.report(lines)
                if forced and lines[0].depth:
                    if lines[0].score <= 0 or not root.forced_nodes:
                        break
                    root.searcher.limit(root.forced_nodes)
            return reporter.finish()


def _deepening(root: Root, moves: Sequence[str], turn: Turn, last: int) -> Iterator[list[Line]]:
    """Yield the best lines as they change. Without ``moves``, the game's root chooses its own."""
    lines = glance(root, moves) if moves else [root.first]
    lines = lines or [Line(0, 0, [moves[0]])]
    root.searcher.limit(turn.nodes)
    depths = range(2 if moves else 1, last + 1)
    if min(turn.lines, len(lines)) > 1:
        yield from deepen_several(root, lines, turn.lines, depths, turn.aim)
        return
    yield lines[:1]
    if moves:
        root.searcher.restrict([line.moves[0] for line in lines])
    if moves or not root.first.proven:
        yield from ([line] for line in deepen(root, lines[0], depths, turn.aim))


class _Reporter(Generic[Board, GameSearcher]):
    """Turns a search's lines into progress, with win rates and with every proof played out."""

    def __init__(
        self, bot: SearchDriver[Board, GameSearcher], board: Board, turn: Turn, any_defence: bool
    ) -> None:
        self._bot, self._board, self._turn, self._any_defence = bot, board, turn, any_defence
        self._whole: dict[tuple[str, int], Line | None] = {}  # by first move and score
        self._lines: list[Line] = []
        self._reported: list[Progress] = []

    def report(self, lines: list[Line]) -> None:
        """Report the lines if they are news. One from no search at all can wait for the end."""
        if lines != self._lines:
            self._lines = lines
            # A proof is played out at once, before the search overwrites it in the TT.
            wanted = self._turn.report is not ignore or lines[0].proven or lines[-1].proven
            if lines[0].depth and wanted:
                self._send(self._progress())

    def finish(self) -> list[Progress]:
        """Return the result. Several lines are not reported again only for their nodes."""
        result = self._progress()
        before = self._reported
        if len(result) > 1:
            before = [progress._replace(nodes=result[0].nodes) for progress in before]
        if result != before:
            self._send(result)
        return result

    def _send(self, result: list[Progress]) -> None:
        self._reported = result
        for progress in result:
            self._turn.report(progress)

    def _progress(self) -> list[Progress]:
        nodes = sum(searcher.nodes for searcher in self._bot._team)
        lines = [self._played_out(line, nodes) if line.proven else line for line in self._lines]
        result = []
        for rank, line in enumerate(sorted(lines, key=lambda line: -line.score)):
            win_in = (WIN_SCORE - abs(line.score)) * (line.won - line.lost)
            if abs(line.score) >= UNANNOUNCED_SCORE:
                rate: float | None = float(line.score > 0)
            else:
                rate = self._bot.win_rate(self._board, line.score)
            result.append(Progress(line.depth, line.score, line.moves, nodes, rank, rate, win_in))
        return result

    def _played_out(self, line: Line, nodes: int) -> Line:
        """Extend a proven line to the end of the game.

        If that fails, no win or loss is announced, and the line gets the greatest score that is not
        a proof.
        """
        if not self._bot.plays_out:
            return line
        key = line.moves[0], line.score
        if key not in self._whole:
            deadline = self._turn.deadline if self._turn.seconds_left else self._grace
            whole = whole_line(
                self._bot, self._board, line, deadline, nodes, any_defence=self._any_defence
            )
            if whole or deadline.seconds_left > 0:
                self._whole[key] = whole
        earlier = (w for w in self._whole.values() if w and w.won and w.moves[0] == key[0])
        if whole := self._whole.get(key) or (next(earlier, None) if line.won else None):
            return whole._replace(depth=line.depth)
        return line._replace(score=UNANNOUNCED_SCORE * (line.won - line.lost))

    @cached_property
    def _grace(self) -> Deadline:
        return Deadline(now() + GRACE_SECONDS)
