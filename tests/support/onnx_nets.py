"""Tiny ONNX files for tests."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save


def linear_net(path, weights, metadata=None, then="Identity"):
    matrix = np.asarray(weights, np.float32).reshape(len(weights), -1)
    graph = helper.make_graph(
        [helper.make_node("MatMul", ["x", "w"], ["sum"]), helper.make_node(then, ["sum"], ["y"])],
        "net",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, ["batch", matrix.shape[0]])],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, ["batch", matrix.shape[1]])],
        [numpy_helper.from_array(matrix, "w")],
    )
    return _save(graph, path, metadata)


def plane_net(path, plane_weights, size=("height", "width"), value=None, metadata=None):
    """Logits are a weighted sum of the planes at the cell to the left; the value is a constant."""
    kernel = np.zeros((1, len(plane_weights), 3, 3), np.float32)
    kernel[0, :, 1, 0] = plane_weights
    nodes = [
        helper.make_node("Conv", ["x", "w"], ["map"], pads=[1, 1, 1, 1]),
        helper.make_node("Flatten", ["map"], ["policy"]),
        helper.make_node("Identity", ["v"], ["value"]),
    ]
    graph = helper.make_graph(
        nodes,
        "net",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, [1, len(plane_weights), *size])],
        [
            helper.make_tensor_value_info("value", TensorProto.FLOAT, [1, 1]),
            helper.make_tensor_value_info("policy", TensorProto.FLOAT, [1, "cells"]),
        ],
        [
            numpy_helper.from_array(kernel, "w"),
            numpy_helper.from_array(np.array([[value or 0]], np.float32), "v"),
        ],
    )
    return _save(graph, path, {"output": "logits", **(metadata or {})})


def cell_net(path, weights, bias=0.0, metadata=None, batch=(1,), swapped=False):
    """A Halite policy: each cell's actions are a linear map of its planes, plus the last global."""
    matrix = np.asarray(weights, np.float32)
    last = np.zeros((19, matrix.shape[1]), np.float32)
    last[-1] = bias
    inputs = [
        helper.make_tensor_value_info("board", TensorProto.FLOAT, [*batch, 64, 64, len(matrix)]),
        helper.make_tensor_value_info("globals", TensorProto.FLOAT, [*batch, 19]),
    ]
    graph = helper.make_graph(
        [
            helper.make_node("MatMul", ["board", "w"], ["cells"]),
            helper.make_node("MatMul", ["globals", "g"], ["shift"]),
            helper.make_node("Add", ["cells", "shift"], ["logits"]),
            helper.make_node("Softmax", ["logits"], ["y"]),
        ],
        "net",
        inputs[::-1] if swapped else inputs,
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, [*batch, 64, 64, matrix.shape[1]])],
        [numpy_helper.from_array(matrix, "w"), numpy_helper.from_array(last, "g")],
    )
    return _save(graph, path, metadata)


def _save(graph, path, metadata):
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    helper.set_model_props(model, metadata or {})
    save(model, path)
    return str(path)
