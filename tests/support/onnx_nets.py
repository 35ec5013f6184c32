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
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    helper.set_model_props(model, metadata or {})
    save(model, path)
    return str(path)
