import numpy as np
import pytest
import slow_hive
from hive_games import FOUR_PIECES, midgame, random_game

from entrant.engines.hive.board import Board
from entrant.engines.hive.callback import FEATURES, features
from entrant.engines.hive.metrics import MetricEvaluator, metrics_of


def slow_metrics(board, extended):
    stacks = board.stacks()
    pieces = [None, None]
    for ply, last in (board.ply, slow_hive.last_moved(board)), (board.ply + 1, None):
        colour, hand = "wb"[ply % 2], board.hand(ply % 2)
        moves = slow_hive.legal_moves(stacks, hand, ply, last)
        pieces[ply % 2] = [
            slow_hive.piece_metrics(stacks, colour + slot, moves, extended)
            if colour + slot in hand or slow_hive.cell_of(stacks, colour + slot)
            else [0] * 9
            for slot in slow_hive.SLOTS
        ]
    whole = [slow_hive.board_metrics(stacks, colour) if extended else [0] * 3 for colour in "wb"]
    return {"pieces": pieces, "board": whole}


@pytest.mark.parametrize("extended", [False, True])
@pytest.mark.parametrize("game_type", ["Base", "Base+MLP"])
def test_metrics_equal_their_plain_definitions(game_type, extended):
    piece_totals, board_totals = np.zeros(9), np.zeros(3)
    for seed in range(10):
        for board in random_game(game_type, seed, 70, crowd=seed > 1):
            if not board.over and board.ply % 4 == seed % 4:
                found = metrics_of(board, extended)
                assert found == slow_metrics(board, extended), str(board)
                piece_totals += np.sum(found["pieces"], axis=(0, 1))
                board_totals += np.sum(found["board"], axis=0)
    assert np.count_nonzero([*piece_totals, *board_totals]) == (12 if extended else 7)


def test_the_score_blends_phases_by_the_share_of_pieces_in_hand():
    board = Board(FOUR_PIECES + ";wA1 -wQ")  # White has one more ant in play; 17 of 22 in hand
    start, end = np.zeros((2, 8, 9))
    start[4, 0], end[4, 0] = 50, -100
    evaluator = MetricEvaluator(start.tolist(), end.tolist(), [0, 0, 0])
    assert evaluator.white_score(board) == pytest.approx((17 * 50 - 5 * 100) / 22 / 100)
    assert evaluator.evaluate(board) < 0  # for Black, who moves
    life = MetricEvaluator(0 * start, 0 * end, [3, 0, 0])
    assert life.white_score(board) == 4 - 5


def test_the_feature_vector_is_each_sides_metrics_and_the_mover():
    board = midgame("Base+MLP", 1, plies=21)
    found = metrics_of(board, True)
    white, black = ([*np.ravel(found["pieces"][c]), *found["board"][c]] for c in (0, 1))
    assert features(board) == [*white, *black, 0]
    assert features(board, mover_first=True) == [*black, *white, 0]
    assert (len(features(Board())), features(Board())[-1]) == (FEATURES, 1)
