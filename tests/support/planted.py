"""Plants a losing move in self-play games, and counts how often a review finds it.

python tests/support/planted.py GAME GAMES NODES prints the counts.
"""

import sys
from collections import Counter
from itertools import count, cycle
from random import Random

from entrant import api
from entrant.bots.analyst import Analyst, played
from entrant.bots.review import review_moves

VARIANTS = {"gomoku": ("freestyle", "standard", "renju"), "hive": ("Base", "Base+MLP")}
PLAY_NODES, PROOF_NODES, CHECK_NODES = 1000, 2000, 50_000
LEAST_WIN_RATE = 0.2  # or the game was lost before the planted move
MAX_PLIES = 90


def _analyst(game, nodes):
    return Analyst(lambda: api.make_bot(game, hash_mb=4), nodes=nodes)


def planted_games(game, seed):
    """Yield a game's last position, and the ply of a move that loses by force for no reason."""
    random, variants = Random(seed), cycle(VARIANTS[game])
    player, prover, checker = (_analyst(game, n) for n in (PLAY_NODES, PROOF_NODES, CHECK_NODES))
    for _ in count():
        board, options = api.new_game(game, variant=next(variants)), []
        while not board.over and board.ply < MAX_PLIES:
            if board.ply < 3:
                near = player.best_lines(board, 8)
                board.play(random.choice(near).line[0])
                continue
            best = player.judge(board)
            if best.win_rate >= LEAST_WIN_RATE and not best.win_in:
                options.append(board.copy())
            board.play(best.line[0])
        for before in random.sample(options[-12:], len(options[-12:])):
            moves = random.sample(before.legal_moves(), min(4, len(before.legal_moves())))
            ends = ((after, prover.judge(after)) for after in (played(before, m) for m in moves))
            after, end = next((pair for pair in ends if pair[1].win_in > 0), (None, None))
            if after and checker.judge(before).win_rate >= LEAST_WIN_RATE:
                for move in end.line:
                    after.play(move)
                yield after, before.ply + 1
                break


def counts(game, games, nodes, seed=0):
    """A review runs backwards, so the moves before the planted one need not be judged."""
    reviewer, checker = _analyst(game, nodes), _analyst(game, 4 * max(nodes, CHECK_NODES))
    found = Counter()

    def holds(board, move):
        return checker.judge(played(board, move)).win_in <= 0

    for board, ply in planted_games(game, seed):
        moves = board.history[ply - 1 :]
        board.undo(len(moves))
        if not holds(board, checker.judge(board).line[0]):  # it was lost before the planted move
            continue
        *_, move = review_moves(reviewer, board, moves)
        found["marked"] += bool(move.mark)
        found["holds"] += move.best != move.played and holds(board, move.best)
        found["games"] += 1
        if found["games"] == games:
            break
    return found


if __name__ == "__main__":
    print(dict(counts(sys.argv[1], *map(int, sys.argv[2:]))))
