"""Turns an ONNX net into a JSON one that compiled code runs."""

import os
from collections.abc import Mapping
from random import Random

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
from entrant.engines.gomoku.notation import Point
from entrant.engines.gomoku.policy_value import CallbackPolicyValue, NetworkPolicyValue

OTHER_SIZE = (9, 12)  # on which a net of free size must agree too
CHECKED_POSITIONS = 6
TOLERANCE = 5e-3  # of a value, and of the total difference between two policies


def from_onnx(path: str, options: Mapping[str, str]) -> Model:
    """``options`` are those of ``--model-option``; the model keeps them.

    The result has been checked against onnxruntime. InputError names what cannot be converted.
    """
    net = PolicyNet(path, options)
    with naming(path):
        settings = checked_settings(settings_among(options), MCTS)
        origin = net.net.metadata.get("origin", f"converted from {os.path.basename(path)}")
        with np.errstate(all="ignore"):  # a number that is not finite is refused below
            fields = _fields(net)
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
        if not net.size and _plays_any_size(net, model):
            return model
        size = net.size or PROBE_SIZE
        model["size"] = list(size)
        if not _agree(net, policy_value_net(model), size):
            raise InputError("cannot convert it: the result would differ from onnxruntime's")
    return model


def _fields(net: PolicyNet) -> Model:
    graph = graph_of(net.net.path)
    from entrant.bots.gomoku.onnx_operators import trace

    (width, height), count = net.size or PROBE_SIZE, len(net.planes.names)
    builder = ViewBuilder(count, (width, height))
    places = np.arange(height * width * count).reshape(height, width, count)
    outputs = trace(graph, builder, View(0, net.arrange(places)))
    views = [each if isinstance(each, View) else _constant(builder, each) for each in outputs]
    *values, policy = sorted(views, key=lambda view: view.places.size)
    try:
        if any(value.after for value in values):
            raise UnsupportedError("a value that comes from a softmax")
        value = builder.in_order(values[0]).layer if values else None
        fields = builder.fields(_policy_layer(builder, policy), value)
    except UnsupportedError as error:
        raise InputError(f"cannot convert its outputs: {error}") from None
    return {"softmax": bool(policy.after), **fields}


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


def _plays_any_size(net: PolicyNet, model: Model) -> bool:
    """A free size may be free in name alone, as when a dense layer follows."""
    try:
        converted = policy_value_net(model)
        net.check_size(OTHER_SIZE)
    except InputError:
        return False
    return _agree(net, converted, PROBE_SIZE) and _agree(net, converted, OTHER_SIZE)


def _agree(net: PolicyNet, converted: NetworkPolicyValue, size: Point) -> bool:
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
        if np.abs(priors[0] - priors[1]).sum() > TOLERANCE or not np.isclose(
            values[0], values[1], TOLERANCE, TOLERANCE
        ):
            return False
    return True
