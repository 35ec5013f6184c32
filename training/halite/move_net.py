"""The move net in NumPy, with its gradient. The critic is a net of the same form."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from entrant.engines.halite.planner import NET_SHAPES

Floats = NDArray[np.float32]
Shapes = Mapping[str, tuple[int, ...]]

SHIP_FEATURES, MOVE_FEATURES = NET_SHAPES["ship"][0], NET_SHAPES["move"][0]
_CRITIC_FIRST, _CRITIC_SECOND = 64, 32
CRITIC_SHAPES: Shapes = {
    "ship": (SHIP_FEATURES, _CRITIC_FIRST),
    "move": (0, _CRITIC_FIRST),  # it judges a ship, whatever its move
    "first_bias": (_CRITIC_FIRST,),
    "second": (_CRITIC_FIRST, _CRITIC_SECOND),
    "second_bias": (_CRITIC_SECOND,),
    "output": (_CRITIC_SECOND,),
}


def tensors_of(values: Floats, shapes: Shapes) -> dict[str, Floats]:
    """Return views of a net's flat values, by tensor."""
    parts = np.split(values, np.cumsum([math.prod(shape) for shape in shapes.values()])[:-1])
    return {name: part.reshape(shapes[name]) for name, part in zip(shapes, parts, strict=True)}


def new_net(shapes: Shapes, random: np.random.Generator) -> Floats:
    """Make a net for whitened inputs, whose output is 0 everywhere."""
    values = np.zeros(sum(map(math.prod, shapes.values())), np.float32)
    net = tensors_of(values, shapes)
    for name, inputs in (
        ("ship", SHIP_FEATURES),
        ("move", SHIP_FEATURES),
        ("second", len(net["second"])),
    ):
        net[name][:] = random.normal(0, 1 / math.sqrt(inputs), net[name].shape)
    return values


def run_net(
    net: Mapping[str, Floats], ships: Floats, moves: Floats
) -> tuple[Floats, Callable[[Floats], Floats]]:
    """Give an output for each move of each ship, and a function that backpropagates.

    That function takes the slope of each output, and returns the flat gradient.
    """
    count, choices, features = moves.shape
    rows = moves.reshape(count * choices, features)
    first = (rows @ net["move"]).reshape(count, choices, len(net["first_bias"]))
    first += (ships @ net["ship"] + net["first_bias"])[:, None]
    first = np.maximum(first, 0, out=first).reshape(len(rows), len(net["first_bias"]))
    second = np.maximum(first @ net["second"] + net["second_bias"], 0)

    def gradient(slopes: Floats) -> Floats:
        at_second = slopes.reshape(-1, 1) * net["output"] * (second > 0)
        at_first = at_second @ net["second"].T
        at_first *= first > 0
        at_ship = np.einsum("ijk->ik", at_first.reshape(count, choices, at_first.shape[1]))
        parts = ships.T @ at_ship, rows.T @ at_first, at_ship.sum(0)
        rest = first.T @ at_second, at_second.sum(0), slopes.ravel() @ second
        return np.concatenate([part.ravel() for part in (*parts, *rest)])

    return (second @ net["output"]).reshape(count, choices), gradient
