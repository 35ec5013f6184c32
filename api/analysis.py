"""Studies positions and reviews games."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from entrant.api.bots import make_bot
from entrant.api.engines import Limit, checked_limits, require_board
from entrant.arena.games import replay_file
from entrant.arena.review import REVIEW, GameReview, Played, played_in, reviewing
from entrant.base.errors import InputError, naming
from entrant.base.limits import MAX_JOBS, MAX_LINES
from entrant.base.options import checked_value, whole_number
from entrant.base.unread import warn
from entrant.bots.analyst import Analyst
from entrant.bots.interface import Progress
from entrant.protocol.games import DRIVER


def analyse(
    game: str, board: Any, limit: Limit, *, lines: int = 1, moves: Sequence[str] = (), **bot: Any
) -> list[Progress]:
    """Return the best ``lines`` of a position, the best first, each with its ``win_rate``.

    ``moves`` are the only first moves to consider. Further keywords, such as ``model`` and
    ``threads``, go to ``make_bot``.

    >>> from entrant.api import new_game
    >>> board = new_game("gomoku", position="h8a1i8a3j8a5k8g8")
    >>> best = analyse("gomoku", board, Limit(nodes=1000))[0]
    >>> best.line, best.win_rate, best.win_in
    (['11,7'], 1.0, 1)
    """
    analyst = make_analyst(game, limit, bot)
    require_board(game, DRIVER.of(game).board, board)
    count = checked_value("lines", whole_number(1, MAX_LINES), lines)
    given = [moves] if isinstance(moves, str) else moves
    return analyst.best_lines(board, count, [board.canonical(move) for move in given])


def holding_moves(game: str, board: Any, limit: Limit, **bot: Any) -> list[Progress]:
    """Return a line for every move that the search cannot prove to lose, the best first.

    All the moves share the limit. The list is empty if every move is proven to lose.

    >>> from entrant.api import new_game
    >>> board = new_game("gomoku", position="h8g8i8a3j8a5k8")
    >>> [each.line[0] for each in holding_moves("gomoku", board, Limit(nodes=1000))]
    ['11,7']
    """
    analyst = make_analyst(game, limit, bot)
    require_board(game, DRIVER.of(game).board, board)
    return analyst.holding_moves(board)


def review_game(game: str, board: Any, limit: Limit, *, jobs: int = 1, **bot: Any) -> GameReview:
    """Review the moves that led to a board. The limit is for each search, and ``jobs`` run at once.

    >>> from entrant.api import new_game
    >>> board = new_game("gomoku", position="h8g8i8h9j8g9k8a1l8")
    >>> move = review_game("gomoku", board, Limit(nodes=1000)).moves[7]
    >>> move.played, move.mark, move.best
    ('0,0', 'blunder', '11,7')
    """
    analyst = make_analyst(game, limit, bot)
    require_board(game, DRIVER.of(game).board, board)
    start = board.copy()
    if board.ply:
        start.undo(board.ply)
    with reviewing(analyst, _jobs(jobs)) as review:
        return review(Played(game, start, board.history, board))


def review_games(
    path: str | os.PathLike[str], limit: Limit, *, jobs: int = 1, **bot: Any
) -> list[GameReview]:
    """Review every game in a file that ``entrant replay`` reads, as ``entrant analyse`` does.

    A game that breaks the rules is reviewed up to that point, with a warning.
    """
    replays = replay_file(os.fspath(path))
    with naming(os.fspath(path)):
        games = [played_in(replay) for replay in replays]
    for replay in replays:
        if replay.difference:
            warn(f"{path}: {replay.difference}")
    with reviewing(make_analyst(games[0].game, limit, bot), _jobs(jobs)) as review:
        return [review(played) for played in games]


def make_analyst(game: str, limit: Limit, bot: Mapping[str, Any]) -> Analyst:
    """Make an analyst for a game, from a limit and the keywords of ``make_bot``."""
    REVIEW.of(game)
    if weakening := {"level", "strength"}.intersection(bot):
        raise InputError(f"analysis is at full strength, and takes no {min(weakening)}")
    limits = checked_limits(limit)
    maker = partial(make_bot, game, **bot)
    return Analyst(maker, seconds=limits.seconds, depth=limits.depth, nodes=limits.nodes)


def _jobs(jobs: int) -> int:
    return checked_value("jobs", whole_number(1, MAX_JOBS), jobs)
