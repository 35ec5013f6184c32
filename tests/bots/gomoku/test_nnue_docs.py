"""The docs' account of the NNUE is exact enough to write an exporter from."""

import doctest
import re
from pathlib import Path

import numpy as np
import pytest

from entrant.bots import nnue
from entrant.bots.games import catalogue
from entrant.bots.gomoku.tensors import linked_layout, net_evaluators
from entrant.bots.nnue_convert import MAX_ERROR, MAX_MEAN_ERROR
from entrant.engines.core.nnue import SCALES
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.inputs import inputs_of, links_of
from entrant.engines.gomoku.nnue import CELL_SCALES, LINK_SCALES

DOCS = Path(__file__).parents[3] / "docs"
MOVES = "1,1 2,2 3,1 2,1 2,0 4,2 0,2"


def block(page, containing):
    blocks = re.findall(r"(?s)```python\n(.*?)```", (DOCS / page).read_text("utf-8"))
    return next(each for each in blocks if containing in each)


def test_the_example_record_is_real():
    text = block("reference/gomoku-models.md", "inputs_of")
    example = doctest.DocTestParser().get_doctest(text, {}, "record", None, 0)
    assert tuple(doctest.DocTestRunner().run(example)) == (0, 5)


def test_line_features_and_reply_indices_follow_the_stated_rules():
    board = Board(MOVES)
    stones = dict(board.stones)

    def arm(x, y, dx, dy):
        points = [(x + step * dx, y + step * dy) for step in range(1, 5)]
        digits = {None: 1, board.to_move: 2, 1 - board.to_move: 3}
        inside = [point for point in points if min(point) >= 0 and max(point) < 15]
        return sum(3**i * digits[stones.get(point)] for i, point in enumerate(inside))

    for (x, y), record in inputs_of(board)[1].items():
        for index, (dx, dy) in enumerate([(1, 0), (0, 1), (1, 1), (-1, 1)]):
            low, high = sorted([arm(x, y, dx, dy), arm(x, y, -dx, -dy)])
            assert record[index] == high * (high + 1) // 2 + low
        for back, (a, b) in enumerate([(0, 2), (4, 2)]):
            assert record[12 + back] == 36 * back + 6 * min(abs(x - a), 5) + min(abs(y - b), 5)


@pytest.mark.parametrize("rule", ["freestyle", "renju"])
def test_the_floating_point_net_agrees_with_the_engine(rule):
    model = catalogue("gomoku").load_model(catalogue("gomoku").default_model)
    layout, scales = linked_layout(model["width"]), SCALES | CELL_SCALES | LINK_SCALES
    weights = {
        name: np.reshape(values, layout[name][1]) / scales[name]
        for name, values in zip(layout, nnue.unpacked(model, linked_layout), strict=True)
    }
    exec(block("design/nnue.md", "def forward"), names := {})
    board, evaluator = Board(MOVES, rule=rule), net_evaluators(model)()
    seats, records = inputs_of(board)
    inputs = map(np.array, (seats, list(records.values()), links_of(board)))
    logit, moves, swings = names["forward"](weights, *inputs)
    exact = np.array([200 * logit, *64 * moves])
    integer = [evaluator.evaluate(board), *(evaluator.rank_of(board, point) for point in records)]
    assert 16 * swings == pytest.approx(evaluator.swings(board), abs=3)
    errors = abs(exact - integer)  # from rounding, so they are held to the converter's limits
    assert errors.mean() <= MAX_MEAN_ERROR and errors.max() <= MAX_ERROR
