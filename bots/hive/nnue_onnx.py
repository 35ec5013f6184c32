"""Hive's NNUE in its ONNX form, which is quantised before it plays."""

from functools import partial
from random import Random

import numpy as np

from entrant.base.errors import reading
from entrant.bots.model import Model
from entrant.bots.nnue import layout, network_of
from entrant.bots.nnue_convert import Form, from_onnx
from entrant.bots.onnx_net import OnnxNet
from entrant.engines.core.nnue import LOGIT, SCALES
from entrant.engines.hive.board import GAME_TYPES, Board
from entrant.engines.hive.inputs import INPUT_COUNT, INPUTS_PER_SIDE, inputs_of

SAMPLE_PLIES = 40


def converted(path: str) -> Model | None:
    """Convert an ONNX file that holds an NNUE, or return None for any other net."""
    net = OnnxNet(path, game="hive")
    if [shape[1:] for shape in net.input_shapes] != [[2, INPUTS_PER_SIDE]]:
        return None
    with reading(path):
        return from_onnx(net, FORM)


def _samples() -> list[list[list[int]]]:
    """List the net's inputs for each position of a random game of each type."""
    random, samples = Random(0), []
    for board in map(Board, GAME_TYPES):
        while not board.over and board.ply < SAMPLE_PLIES:
            samples.append(inputs_of(board))
            board.play(random.choice(board.legal_moves()))
    return samples


def _integer_scores(model: Model) -> list[int]:
    network = network_of(model, INPUT_COUNT)
    return [network.score(*inputs) for inputs in _samples()]


def _exact_scores(net: OnnxNet) -> list[float]:
    return [net.run(np.array([inputs]))[0].item() * LOGIT for inputs in _samples()]


FORM = Form("hive", partial(layout, INPUT_COUNT), SCALES, _integer_scores, _exact_scores)
