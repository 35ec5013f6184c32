import math

import numpy as np
import pytest
from hive_games import FOUR_PIECES, random_game

from entrant.base.errors import InputError
from entrant.engines.hive.board import Board
from entrant.engines.hive.tables import TABLE_SHAPES, TableEvaluator, entries

HALF = sum(math.prod(shape) for shape in TABLE_SHAPES.values())


def named(entry):
    side, index = divmod(entry, HALF)
    for name, shape in TABLE_SHAPES.items():
        if index < math.prod(shape):
            return (name, side, *map(int, np.unravel_index(index, shape)))
        index -= math.prod(shape)
    raise AssertionError(entry)


def test_the_entries_of_a_small_position():
    board = Board(FOUR_PIECES + ";wA1 -wQ;bG1 bQ/;wA1 bQ\\")  # White's ant pins nothing alone
    white = [entry for entry in map(named, entries(board)) if entry[1] == 1 and entry[0] != "hand"]
    assert white == [
        ("piece", 1, 0, 0, 3, 0),  # a free queen, 3 from the enemy's
        ("piece", 1, 1, 2, 2, 1),  # a stuck spider
        ("piece", 1, 4, 1, 1, 3),  # an ant whose only neighbour is the enemy queen
        ("mobility", 1, 1, 0, 2),
        ("queen", 1, 0, 5, 0, 0),
        ("siege", 1, 5, 1, 2, 0),
        ("gaps", 1, 5, 0, 0, 0),
    ]


def test_the_score_is_the_movers_entries_less_the_others():
    weights = np.random.default_rng(1).integers(-99, 99, 2 * HALF).astype(np.int16)
    evaluator = TableEvaluator(weights)
    for seed in range(30):
        for board in random_game("Base+MLP", seed, 120, crowd=True):
            chosen = entries(board)
            expected = sum(int(weights[i]) * (1 if i < HALF else -1) for i in chosen)
            assert evaluator.evaluate(board) == expected
            tables = [named(entry)[0] for entry in chosen]
            assert tables.count("piece") + tables.count("hand") == 28
            assert tables.count("mobility") == 2
            assert tables.count("queen") == tables.count("siege") == tables.count("gaps")


def test_the_wrong_number_of_weights_is_refused():
    with pytest.raises(InputError, match=f"expected {2 * HALF} weights, found 3"):
        TableEvaluator(np.zeros(3, np.int16))
