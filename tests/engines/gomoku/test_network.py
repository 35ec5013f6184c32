from array import array
from random import Random

import pytest
from gomoku_games import MIDGAME

from entrant.engines.core.cpu import KERNELS
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.network import Network
from entrant.engines.gomoku.planes import STONE_PLANES, Planes
from entrant.engines.gomoku.policy_value import NetworkPolicyValue


def answers(channels):
    random, network = Random(channels), Network(Planes(STONE_PLANES))

    def numbers(count):
        return array("f", [random.gauss(0, 0.2) for _ in range(count)])

    def append(operation, operand, outputs, side=1):
        weights = numbers(side * side * network.shape(operand)[1] * outputs)
        network.append(operation, [operand], (side, side), weights, numbers(outputs))

    append("conv", 0, channels, 3)
    network.append("relu", [1])
    append("conv", 2, 1, 3)
    network.append("mean", [2])
    append("dense", 4, 1)
    return NetworkPolicyValue(network, 3, 5, False, False).judge(Board(MIDGAME))


@pytest.mark.parametrize("channels", [3, 16, 24, 32, 40, 56, 72])
def test_convolutions_give_the_same_bits_on_every_path(channels, monkeypatch):
    found = []
    for kernels in KERNELS:
        monkeypatch.setenv("ENTRANT_KERNELS", kernels)
        found.append(answers(channels))
    assert found == [found[0]] * len(KERNELS) and len(set(found[0][0])) > 20
