"""Gomoku's NNUE in its ONNX form, which is quantised before it plays."""

from collections.abc import Iterator
from random import Random

import numpy as np

from entrant.base.errors import InputError, reading
from entrant.bots.gomoku.tensors import LINKED_KIND, linked_layout, net_evaluators, net_layout
from entrant.bots.model import Model
from entrant.bots.nnue_convert import Form, from_onnx
from entrant.bots.onnx_net import OnnxNet
from entrant.engines.core.nnue import LOGIT, SCALES
from entrant.engines.gomoku.board import RULES, Board
from entrant.engines.gomoku.evaluator import RANK_PER_LOGIT, SWING_LIMIT, SWING_PER_DOUBLING
from entrant.engines.gomoku.inputs import RECORD_LENGTH, inputs_of, links_of
from entrant.engines.gomoku.nnue import CELL_SCALES, LINK_SCALES
from entrant.engines.gomoku.notation import spell

SAMPLE_PLIES = 30
RANKED_CELLS = 2  # of each sample
SWING_POINTS = 4  # what an error of a sixteenth in a swing counts for, beside errors in scores
_LAST_AXES = [[2], [RECORD_LENGTH], [2]]  # of the inputs: the seats, the cells and any links


def converted(path: str) -> Model | OnnxNet:
    """Convert an ONNX file that holds an NNUE. Any other net is returned as it is."""
    net = OnnxNet(path, game="gomoku")
    last_axes = [shape[-1:] for shape in net.input_shapes]
    if last_axes not in (_LAST_AXES[:2], _LAST_AXES):
        return net
    with reading(path):
        if last_axes != _LAST_AXES:
            return from_onnx(net, FORM)
        if [shape[1:] for shape in net.output_shapes[2:]] != [[2]]:
            raise InputError(
                "a net with links has three outputs: the logit, the moves' logits, and the swings "
                f"as [batch, 2]; found the shapes {net.output_shapes}"
            )
        return from_onnx(net, LINKED_FORM)


def _samples() -> Iterator[Board]:
    """Yield the positions of a random game under each rule."""
    random = Random(0)
    for board in (Board("7,7", rule=rule) for rule in RULES):
        while not board.over and board.ply < SAMPLE_PLIES:
            yield board
            board.play(spell(random.choice(list(inputs_of(board)[1]))))


def _integer_scores(model: Model) -> list[int]:
    """List the quantised net's score of each sample position, a few ranks, and any swings."""
    evaluator, scores = net_evaluators(model)(), []
    for board in _samples():
        points = list(inputs_of(board)[1])
        scores.append(evaluator.evaluate(board))
        scores += [
            evaluator.rank_of(board, point) for point in points[len(points) // 2 :][:RANKED_CELLS]
        ]
        if model["kind"] == LINKED_KIND:
            scores += [SWING_POINTS * swing for swing in evaluator.swings(board)]
    return scores


def _exact_scores(net: OnnxNet) -> list[float]:
    scores = []
    for board in _samples():
        seats, cells = inputs_of(board)
        inputs = seats, list(cells.values()), links_of(board) or [(0, 0)]
        batch = [np.array([each]) for each in inputs[: len(net.input_shapes)]]
        logit, policy, *swings = net.run(*batch)
        scores.append(logit.item() * LOGIT)
        scores += list(policy[0, len(cells) // 2 :][:RANKED_CELLS] * RANK_PER_LOGIT)
        sixteenths = np.floor(np.ravel(swings) * SWING_PER_DOUBLING)
        scores += list(SWING_POINTS * sixteenths.clip(-SWING_LIMIT, SWING_LIMIT))
    return scores


FORM = Form("gomoku", net_layout, SCALES | CELL_SCALES, _integer_scores, _exact_scores)
LINKED_FORM = FORM._replace(
    layout=linked_layout, scales={**FORM.scales, **LINK_SCALES}, kind=LINKED_KIND
)
