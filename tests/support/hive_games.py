"""Hive positions for tests."""

from random import Random

from entrant.engines.hive.board import Board

FOUR_PIECES = "Base;InProgress;White[3];wS1;bS1 wS1-;wQ -wS1;bQ bS1-"
SHUFFLE = ["wQ \\wS1", "bQ bS1/", "wQ -wS1", "bQ bS1-"]  # returns to FOUR_PIECES


def played(game_type, moves):
    return Board(f"{game_type};;;{moves}")


def random_game(game_type, seed, plies, crowd=False):
    """Yield the one board after each random move. ``crowd`` favours stacks, rings and sieges."""
    random = Random(f"{game_type} {seed}")
    board = Board(game_type)
    while board.ply < plies and not board.over:
        moves = board.legal_moves()
        tries = random.sample(moves, min(len(moves), 3 if crowd else 1))
        board.play(min(tries, key=lambda move: _spread(board, move)))
        yield board


def midgame(game_type, seed, plies=24):
    *_, board = random_game(game_type, seed, plies)
    return board


def _spread(board, move):
    q, r = board.destination(move) or (0, 0)
    return abs(q) + abs(r) + abs(q + r)
