"""The ``default`` bot of a game that gives only its rules."""

from itertools import count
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
SIMULATIONS_PER_PLY = 250  # of a depth limit
_NODES_PER_MB = 3000
_LOOK_EVERY = 16  # simulations between looks at the best move


class TreeBot:
    """Plays by Monte Carlo tree search. For a limit, a node is one simulation."""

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
        reported, next_report = "", 0
        for done in count():
            last = done == most or turn.seconds_left <= 0
            if last or done % _LOOK_EVERY == 0:
                best = search.best()
                last = last or search.settled
                if last or best.move != reported or done >= next_report:
                    line, reported, next_report = best.pv(), best.move, max(2 * done, 256)
                    turn.report(Progress(len(line), best.score(), line, done))
                if last:
                    break
            search.simulate()
        return reported
