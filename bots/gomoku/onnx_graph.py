"""Follows an ONNX graph from its input to the outputs that are wanted."""

from collections.abc import Sequence
from graphlib import TopologicalSorter
from typing import Any

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

from entrant.base.errors import InputError, printable, quote
from entrant.bots.gomoku.net_views import LayoutError, UnsupportedError, View, ViewBuilder
from entrant.bots.gomoku.onnx_operators import OPERATORS, Call, Tensor
from entrant.bots.gomoku.onnx_quantised import spelt_out

# These only move elements about, so they can be run on a view's places.
REARRANGING = (
    *("Expand", "Flatten", "Gather", "Reshape", "Slice", "Split"),
    *("Squeeze", "Tile", "Transpose", "Unsqueeze"),
)
MEASURING = ("Shape", "Size")
_AFTER_A_SOFTMAX = ("Identity", "Cast", "Exp", "Log")
_ROUNDING = ("QuantizeLinear", "DynamicQuantizeLinear")
_FLATTENS = "does not treat each cell alike"
_DEQUANTISING_OPSET = 19  # the first for which onnx has a reference of DequantizeLinear


def trace(
    model: onnx.ModelProto, net: ViewBuilder, planes: View, outputs: Sequence[str] = ()
) -> list[Tensor]:
    """Give these outputs, or all. What does not depend on the board is worked out here and now."""
    graph = model.graph
    opsets = {opset.domain: opset.version for opset in model.opset_import}
    known: dict[str, Any] = {t.name: onnx.numpy_helper.to_array(t) for t in graph.initializer}
    (source,) = [each.name for each in graph.input if each.name not in known]
    outputs = outputs or [output.name for output in graph.output]
    nodes = list(spelt_out(_needed(graph, outputs)))
    _name_the_unknown(nodes, source)
    known[source] = planes
    movers: dict[str, onnx.NodeProto] = {}  # by tensor, the last operator that moved its cells
    for node in nodes:
        try:
            operands = [known[name] if name else None for name in node.input]
            results = _results(Call(net, node, operands), node, opsets)
        except (UnsupportedError, ValueError, LookupError, TypeError) as error:  # or numpy's
            how = error if isinstance(error, UnsupportedError) else "with these operands"
            if isinstance(error, LayoutError) and (mover := movers.get(node.input[0])):
                does = "moves cells about" if mover.op_type in REARRANGING else _FLATTENS
                how, node = f"before a {node.op_type}, since it {does}", mover
            place = f" (node {quote(node.name)})" if node.name else ""
            raise InputError(f"cannot convert the operator {node.op_type} {how}{place}") from None
        known.update(zip(node.output, results, strict=False))
        earlier = (movers[name] for name in node.input if name in movers)
        if mover := node if _moves_cells(net, node, operands, results[0]) else next(earlier, None):
            movers |= dict.fromkeys(node.output, mover)
    return [known[name] for name in outputs]


def least_bits(model: onnx.ModelProto) -> int:
    """Say in how few bits the net holds a number that depends on the board: 8, 16 or 32."""
    if any(node.op_type in _ROUNDING for node in model.graph.node):
        return 8
    types = {tensor.data_type for tensor in model.graph.initializer}
    types |= {a.i for node in model.graph.node for a in node.attribute if a.name == "to"}
    return 16 if onnx.TensorProto.FLOAT16 in types else 32


def _needed(graph: onnx.GraphProto, outputs: Sequence[str]) -> list[onnx.NodeProto]:
    """List the nodes that the outputs depend on, each after its inputs, as files may not."""
    makers = {name: at for at, node in enumerate(graph.node) for name in node.output if name}
    before: dict[int, list[int]] = {}
    pending = [makers[name] for name in outputs if name in makers]
    for at in pending:
        if at not in before:
            before[at] = [makers[name] for name in graph.node[at].input if name in makers]
            pending += before[at]
    if all(earlier < at for at in before for earlier in before[at]):
        return [graph.node[at] for at in sorted(before)]
    return [graph.node[at] for at in TopologicalSorter(before).static_order()]


def _moves_cells(
    net: ViewBuilder, node: onnx.NodeProto, operands: Sequence[Any], result: Tensor
) -> bool:
    """Tell whether an operator rearranges a tensor, or makes one row of all the board's cells."""
    if not isinstance(result, View):
        return False
    if node.op_type in REARRANGING:
        return True
    spatial = any(isinstance(each, View) and net.layers[each.layer].spatial for each in operands)
    return spatial and not net.layers[result.layer].spatial


def _name_the_unknown(nodes: Sequence[onnx.NodeProto], source: str) -> None:
    varying, unknown = {source}, []
    for node in nodes:
        nested = any(each.HasField("g") for each in node.attribute)
        if nested or (varying & set(node.input) and node.op_type not in MEASURING):
            varying.update(filter(None, node.output[: 1 if node.op_type in _ROUNDING else None]))
            if node.domain not in ("", "ai.onnx") or node.op_type not in (*OPERATORS, *REARRANGING):
                unknown.append(printable(".".join(filter(None, [node.domain, node.op_type]))))
    if unknown := list(dict.fromkeys(unknown)):
        raise InputError(
            f"cannot convert the operator{'s' * (len(unknown) > 1)} {', '.join(unknown)}"
        )


def _results(call: Call, node: onnx.NodeProto, opsets: dict[str, int]) -> list[Tensor]:
    views = [each for each in call.operands if isinstance(each, View)]
    if views and call.name not in (*REARRANGING, *MEASURING):
        if views[0].after and call.name in ("QuantizeLinear", "DequantizeLinear"):
            return [views[0]]  # the pair only rounds the probabilities
        if any(view.after for view in views) and call.name not in _AFTER_A_SOFTMAX:
            raise UnsupportedError("after a softmax")
        scale_and_zero = np.ones((), np.float32), np.zeros((), np.uint8)
        return [_for_one_of_the_batch(call, views), *scale_and_zero * (call.name in _ROUNDING)]
    feed = {
        name: each.places if isinstance(each, View) else each
        for name, each in zip(node.input, call.operands, strict=True)
        if name
    }
    if call.name == "DequantizeLinear":
        opsets = opsets | {"": max(opsets.get("", 0), _DEQUANTISING_OPSET)}
    try:
        results: Any = ReferenceEvaluator(node, opsets=opsets).run(None, feed)
    except Exception:  # its errors share no narrower base
        raise UnsupportedError("with these operands") from None
    if not views or call.name in MEASURING:
        return list(results)
    return [call.view._replace(places=np.asarray(places)) for places in results]


def _for_one_of_the_batch(call: Call, views: Sequence[View]) -> View:
    """Apply an operator to a fixed batch, whose rows are all copies of one board.

    The operator is traced for one row, which then stands for all of them.
    """
    shapes = {(view.places.ndim, view.places.shape[:1]) for view in views}
    rows = len(views[0].places) if len(shapes) == 1 and views[0].places.ndim else 1
    if rows == 1 or any(np.ptp(view.places, axis=0).any() for view in views):
        return OPERATORS[call.name](call)
    call.operands = [
        each._replace(places=each.places[:1]) if isinstance(each, View) else each
        for each in call.operands
    ]
    if call.name in ("Concat", "Where"):  # their constants may have a row for each of the batch
        rank = views[0].places.ndim
        call.operands = [
            each[:1] if isinstance(each, np.ndarray) and each.ndim == rank else each
            for each in call.operands
        ]
    result = OPERATORS[call.name](call)
    if result.places.shape[:1] != (1,):
        raise UnsupportedError("across the batch")
    return result._replace(places=np.repeat(result.places, rows, axis=0))
