"""Plays self-play games, and labels their positions for the default evaluation by TD(lambda)."""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from entrant.bots.hive.catalogue import make_search_bot
from entrant.bots.hive.search_bot import SearchBot
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.hive.board import GAME_TYPES, Board
from entrant.engines.hive.search import WIN_SCORE
from entrant.engines.hive.tables import ENTRIES_PER_POSITION, TABLE_SHAPES, entries
from entrant.training.labels import td_lambda_returns, win_probability

UNUSED_ENTRY = 2 * sum(math.prod(shape) for shape in TABLE_SHAPES.values())  # pads short rows
GAME_TYPE_SHARES = {**dict.fromkeys(GAME_TYPES, 1), "Base": 8, "Base+MLP": 10}
OPENING_PLIES = (2, 8)  # played at random
EXPLORATION = 0.03  # the chance of a random move later on
MAX_PLIES = 160
TD_LAMBDA = 0.85  # how much of a label comes from the rest of the game, not its own search


class Samples(NamedTuple):
    entries: NDArray[np.uint16]  # a row per position
    labels: NDArray[np.float32]  # the mover's expected result, 0 to 1


def join(parts: list[Samples]) -> Samples:
    return Samples(
        np.concatenate([part.entries for part in parts]),
        np.concatenate([part.labels for part in parts]),
    )


def play_games(model_path: str, nodes: int, seeds: Sequence[str]) -> Samples:
    """Play a game for each seed, with the same result whichever process plays it."""
    options = {"contempt": "0"}
    bot = make_search_bot(BotConfig(model=model_path, model_options=options, hash_mb=2))
    return join([_play_game(bot, nodes, Random(seed)) for seed in seeds])


def _play_game(bot: SearchBot, nodes: int, random: Random) -> Samples:
    (game_type,) = random.choices(list(GAME_TYPE_SHARES), list(GAME_TYPE_SHARES.values()))
    board = Board(game_type, repetition_draws=True)
    for _ in range(random.randint(*OPENING_PLIES)):
        board.play(random.choice(board.legal_moves()))
    bot.new_game()
    rows, scores, explored = [], [], []
    while not board.over and board.ply < MAX_PLIES:
        found = bot.analyse(board, Turn(nodes=nodes))
        row = entries(board)
        rows.append(row + [UNUSED_ENTRY] * (ENTRIES_PER_POSITION - len(row)))
        scores.append(found.score)
        explored.append(random.random() < EXPLORATION)
        board.play(random.choice(board.legal_moves()) if explored[-1] else found.line[0])

    labels = np.array(
        td_lambda_returns(list(map(win_probability, scores)), explored, None, TD_LAMBDA), np.float32
    )
    kept = np.array(scores) != WIN_SCORE - 1  # the search sees a win in one without evaluating
    return Samples(np.array(rows, np.uint16).reshape(-1, ENTRIES_PER_POSITION)[kept], labels[kept])
