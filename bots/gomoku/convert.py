"""Turns an ONNX net into a JSON one that compiled code runs."""

import os
from collections.abc import Mapping
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from entrant.base.errors import InputError, naming
from entrant.bots.gomoku.conventions import settings_among
from entrant.bots.gomoku.net_views import UnsupportedError, View, ViewBuilder
from entrant.bots.gomoku.network import policy_value_net
from entrant.bots.gomoku.policy_net import PolicyNet
from entrant.bots.gomoku.probe import PROBE_SIZE, random_position
from entrant.bots.gomoku.settings import MCTS
from entrant.bots.model import Model, new_model
from entrant.bots.onnx_net import graph_of
from entrant.bots.settings import checked_settings
from entrant.bots.value_heads import are_probabilities, worths
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.notation import Point
from entrant.engines.gomoku.policy_value import CallbackPolicyValue, NetworkPolicyValue

if TYPE_CHECKING:
    import onnx

OTHER_SIZE = (9, 12)  # on which a net of free size must agree too
CHECKED_POSITIONS = 6
TOLERANCE = 5e-3  # of a value, and of the total difference between two policies
TOLERANCES = {32: TOLERANCE, 16: 0.04, 8: 0.25}  # by the fewest bits in which the net computes


def from_onnx(path: str, options: Mapping[str, str]) -> Model:
    """Convert an ONNX net to a JSON model, and check the result against onnxruntime.

    ``options`` are those of ``--model-option``, which the model keeps. InputError names whatever
    cannot be converted.
    """
    net = PolicyNet(path, options)
    with naming(path):
        settings = checked_settings(settings_among(options), MCTS)
        origin = net.net.metadata.get("origin", f"converted from {os.path.basename(path)}")
        with np.errstate(all="ignore"):  # a number that is not finite is refused below
            fields = _fields(net, graph := graph_of(path))
        tolerance = _tolerance(graph)
        model = new_model(
            "gomoku",
            "network",
            origin,
            size=None,
            planes=list(net.planes.names),
            **net.conventions,
            search=settings,
            **fields,
        )
        if not net.size and _plays_any_size(net, model, tolerance):
            return model
        size = net.size or PROBE_SIZE
        model["size"] = list(size)
        if not _agree(net, policy_value_net(model), size, tolerance):
            raise InputError("cannot convert it: the result would differ from onnxruntime's")
    return model


def _fields(net: PolicyNet, graph: "onnx.ModelProto") -> Model:
    from entrant.bots.gomoku.onnx_graph import trace

    (width, height), count = net.size or PROBE_SIZE, len(net.planes.names)
    builder = ViewBuilder(count, (width, height))
    places = net.arrange(np.arange(height * width * count).reshape(height, width, count))
    planes = View(0, np.repeat(places, net.net.batch or 1, axis=0))
    chosen = [at for at in (net.policy_output, net.value_output) if at is not None]
    outputs = trace(graph, builder, planes, [net.net.output_names[at] for at in chosen])
    views = [each if isinstance(each, View) else _constant(builder, each) for each in outputs]
    policy, *values = (
        view._replace(places=np.split(view.places.ravel(), net.net.batch or 1)[0]) for view in views
    )
    try:
        value = _value_layer(net, builder, values[0]) if values else None
        fields = builder.fields(_policy_layer(builder, policy), value)
    except UnsupportedError as error:
        raise InputError(f"cannot convert its outputs: {error}") from None
    return {"softmax": bool(policy.after), **fields}


def _value_layer(net: PolicyNet, builder: ViewBuilder, head: View) -> int:
    """Make a layer of one number from -1 to 1, as ``value_of`` does."""
    if head.after:
        raise UnsupportedError(f"a value that comes from a {head.after} over other numbers too")
    if head.places.size > 1:
        board = Board(size=net.size or PROBE_SIZE)
        sample = net.outputs(net.planes.encode(board), board.size)[net.value_output or 0]
        chances = head if are_probabilities(sample) else builder.softmax(head, 0)
        head = builder.linear(chances, worths(net.reading["outcomes"], head.places.size)[:, None])
    elif net.reading["range"] == "0..1":
        head = builder.affine(head, 2, -1)
    return builder.in_order(head).layer


def _tolerance(graph: "onnx.ModelProto") -> float:
    """Allow for the rounding that onnxruntime does in the net's own types, and we do not."""
    from entrant.bots.gomoku.onnx_graph import least_bits

    return TOLERANCES[least_bits(graph)]


def _constant(builder: ViewBuilder, values: np.ndarray) -> View:
    row = builder.add("mean", 0)
    weights = np.zeros((builder.layers[row].channels, values.size))
    return View(builder.weigh(row, weights, values.ravel()), np.arange(values.size))


def _policy_layer(builder: ViewBuilder, view: View) -> int:
    view = View(view.layer, view.places.ravel()[: builder.cells])  # one more is for a pass
    cells, channels = builder.locate(view)
    if np.array_equal(cells, builder.grid.ravel()) and not np.ptp(channels):
        return builder.select(view.layer, channels[:1])
    return builder.in_order(view).layer


def _plays_any_size(net: PolicyNet, model: Model, tolerance: float) -> bool:
    """Tell whether the converted net really works on other board sizes.

    An ONNX file may declare a free size that it cannot take, as when a dense layer follows.
    """
    try:
        converted = policy_value_net(model)
        net.check_size(OTHER_SIZE)
    except InputError:
        return False
    return all(_agree(net, converted, size, tolerance) for size in (PROBE_SIZE, OTHER_SIZE))


def _agree(net: PolicyNet, converted: NetworkPolicyValue, size: Point, tolerance: float) -> bool:
    random, original = Random(0), CallbackPolicyValue(net, net.planes)
    for number in range(CHECKED_POSITIONS):
        board = random_position(size, number * size[0] * size[1] // 20 + number, random)
        try:
            answers = original.judge(board), converted.judge(board)
        except ValueError as error:
            raise InputError(str(error)) from None
        logits = np.array([policy for policy, _ in answers])
        priors = np.exp(logits - logits.max(axis=1, keepdims=True))
        priors /= priors.sum(axis=1, keepdims=True)
        values = [value or 0.0 for _, value in answers]
        alike = np.abs(priors[0] - priors[1]).sum() <= tolerance
        if tolerance > TOLERANCE:  # rounding can break a tie between two sharp peaks
            alike |= np.ptp(logits[0] - logits[1]) <= tolerance * np.ptp(logits[0]) / 3
        if not (alike and np.isclose(values[0], values[1], tolerance, tolerance)):
            return False
    return True
