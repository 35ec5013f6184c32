"""Builds ONNX graphs for Gomoku, node by node, and compares them with their conversions."""

from random import Random

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from entrant.bots.gomoku.convert import from_onnx
from entrant.bots.gomoku.nets import onnx_net
from entrant.bots.gomoku.network import policy_value_net
from entrant.bots.gomoku.probe import random_position


class Graph:
    """Each call adds a node, and gives the name of its output. A tuple is a shape of weights."""

    def __init__(self, *shape, kind=TensorProto.FLOAT, opset=20):
        self.kind, self.opset = kind, opset
        self.shape, self.nodes, self.weights = shape, [], []
        self.random = np.random.default_rng(0)

    def __call__(self, operator, *operands, **attributes):
        name = f"node{len(self.nodes)}"
        self.nodes.append(
            helper.make_node(operator, map(self.name, operands), [name], **attributes)
        )
        return name

    def name(self, operand):
        if isinstance(operand, str):
            return operand
        if isinstance(operand, tuple):
            operand = self.random.normal(0, 2 / np.sqrt(np.prod(operand) / 4), operand)
        values = np.array(operand)
        values = values.astype(np.float32) if values.dtype.kind == "f" else values
        self.weights.append(numpy_helper.from_array(values, f"weights{len(self.weights)}"))
        return self.weights[-1].name

    def conv(self, source, inputs, outputs, side=3):
        return self("Conv", source, (outputs, inputs, side, side), (outputs,), pads=[side // 2] * 4)

    def save(self, path, *outputs):
        source = helper.make_tensor_value_info("x", self.kind, self.shape)
        ends = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self.nodes, "net", [source], ends, self.weights)
        opsets = [helper.make_opsetid("", self.opset)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=9), path)
        return str(path)


def assert_same_answers(path, size, options=None):
    model, original = from_onnx(path, options or {}), onnx_net(path, options or {}).guide
    for stones in (5, 12):
        board = random_position(size, stones, Random(stones))
        (logits, value), (wanted, worth) = (
            policy_value_net(model).judge(board),
            original.judge(board),
        )
        likely = np.array(wanted) > max(wanted) - 10
        assert np.ptp(np.subtract(logits, wanted)[likely]) < 2e-3
        assert value == pytest.approx(worth, abs=2e-3)
        assert policy_value_net(model, portable=True).judge(board) == (logits, value)
    return model


def fours(g, source, planes, plane):
    """Light up the cells on every line of five that holds four stones of that plane."""
    lines = np.zeros((20, planes, 9, 9))
    for number, (dx, dy) in enumerate([(1, 0), (0, 1), (1, 1), (1, -1)] * 5):
        for step in range(-(number // 4), 5 - number // 4):
            lines[number, plane, 4 + step * dy, 4 + step * dx] = 1
    return g("Relu", g("Conv", source, lines, np.full(20, -3.0), pads=[4] * 4))


def seer(g, source, planes, plane=0):
    """A policy that completes a four of that plane's stones."""
    return g("Conv", fours(g, source, planes, plane), np.ones((1, 20, 1, 1)))
