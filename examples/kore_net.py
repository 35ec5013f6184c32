"""Writes a net for kore_net_bot.py, with its weights set directly. Needs the package onnx."""

import sys

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save

# A fleet passes each cell twice, but the farthest only once.
weights = np.array([[2], [2], [2], [2], [2], [2], [1]], np.float32)
graph = helper.make_graph(
    [helper.make_node("MatMul", ["kore", "weights"], ["worth"])],
    "trips",
    [helper.make_tensor_value_info("kore", TensorProto.FLOAT, ["trips", len(weights)])],
    [helper.make_tensor_value_info("worth", TensorProto.FLOAT, ["trips", 1])],
    [numpy_helper.from_array(weights, "weights")],
)
save(
    helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)]), sys.argv[1]
)
