"""Hive's NNUE in its ONNX form, which is quantised before it plays."""

from collections.abc import Iterator
from functools import partial
from random import Random

import numpy as np

from entrant.base.errors import reading
from entrant.bots.hive import guided
from entrant.bots.model import Model
from entrant.bots.nnue import layout, network_of
from entrant.bots.nnue_convert import Form, from_onnx
from entrant.bots.onnx_net import OnnxNet
from entrant.engines.core.nnue import LOGIT, SCALES
from entrant.engines.hive.batches import MOVE_WIDTH, guided_inputs_of, move_inputs_of
from entrant.engines.hive.board import GAME_TYPES, Board
from entrant.engines.hive.contacts import GUIDED_INPUTS_PER_SIDE
from entrant.engines.hive.guided import GUIDE_SCALES
from entrant.engines.hive.inputs import INPUT_COUNT, INPUTS_PER_SIDE, inputs_of

SAMPLE_PLIES = 40
RANK = GUIDE_SCALES["pair_ranks"]  # for a logit of 1, and in the check for a doubling of a swing
RANKS_PER_SWING = RANK // 16


def converted(path: str) -> Model | None:
    """Convert an ONNX file that holds an NNUE, or return None for any other net."""
    net = OnnxNet(path, game="hive")
    shapes = [shape[1:] for shape in net.input_shapes]
    is_guided = len(shapes) == 2 and shapes[0] == [2, GUIDED_INPUTS_PER_SIDE]
    if not is_guided and shapes != [[2, INPUTS_PER_SIDE]]:
        return None
    with reading(path):
        return from_onnx(net, GUIDED_FORM if is_guided else FORM)


def _samples() -> Iterator[Board]:
    """Yield each position of a random game of each type."""
    random = Random(0)
    for board in map(Board, GAME_TYPES):
        while not board.over and board.ply < SAMPLE_PLIES:
            yield board
            board.play(random.choice(board.legal_moves()))


def _integer_scores(model: Model) -> list[int]:
    network = network_of(model, INPUT_COUNT)
    return [network.score(*inputs_of(board)) for board in _samples()]


def _exact_scores(net: OnnxNet) -> list[float]:
    return [net.run(np.array([inputs_of(board)]))[0].item() * LOGIT for board in _samples()]


def _integer_outputs(model: Model) -> list[float]:
    """List each sample's score, its swings and the ranks of its first and last moves."""
    evaluator, outputs = guided.guided_evaluator(model), list[float]()
    for board in _samples():
        ranks = list(evaluator.ranks(board).values())
        swings = [swing * RANKS_PER_SWING for swing in evaluator.swings(board)]
        outputs += [evaluator.evaluate(board), *swings, ranks[0], ranks[-1]]
    return outputs


def _exact_outputs(net: OnnxNet) -> list[float]:
    outputs = []
    for board in _samples():
        moves = list(move_inputs_of(board).values())
        if not moves:  # a pass has no inputs, and the rank 0
            moves = [[0] * MOVE_WIDTH]
        logit, policy, swings = net.run(np.array([guided_inputs_of(board)]), np.array([moves]))
        ranks = policy[0, [0, -1]] * any(moves[0])
        outputs += [logit.item() * LOGIT, *swings[0].clip(-4, 4) * RANK, *ranks * RANK]
    return outputs


FORM = Form("hive", partial(layout, INPUT_COUNT), SCALES, _integer_scores, _exact_scores)
GUIDED_FORM = Form(
    "hive", guided.layout, SCALES | GUIDE_SCALES, _integer_outputs, _exact_outputs, guided.KIND
)
