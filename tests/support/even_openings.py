"""Finds Gomoku openings that a deep search scores as even, for matches at long time limits.

python tests/support/even_openings.py COUNT SEED prints them as a move list, for freestyle on 15x15.
"""

import sys
from random import Random

from entrant import api
from entrant.arena.gomoku.openings import EVEN_MARGIN
from entrant.bots.gomoku.balance import even_opening
from entrant.bots.interface import Turn
from entrant.engines.gomoku.notation import spell_game

NODES = (20_000, 100_000, 500_000, 2_000_000)  # the short searches weed out most


def even_openings(seed):
    bot, random = api.make_bot("gomoku", hash_mb=64), Random(seed)
    while True:
        board = even_opening(bot, (15, 15), "freestyle", EVEN_MARGIN, random)
        if all(abs(bot.analyse(board, Turn(nodes=n)).score) <= EVEN_MARGIN for n in NODES):
            yield spell_game([point for point, _ in board.stones])


if __name__ == "__main__":
    count, seed = map(int, sys.argv[1:])
    for _, opening in zip(range(count), even_openings(seed), strict=False):
        print(opening, flush=True)
