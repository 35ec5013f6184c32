"""Hive's ``nnue`` nets in their ONNX form, which is converted before it plays."""

from random import Random

from entrant.base.errors import reading
from entrant.bots.model import Model
from entrant.bots.nnue_convert import from_onnx
from entrant.bots.onnx_net import OnnxNet
from entrant.engines.hive.board import GAME_TYPES, Board
from entrant.engines.hive.inputs import INPUT_COUNT, INPUTS_PER_SIDE, inputs_of

SAMPLE_PLIES = 40


def converted(path: str) -> Model | None:
    """None for a net of another kind."""
    net = OnnxNet(path, game="hive")
    if [shape[1:] for shape in net.input_shapes] != [[2, INPUTS_PER_SIDE]]:
        return None
    with reading(path):
        return from_onnx(net, "hive", INPUT_COUNT, sample_inputs())


def sample_inputs() -> list[list[list[int]]]:
    """Of a random game of each type."""
    random, samples = Random(0), []
    for board in map(Board, GAME_TYPES):
        while not board.over and board.ply < SAMPLE_PLIES:
            samples.append(inputs_of(board))
            board.play(random.choice(board.legal_moves()))
    return samples
