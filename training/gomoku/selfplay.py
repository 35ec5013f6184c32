"""Plays games of the default bot against itself, and labels their positions."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from entrant.bots.gomoku.balance import even_opening
from entrant.bots.gomoku.catalogue import make_search_bot
from entrant.bots.gomoku.scores import is_proven
from entrant.bots.gomoku.search_bot import SearchBot
from entrant.bots.interface import BotConfig, Progress, Turn
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.evaluator import WIN_SCORE
from entrant.engines.gomoku.patterns import is_quiet, rank_entries, value_entries
from entrant.training.generations import Arrays
from entrant.training.labels import td_lambda_returns, win_probability

LEAGUES = [("freestyle", 15)] * 4 + [("renju", 15)] * 3 + [("freestyle", 20), ("standard", 15)]
OPENING_MARGIN = 300
MAX_STONES = 110  # a longer game is nearly always a dull draw
PLAIN_WIN_PLIES = 7
TD_LAMBDA = 0.7  # how much of a label comes from the rest of the game, not its own search
BLUNDER_CHANCE = 0.06  # searches evaluate bad moves too, so some must be in the data
RANKED_SHARE = 0.35  # of the positions keep their lists of moves, which take much room
_ENTRY_BYTES = 2


def play_games(model: str, nodes: int, seeds: Sequence[str]) -> Arrays:
    """Play games, and list the table entries of positions and of their moves, the chosen first."""
    bot = make_search_bot(BotConfig(model=model, hash_mb=2))
    values: list[bytes] = []
    labels: list[float] = []
    ranks: list[bytes] = []
    for seed in seeds:
        random = Random(seed)
        rule, side = random.choice(LEAGUES)
        bot.new_game()
        board = even_opening(bot, (side, side), rule, OPENING_MARGIN, random)
        searches = play_on(bot, board, nodes, random, PLAIN_WIN_PLIES)
        for found, label in take_back(board, searches):
            # A leaf that wins by fours is never evaluated.
            if is_quiet(board) and found.nodes > 30:
                values.append(value_entries(board))
                labels.append(label)
            lost = is_proven(found.score) and found.score < 0
            if is_quiet(board) and not lost and random.random() < RANKED_SHARE:
                ranks.append(rank_entries(board, found.line[0]))
    return {
        **_ragged("value", values),
        **_ragged("rank", [entries for entries in ranks if entries]),
        "labels": np.array(labels, np.float32),
    }


def play_on(
    bot: SearchBot,
    board: Board,
    nodes: int,
    random: Random,
    plain_plies: int = 0,
    max_stones: int = MAX_STONES,
) -> list[Progress]:
    """Play the game on, and return each move's search. A win within ``plain_plies`` ends it."""
    searches = []
    while not board.over and board.ply < max_stones:
        searches.append(bot.analyse(board, Turn(nodes=nodes)))
        move = searches[-1].line[0]
        if random.random() < BLUNDER_CHANCE and is_quiet(board):
            move = random.choice(_best_few(bot, board))
        board.play(move)
        if searches[-1].score >= WIN_SCORE - plain_plies:
            break
    return searches


def take_back(board: Board, searches: Sequence[Progress]) -> Iterator[tuple[Progress, float]]:
    """Undo the moves one by one, giving each one's search and its mover's chance of winning."""
    played = board.history[board.ply - len(searches) :]
    alone = [
        move != found.line[0] or is_proven(found.score)
        for move, found in zip(played, searches, strict=True)
    ]
    labels = td_lambda_returns(
        [win_probability(found.score) for found in searches], alone, None, TD_LAMBDA
    )
    for found, label in zip(reversed(searches), reversed(labels), strict=True):
        board.undo()
        yield found, label


def _best_few(bot: SearchBot, board: Board) -> list[str]:
    reports: list[Progress] = []
    bot.analyse(board, Turn(depth=1, lines=5, report=reports.append))
    return [report.line[0] for report in reports]


def _ragged(name: str, rows: list[bytes]) -> Arrays:
    return {
        f"{name}_entries": np.frombuffer(b"".join(rows), np.uint16),
        f"{name}_counts": np.array([len(row) // _ENTRY_BYTES for row in rows], np.int32),
    }
