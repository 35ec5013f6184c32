"""The ``default`` bot of a game that gives only its rules."""

from math import inf
from random import Random

from entrant.base.limits import MAX_GAME_PLIES
from entrant.bots.interface import BotConfig, Progress, Turn
from entrant.bots.settings import Setting, values_of
from entrant.engines.core.clock import now
from entrant.engines.plain.board import Board
from entrant.engines.plain.search import TreeSearch

SETTINGS = {
    "exploration": Setting(
        0.7, (0.0, 10.0), 0.2, "UCT's constant; more spreads the search over more moves"
    ),
    "playout_plies": Setting(
        200, (1, MAX_GAME_PLIES), None, "a random playout counts as a draw after this many moves"
    ),
}
SIMULATIONS_PER_PLY = 100  # of a depth limit
_NODES_PER_MB = 3000
_FIRST_REPORT = 16  # simulations; there is another each time that they double


class TreeBot:
    """Plays by Monte Carlo tree search. For a limit, a node is one simulation."""

    controls = ("hash",)  # the flags of ``entrant engine`` that it heeds

    def __init__(self, config: BotConfig) -> None:
        self._settings = values_of(SETTINGS, config.model_options)
        self._seed, self._max_nodes = config.seed, config.hash_mb * _NODES_PER_MB

    def choose(self, board: Board, turn: Turn, /) -> str:
        return self.analyse(board, turn).line[0]

    def analyse(self, board: Board, turn: Turn) -> Progress:
        """Search for the move to play, and return its line. A forced move takes no time."""
        return self.best_lines(board, turn)[0] if turn.lines > 1 else self._search(board, turn)

    def best_lines(self, board: Board, turn: Turn) -> list[Progress]:
        """Return the turn's ``lines`` best moves, the best first. They share its limits equally."""
        if turn.lines <= 1:
            return [self._search(board, turn, hurry=False)]
        left = list(dict.fromkeys(map(board.canonical, turn.moves))) or board.legal_moves()
        count, lines = min(turn.lines, len(left)), []
        for waiting in range(count, 0, -1):
            nodes = turn.nodes and max(turn.nodes // count, 1)
            part = Turn(turn.deadline, depth=turn.depth, nodes=nodes, moves=left)
            until = now() + turn.seconds_left / waiting
            lines.append(self._search(board, part, hurry=False, until=until))
            left.remove(lines[-1].line[0])
        lines.sort(key=lambda line: (-line.score, line.win_in))
        total = sum(line.nodes for line in lines)
        lines = [line._replace(rank=rank, nodes=total) for rank, line in enumerate(lines)]
        for line in lines:
            turn.report(line)
        return lines

    def _search(
        self, board: Board, turn: Turn, *, hurry: bool = True, until: float = inf
    ) -> Progress:
        search = TreeSearch(
            board,
            turn.deadline,
            Random(f"{self._seed} {board}"),  # so that no move depends on an earlier search
            max_depth=turn.depth or MAX_GAME_PLIES,
            max_nodes=self._max_nodes,
            moves=list(dict.fromkeys(map(board.canonical, turn.moves))),
            **self._settings,
        )
        most = turn.nodes or turn.depth * SIMULATIONS_PER_PLY or None
        done = next_report = 0
        while True:
            best = search.best()  # each time, so that a new leader is checked while there is time
            last = search.settled if hurry else search.proven
            last = last or done == most or turn.seconds_left <= 0 or (done > 0 and now() > until)
            if last or done == next_report:
                line, next_report = best.pv(), max(2 * done, _FIRST_REPORT)
                rated = best.win_rate(), best.win_in()
                turn.report(found := Progress(len(line), best.score(), line, done, 0, *rated))
            if last:
                return found
            search.simulate()
            done += 1
