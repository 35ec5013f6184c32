import pytest

from entrant.training.labels import td_lambda_returns, win_probability


def test_labels_follow_the_result_back_to_the_last_random_move():
    labels = td_lambda_returns([0.5] * 4, [False, True, False, False], after=0.0, lookahead=0.85)
    assert labels == pytest.approx([0.5, 0.5, 0.5 - 0.85 * 0.425, 0.925])


def test_the_last_position_of_an_unfinished_game_keeps_its_own_score():
    assert td_lambda_returns([win_probability(400)], [False], None, 0.85) == pytest.approx(
        [0.880797]
    )
