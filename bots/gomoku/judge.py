"""Runs many short searches within one turn's limits, for balancing and for opening rules."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from entrant.bots.gomoku.search_bot import SearchBot
from entrant.bots.interface import Bot, Progress, Turn
from entrant.engines.core.clock import now
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.evaluator import WIN_SCORE

Candidate = TypeVar("Candidate")

LEAST_NODES = 20
MAX_NODES = 10**10
# Each round of ``narrow`` gives this many times the nodes to as many times fewer candidates.
NARROWING = 3
FINALISTS = 6


def after(board: Board, moves: Sequence[str]) -> Board:
    """Return a copy of the board with these moves played."""
    twin = board.copy()
    for move in moves:
        twin.play(move)
    return twin


def backed_up(moves: Sequence[str], found: Progress) -> Progress:
    """Turn a line that follows ``moves`` into one that begins with them, for their first mover."""
    for move in reversed(moves):
        further = (found.win_in > 0) - (found.win_in < 0)
        found = found._replace(
            score=further - found.score,
            line=[move, *found.line],
            win_rate=None if found.win_rate is None else 1 - found.win_rate,
            win_in=-further - found.win_in,
        )
    return found


class Judge:
    """Asks a bot about positions. A bot that reports no score finds everything level."""

    def __init__(self, bot: Bot[Board, str], turn: Turn) -> None:
        self.turn = turn
        self.nodes = 0  # searched so far
        self.has_scores = True  # until the bot answers without one
        self._bot = bot
        self._due = now() + turn.aim

    @property
    def stopped(self) -> bool:
        """Whether the last search may have been cut short, so that its score means little."""
        return self.turn.seconds_left == 0 or not self.has_scores

    @property
    def spent(self) -> bool:
        """Whether the turn has no room for another search."""
        return self.stopped or now() > self._due or 0 < self.turn.nodes <= self.nodes

    def lines(
        self, board: Board, count: int = 1, *, nodes: int = 0, depth: int = 0, share: float = 0.0
    ) -> list[Progress]:
        """Search for the best lines, best first. ``share`` bounds it to a part of the turn."""
        found: dict[int, Progress] = {}
        asked = Turn(
            self.turn.deadline,
            depth=depth or self.turn.depth,
            nodes=nodes,
            lines=count,
            report=lambda progress: found.update({progress.rank: progress}),
            warn=self.turn.warn,
        )
        if share:
            asked.aim = share * self.turn.aim
            asked.nodes = nodes or (self.turn.nodes and max(int(share * self.turn.nodes), 1))
        if 0 < share < 1:  # a search may overshoot its aim by one depth, so leave room for that
            asked.aim = min(asked.aim, share * self.turn.seconds_left / 2)
        if isinstance(self._bot, SearchBot):
            lines = self._bot.best_lines(board.copy(), asked)
        else:
            move = self._bot.choose(board.copy(), asked)
            self.has_scores = bool(found)
            best = found.get(0, Progress(0, 0, [], 0))
            found[0] = best if best.line[:1] == [move] else best._replace(line=[move])
            lines = [found[rank] for rank in sorted(found)]
        self.nodes += max(line.nodes for line in lines)
        return lines

    def line_after(
        self, board: Board, moves: Sequence[str], *, nodes: int = 0, depth: int = 0
    ) -> Progress:
        """Search the line that begins with ``moves``, and score it for the side to move now."""
        end = after(board, moves)
        if not end.over:
            return backed_up(moves, self.lines(end, nodes=nodes, depth=depth)[0])
        sign = 0 if end.winner is None else 1 if end.winner == board.to_move else -1
        score, rate = sign * (WIN_SCORE - len(moves)), (1 + sign) / 2
        return Progress(depth, score, list(moves), 0, win_rate=rate, win_in=sign * len(moves))

    def first_nodes(self, searches: int, usual: int) -> int:
        """Return the nodes for each of a first round's searches, leaving most for later rounds."""
        allowed = self.turn.nodes // (NARROWING * searches) if self.turn.nodes else usual
        return max(min(allowed, usual), LEAST_NODES)

    def narrow(
        self,
        field: Sequence[Candidate],
        measure: Callable[[Candidate, int], float],
        nodes: range,
        lead: Callable[[Candidate], None],
    ) -> Candidate:
        """Find the candidate with the least ``measure``, by ever longer searches of ever fewer.

        The rounds' nodes lie within ``nodes``. One that has dropped out returns if the finalists
        turn out worse than it looked. ``lead`` is told the best after each round.
        """
        faults = dict.fromkeys(field, 0.0)
        best, count, allowed = field[0], len(field), self.first_nodes(len(field), nodes.start)
        while allowed < nodes.stop:
            rivals = sorted((each for each in faults if each != best), key=faults.__getitem__)
            measured = {}
            for candidate in [best, *rivals][:count]:
                fault = measure(candidate, allowed)
                if self.stopped:
                    break
                measured[candidate] = fault
                if self.spent and count < len(field):
                    break
            faults |= measured
            if measured:  # the best is measured first, so even a part of a round counts
                lead(best := min(measured, key=measured.__getitem__))
            if self.spent or len(field) == 1:
                break
            count = max(count // NARROWING, min(FINALISTS, len(field)))
            allowed *= NARROWING
        return best
