"""Hive positions for tests."""

from random import Random

from entrant.engines.hive.board import Board

FOUR_PIECES = "Base;InProgress;White[3];wS1;bS1 wS1-;wQ -wS1;bQ bS1-"
SHUFFLE = ["wQ \\wS1", "bQ bS1/", "wQ -wS1", "bQ bS1-"]  # returns to FOUR_PIECES
NO_MOVES = ";".join(
    [
        "Base",
        "",
        "",
        "wB1",
        "bG1 -wB1",
        "wA1 wB1/",
        "bB1 /bG1",
        "wB2 wA1-",
        "bA1 \\bG1",
        "wQ wB1\\",
        "bQ -bA1",
        "wG1 wB2/",
        "bG2 bA1/",
        "wG2 \\wG1",
        "bA2 bG2/",
        "wG3 wQ\\",
        "bA2 wB2\\",
        "wS1 wG3-",
        "bB1 -wQ",
        "wS2 wS1-",
        "bA3 bG2/",
        "wA2 wS2\\",
        "bA3 wA2-",
        "wA3 wG2/",
        "bA2 wA3-",
    ]
)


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
