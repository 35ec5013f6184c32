"""Monte Carlo tree search with UCT and random playouts, which also proves wins (MCTS-Solver)."""

from collections.abc import Sequence
from math import log, sqrt
from random import Random

from entrant.engines.core.clock import Deadline
from entrant.engines.plain.board import Board

WIN_SCORE = 1000  # only for a proven win; a draw is 0
_LOSS, _DRAW, _WIN = 0.0, 0.5, 1.0
_VALUES = {0: _WIN, 1: _LOSS, None: _DRAW}  # for the first player, by the winner


class Node:
    """A move in the tree. Its values are for ``side``, which makes it."""

    __slots__ = ("children", "move", "proven", "side", "total", "untried", "visits")

    def __init__(self, move: str, side: int) -> None:
        self.move, self.side = move, side
        self.visits, self.total = 0, 0.0
        self.proven: float | None = None  # its value under perfect play
        self.children: list[Node] = []
        self.untried: list[str] | None = None  # the replies with no node; None before any has one

    def rank(self) -> tuple[bool, bool, int, float]:
        """Order moves by any proof, and then by visits."""
        return self.proven == _WIN, self.proven != _LOSS, self.visits, self.total

    def score(self) -> int:
        if self.proven is not None:
            return round((2 * self.proven - 1) * WIN_SCORE)
        return round((2 * self.total / self.visits - 1) * (WIN_SCORE - 1)) if self.visits else 0

    def pv(self) -> list[str]:
        """List this move and the best ones below it: the principal variation."""
        if self.proven in (_WIN, _LOSS):
            return self._ending()
        line, node = [self.move], self
        while node.children:
            node = max(node.children, key=Node.rank)
            line.append(node.move)
        return line

    def win_rate(self) -> float:
        """Return the expected result. One more visit counts as a draw, so few claim little."""
        return (self.total + _DRAW) / (self.visits + 1) if self.proven is None else self.proven

    def win_in(self) -> int:
        """Count the plies of a proven win, or minus those of a proven loss; or else return 0."""
        sign = (self.proven == _WIN) - (self.proven == _LOSS)
        return sign and sign * len(self._ending())

    def _ending(self) -> list[str]:
        """Follow a proof to the end of the game: the fastest win against the longest defence."""
        wins = [child._ending() for child in self.children if child.proven == _WIN]
        if wins:
            return [self.move, *min(wins, key=len)]
        return [self.move, *max((child._ending() for child in self.children), key=len, default=[])]


class TreeSearch:
    """Searches one position. The tree grows to at most ``max_depth`` plies and ``max_nodes``."""

    def __init__(
        self,
        board: Board,
        deadline: Deadline,
        random: Random,
        *,
        exploration: float,
        playout_plies: int,
        max_depth: int,
        max_nodes: int,
        moves: Sequence[str] = (),
    ) -> None:
        """``moves`` are the only ones to search, if any are given."""
        self._board, self._deadline, self._random = board, deadline, random
        self._exploration, self._playout_plies = exploration, playout_plies
        self._max_depth, self._room = max_depth, max_nodes
        self._blunders: dict[str, bool] = {}  # by root move: whether it loses at once
        self._killer = ""  # the last reply that won
        self._root = root = Node("", 1 - board.to_move)
        moves = moves or board.legal_moves()
        root.untried = []
        root.children = [Node(move, board.to_move) for move in random.sample(moves, len(moves))]
        for child in root.children:  # so that a win in one is never missed
            if deadline.seconds_left > 0 and self._wins(board, child.move):
                child.proven, root.proven = _WIN, _LOSS
                break

    @property
    def proven(self) -> bool:
        """Whether the result under perfect play is known."""
        return self._root.proven is not None

    @property
    def settled(self) -> bool:
        """Whether more search cannot change the move, since all others are proven no better."""
        unrefuted = sum(child.proven != _LOSS for child in self._root.children)
        return self._root.proven is not None or unrefuted <= 1

    def simulate(self) -> None:
        """Run the four steps once: selection, expansion, playout and backpropagation."""
        board, node = self._board.copy(), self._root
        path = [node]
        while node.proven is None and len(path) <= self._max_depth:
            if node.visits and self._room > 0 and node.untried != []:
                node = self._expand(node, board)
            elif node.children:
                node = self._select(node)
            else:
                break
            path.append(node)
            board.push(node.move)
            if board.over:
                node.proven = _for(node.side, _VALUES[board.winner])
        value = self._playout(board) if node.proven is None else _for(node.side, node.proven)
        for node in reversed(path):
            node.visits += 1
            node.total += _for(node.side, value)
            if node.proven is None and path[-1].proven is not None:
                node.proven = _proof(node)

    def best(self) -> Node:
        """Return the best move that does not lose at once, so that no forced block is missed."""
        ranked = sorted(self._root.children, key=Node.rank, reverse=True)
        return next((child for child in ranked if self._is_safe(child)), ranked[0])

    def _expand(self, node: Node, board: Board) -> Node:
        if node.untried is None:
            node.untried = board.legal_moves()
            self._random.shuffle(node.untried)
        self._room -= 1
        node.children.append(Node(node.untried.pop(), board.to_move))
        return node.children[-1]

    def _select(self, node: Node) -> Node:
        """Pick the child with the highest upper confidence bound (UCB1)."""
        weight = self._exploration * sqrt(log(node.visits + 1))
        best, most = node.children[0], -1.0
        for child in node.children:
            if child.proven == _LOSS:
                continue
            if not child.visits:
                return child
            if (bound := child.total / child.visits + weight / sqrt(child.visits)) > most:
                best, most = child, bound
        return best

    def _playout(self, board: Board) -> float:
        """Play at random. A game that is cut short counts as a draw."""
        for _ in range(self._playout_plies):
            if board.over or self._deadline.seconds_left <= 0:
                break
            board.push(self._random.choice(board.legal_moves()))
        return _VALUES[board.winner]

    def _is_safe(self, child: Node) -> bool:
        """Look at every reply, once for each move. One that time runs out on is not safe."""
        if child.proven not in (None, _LOSS):
            return True
        if child.move not in self._blunders:
            after = self._board.copy()
            after.push(child.move)
            replies = after.legal_moves() if after.to_move != child.side else []
            blunder = after.winner == 1 - child.side
            for reply in sorted(replies, key=self._killer.__ne__):
                if self._deadline.seconds_left <= 0:
                    return False
                if blunder := self._wins(after, reply):
                    self._killer = reply
                    child.children = [Node(reply, after.to_move)]
                    child.children[0].proven = _WIN
                    break
            self._blunders[child.move] = blunder
            if blunder:
                child.proven = _LOSS
                self._root.proven = _proof(self._root)
        return not self._blunders[child.move]

    @staticmethod
    def _wins(board: Board, move: str) -> bool:
        after = board.copy()
        after.push(move)
        return after.winner == board.to_move


def _for(side: int, value: float) -> float:
    """Turn a value for the first player into that side's, or back."""
    return _WIN - value if side else value


def _proof(node: Node) -> float | None:
    """Return a node's proven value, if one reply wins or all are proven."""
    proven = [child.proven for child in node.children if child.proven is not None]
    if _WIN in proven or (not node.untried and len(proven) == len(node.children)):
        return _for(node.side ^ node.children[0].side, max(proven))
    return None
