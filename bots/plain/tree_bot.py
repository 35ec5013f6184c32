"""The ``default`` bot of a game that gives only its rules."""

from random import Random

from entrant.base.limits import MAX_GAME_PLIES
from entrant.bots.interface import BotConfig, Progress, Turn
from entrant.bots.settings import Setting, values_of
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
        search = TreeSearch(
            board,
            turn.deadline,
            Random(f"{self._seed} {board}"),  # so that no move depends on an earlier search
            max_depth=turn.depth or MAX_GAME_PLIES,
            max_nodes=self._max_nodes,
            **self._settings,
        )
        most = turn.nodes or turn.depth * SIMULATIONS_PER_PLY or None
        done = next_report = 0
        while True:
            best = search.best()  # each time, so that a new leader is checked while there is time
            last = search.settled or done == most or turn.seconds_left <= 0
            if last or done == next_report:
                line, next_report = best.pv(), max(2 * done, _FIRST_REPORT)
                turn.report(Progress(len(line), best.score(), line, done))
            if last:
                return best.move
            search.simulate()
            done += 1
