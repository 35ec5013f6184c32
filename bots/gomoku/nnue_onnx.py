"""Gomoku's NNUE in its ONNX form, which is quantised before it plays."""

from collections.abc import Iterator
from random import Random

import numpy as np

from entrant.base.errors import reading
from entrant.bots.gomoku.tensors import net_evaluators, net_layout
from entrant.bots.model import Model
from entrant.bots.nnue_convert import Form, from_onnx
from entrant.bots.onnx_net import OnnxNet
from entrant.engines.core.nnue import LOGIT, SCALES
from entrant.engines.gomoku.board import RULES, Board
from entrant.engines.gomoku.evaluator import RANK_PER_LOGIT
from entrant.engines.gomoku.inputs import RECORD_LENGTH, inputs_of
from entrant.engines.gomoku.nnue import CELL_SCALES
from entrant.engines.gomoku.notation import spell

SAMPLE_PLIES = 30
RANKED_CELLS = 2  # of each sample


def converted(path: str) -> Model | OnnxNet:
    """Convert an ONNX file that holds an NNUE. Any other net is returned as it is."""
    net = OnnxNet(path, game="gomoku")
    if [shape[-1:] for shape in net.input_shapes] != [[2], [RECORD_LENGTH]]:
        return net
    with reading(path):
        return from_onnx(net, FORM)


def _samples() -> Iterator[Board]:
    """Yield the positions of a random game under each rule."""
    random = Random(0)
    for board in (Board("7,7", rule=rule) for rule in RULES):
        while not board.over and board.ply < SAMPLE_PLIES:
            yield board
            board.play(spell(random.choice(list(inputs_of(board)[1]))))


def _integer_scores(model: Model) -> list[int]:
    """List the quantised net's score of each sample position, and its ranks of a few cells."""
    evaluator, scores = net_evaluators(model)(), []
    for board in _samples():
        points = list(inputs_of(board)[1])
        scores.append(evaluator.evaluate(board))
        scores += [
            evaluator.rank_of(board, point) for point in points[len(points) // 2 :][:RANKED_CELLS]
        ]
    return scores


def _exact_scores(net: OnnxNet) -> list[float]:
    scores = []
    for seats, cells in map(inputs_of, _samples()):
        logit, policy = net.run(np.array([seats]), np.array([list(cells.values())]))
        scores.append(logit.item() * LOGIT)
        scores += list(policy[0, len(cells) // 2 :][:RANKED_CELLS] * RANK_PER_LOGIT)
    return scores


FORM = Form("gomoku", net_layout, SCALES | CELL_SCALES, _integer_scores, _exact_scores)
