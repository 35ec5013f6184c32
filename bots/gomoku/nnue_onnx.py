"""Gomoku's NNUE in its ONNX form, which is quantised before it plays."""

from collections.abc import Iterator
from random import Random

import numpy as np

from entrant.base.errors import reading
from entrant.bots.gomoku.tensors import LINKED_KIND, linked_layout, net_evaluators, net_layout
from entrant.bots.model import Model
from entrant.bots.nnue_convert import Form, from_onnx
from entrant.bots.onnx_net import OnnxNet
from entrant.engines.core.nnue import LOGIT, SCALES
from entrant.engines.gomoku.board import RULES, Board
from entrant.engines.gomoku.evaluator import RANK_PER_LOGIT
from entrant.engines.gomoku.inputs import RECORD_LENGTH, inputs_of, links_of
from entrant.engines.gomoku.nnue import CELL_SCALES, LINK_SCALES
from entrant.engines.gomoku.notation import spell

SAMPLE_PLIES = 30
RANKED_CELLS = 2  # of each sample
_LAST_AXES = [[2], [RECORD_LENGTH], [2]]  # of the inputs: the seats, the cells and any links


def converted(path: str) -> Model | OnnxNet:
    """Convert an ONNX file that holds an NNUE. Any other net is returned as it is."""
    net = OnnxNet(path, game="gomoku")
    last_axes = [shape[-1:] for shape in net.input_shapes]
    if last_axes not in (_LAST_AXES[:2], _LAST_AXES):
        return net
    with reading(path):
        return from_onnx(net, LINKED_FORM if last_axes == _LAST_AXES else FORM)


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
    for board in _samples():
        seats, cells = inputs_of(board)
        inputs = seats, list(cells.values()), links_of(board) or [(0, 0)]
        logit, policy = net.run(*(np.array([each]) for each in inputs[: len(net.input_shapes)]))
        scores.append(logit.item() * LOGIT)
        scores += list(policy[0, len(cells) // 2 :][:RANKED_CELLS] * RANK_PER_LOGIT)
    return scores


FORM = Form("gomoku", net_layout, SCALES | CELL_SCALES, _integer_scores, _exact_scores)
LINKED_FORM = FORM._replace(
    layout=linked_layout, scales={**FORM.scales, **LINK_SCALES}, kind=LINKED_KIND
)
