"""ONNX tensors as views of a JSON net's layers.

A view says, for each element of a tensor, where in a layer it lies. Reshaping, transposing and
slicing therefore cost nothing: they rearrange the view, and the next weights absorb the order.
"""

from itertools import product
from typing import NamedTuple

import numpy as np

from entrant.base.limits import MAX_JSON_NET_WEIGHTS
from entrant.bots.gomoku.net_builder import Array, NetBuilder
from entrant.engines.gomoku.notation import Point


class UnsupportedError(Exception):
    """A use of an operator that the compiled nets have no layer for. The message says which."""


class LayoutError(UnsupportedError):
    """An earlier operator has moved a tensor's cells in a way that a convolution cannot follow."""


class View(NamedTuple):
    layer: int
    places: Array  # cell * channels + channel, in the tensor's shape
    after: str = ""  # "Softmax" or "LogSoftmax", which only an output may have had
    never_positive: bool = False


class ViewBuilder(NetBuilder):
    def __init__(self, planes: int, size: Point) -> None:
        super().__init__(planes, size[0] * size[1])
        self.grid = np.arange(self.cells).reshape(size[1], size[0])

    def locate(self, view: View) -> tuple[Array, Array]:
        """Return each element's cell, and its channel."""
        return np.divmod(view.places, self.layers[view.layer].channels)

    def spans_cells(self, view: View, axis: int) -> bool:
        return bool(np.ptp(self.locate(view)[0], axis).any())

    def at(self, layer: int, cells: Array | int, channels: Array) -> View:
        return View(layer, np.asarray(cells * self.layers[layer].channels + channels))

    def linear(self, view: View, matrix: Array) -> View:
        """Multiply a view's last axis by a matrix ``[inputs, outputs]``."""
        outputs = np.arange(matrix.shape[1])
        cells, channels = self.locate(view)
        rows = channels.reshape(-1, channels.shape[-1])
        layer = view.layer
        if len(rows) == 1:
            layer, rows, cells = self.flatten(layer), view.places.reshape(1, -1), cells * 0
        elif not self.layers[layer].spatial or np.ptp(cells, -1).any() or np.ptp(rows, 0).any():
            raise UnsupportedError("over this axis")
        weights = self.spread(layer, rows[0], matrix)
        weights = weights[None, None] if self.layers[layer].spatial else weights
        return self.at(self.weigh(layer, weights, np.zeros(len(outputs))), cells[..., :1], outputs)

    def spread(self, layer: int, channels: Array, weights: Array) -> Array:
        """Widen weights for some of a layer's channels to all of them, with zeros for the rest."""
        if self.layers[layer].channels * weights[0].size > MAX_JSON_NET_WEIGHTS:
            raise UnsupportedError("at this size")
        whole = np.zeros((self.layers[layer].channels, *weights.shape[1:]), np.float32)
        if len(set(channels.tolist())) == len(channels):
            whole[channels] = weights
        else:
            np.add.at(whole, channels, weights)
        return whole

    def in_order(self, view: View) -> View:
        """Return the same tensor as a view of a whole layer that is one row, in order."""
        count, layer = view.places.size, self.flatten(view.layer)
        places = np.arange(count)
        if self.layers[layer].channels != count or (view.places.ravel() != places).any():
            if count * count > MAX_JSON_NET_WEIGHTS:
                raise UnsupportedError("at this size")
            selection = np.eye(count, dtype=np.float32)
            layer = self.linear(View(layer, view.places.ravel()), selection).layer
        return View(layer, places.reshape(view.places.shape))

    def select(self, layer: int, channels: Array) -> int:
        """Return a layer of just these channels."""
        if np.array_equal(channels, np.arange(self.layers[layer].channels)):
            return layer
        weights = self.spread(layer, channels, np.eye(len(channels)))
        weights = weights[None, None] if self.layers[layer].spatial else weights
        return self.weigh(layer, weights, np.zeros(len(channels)))

    def by_channel(self, view: View, *constants: Array) -> tuple[View, list[Array]]:
        """Reduce constants that broadcast against a view to a number for each channel."""
        places, *values = np.broadcast_arrays(view.places, *constants)
        view = View(view.layer, places)
        # Each form gives more of the elements a channel of their own.
        for recast in (None, self._flat, self.in_order):
            candidate = recast(view) if recast else view
            _, channels = self.locate(candidate)
            tables = np.zeros((len(values), self.layers[candidate.layer].channels), np.float32)
            tables[:, channels] = values
            if np.array_equal(tables[:, channels], np.array(values, np.float32), equal_nan=True):
                break
        return candidate, list(tables)

    def affine(self, view: View, factors: Array | float, shifts: Array | float) -> View:
        view, tables = self.by_channel(view, np.asarray(factors), np.asarray(shifts))
        return View(self.scale(view.layer, *tables), view.places)

    def apply(self, operation: str, view: View) -> View:
        return View(self.add(operation, view.layer), view.places)

    def leaky(self, view: View, slopes: Array | float) -> View:
        view, (table,) = self.by_channel(view, np.asarray(slopes))
        return View(self.add("leaky", view.layer, weights=table), view.places)

    def combine(self, operation: str, first: View, second: View) -> View:
        """Apply an operation to two views, element by element. One row may stand for every cell."""
        places = np.broadcast_arrays(first.places, second.places)
        views = [View(first.layer, places[0]), View(second.layer, places[1])]
        cells, channels = zip(*map(self.locate, views), strict=True)
        mapped = [cells[n] for n in (0, 1) if self.layers[views[n].layer].spatial]
        if mapped and not np.array_equal(mapped[0], mapped[-1]):
            return self.combine(operation, *map(self._flat, views))
        keys = np.stack(channels, axis=-1).reshape(-1, 2)
        pairs, order = np.unique(keys, axis=0, return_inverse=True)
        layers = [self.select(views[n].layer, pairs[:, n]) for n in (0, 1)]
        result = self.add(operation, *layers)
        return self.at(result, mapped[0] if mapped else 0, order.reshape(places[0].shape))

    def softmax(self, view: View, axis: int, logarithm: bool = False) -> View:
        """Build a softmax over a few numbers: each is the sigmoid of its lead over the others."""
        rolled = (np.roll(view.places, step, axis) for step in range(1, view.places.shape[axis]))
        rest, *others = (View(view.layer, places) for places in rolled)
        for other in others:  # log(e^a + e^b) is a + softplus(b - a)
            rest = self.combine("add", rest, self.apply("softplus", self.subtract(other, rest)))
        if logarithm:
            return self.affine(self.apply("softplus", self.subtract(rest, view)), -1, 0)
        return self.apply("sigmoid", self.subtract(view, rest))

    def subtract(self, first: View, second: View) -> View:
        return self.combine("add", first, self.affine(second, -1, 0))

    def clip(self, view: View, least: float | None, most: float | None) -> View:
        for sign, bound in (1, least), (-1, most):
            # A larger bound would round the other numbers away.
            if bound is not None and abs(bound) < 1e4:
                excess = self.apply("relu", self.affine(view, sign, -sign * bound))
                view = self.affine(excess, sign, bound)
        return view

    def concatenate(self, views: list[View], axis: int) -> View:
        if not all(self.layers[view.layer].spatial for view in views):
            views = [self._flat(view) for view in views]
        layer, starts = views[0].layer, {views[0].layer: 0}
        for view in views:
            if view.layer not in starts:
                starts[view.layer] = self.layers[layer].channels
                layer = self.add("join", layer, view.layer)
        parts = []
        for view in views:
            cells, channels = self.locate(view)
            parts.append(self.at(layer, cells, channels + starts[view.layer]).places)
        return View(layer, np.concatenate(parts, axis))

    def pool(self, operation: str, view: View, axes: tuple[int, ...], keep: bool) -> View:
        cells, channels = self.locate(view)
        count = np.prod([cells.shape[axis] for axis in axes])
        whole = count == self.cells == len(np.unique(cells))
        if not whole or np.ptp(channels, axes).any():
            raise UnsupportedError("other than over the whole board")
        return View(self.add(operation, view.layer), np.asarray(channels.max(axes, keepdims=keep)))

    def convolve(self, view: View, kernel: Array, pads: list[int]) -> View:
        """Add a convolution.

        ``kernel`` is ``[inputs, height, width, outputs]``, and ``pads`` are in ONNX's order.

        A convolution with too little padding is made over the whole board, and viewed in part. Over
        a mirror image of the board, it is made with the mirrored kernel.
        """
        cells, channels = self.locate(view)
        if not self.layers[view.layer].spatial and view.places.shape[2:] == kernel.shape[1:3] == (
            1,
            1,
        ):
            row = self.linear(View(view.layer, view.places.reshape(1, -1)), kernel[:, 0, 0])
            return View(row.layer, row.places[..., None, None])
        if len(cells) != 1 or np.ptp(cells, 1).any() or np.ptp(channels, (2, 3)).any():
            raise LayoutError("on a tensor that is not laid out as the board")
        for down, across, swapped in product((1, -1), (1, -1), (False, True)):
            turn = (slice(None, None, down), slice(None, None, across))
            part = cells[0, 0][turn].T if swapped else cells[0, 0][turn]
            top, left = divmod(int(part[0, 0]), self.grid.shape[1])
            if np.array_equal(part, self.grid[top:, left:][: len(part), : part.shape[1]]):
                break
        else:
            raise LayoutError("on a tensor that is not laid out as the board")
        kernel, sides = kernel[:, *turn], [pads[::2][::down], pads[1::2][::across]]
        if swapped:
            kernel, sides = kernel.swapaxes(1, 2), sides[::-1]
        if any(pads) and part.size < self.cells:
            raise UnsupportedError("with padding, after one without")
        margins, kept = zip(
            *map(_centring, kernel.shape[1:3], *zip(*sides, strict=True)), strict=True
        )
        weights = self.spread(view.layer, channels[0, :, 0, 0], kernel).transpose(1, 2, 0, 3)
        weights = np.pad(weights, [*margins, (0, 0), (0, 0)])
        layer = self.weigh(view.layer, weights, np.zeros(kernel.shape[3]))
        result = (part[kept].T if swapped else part[kept])[turn]
        return self.at(layer, result, np.arange(kernel.shape[3]).reshape(1, -1, 1, 1))

    def _flat(self, view: View) -> View:
        return View(self.flatten(view.layer), view.places)


def _centring(side: int, before: int, after: int) -> tuple[tuple[int, int], slice]:
    """Work out the zeros that centre a kernel on one axis, and which of its outputs to keep."""
    if before + after >= side:
        raise UnsupportedError("with padding that enlarges the board")
    back = min(max(side // 2, before), side - 1 - after)  # how far the kernel reaches
    ahead = side - 1 - back
    zeros = max(ahead - back, 0), max(back - ahead, 0)
    return zeros, slice(back - before, after - ahead or None)
