"""The gravity bot's layers, side by side, as text or as a picture."""

from collections.abc import Sequence
from typing import NamedTuple

from entrant.arena.views.kore_board import draw_layer
from entrant.engines.kore.state import State

_CELL, _GAP, _TITLE = 16, 24, 22
_COLOURS = {"gravity": "#1f5fa8", "danger": "#c0392b"}
_NEGATIVE = "#d98e04"


class Layer(NamedTuple):
    turn: int  # from now
    board: State  # as projected for that turn
    gravity: list[float]
    danger: list[float]


def _tops(layers: Sequence[Layer]) -> dict[str, float]:
    """Find each layer's greatest value over all turns, so that the turns share one scale."""
    return {name: max(max(getattr(each, name)) for each in layers) or 1 for name in _COLOURS}


def layers_text(layers: Sequence[Layer]) -> str:
    tops, lines = _tops(layers), []
    for layer in layers:
        width = max(2 * layer.board.size - 1, 36)
        columns = [
            [
                f"{name} in {layer.turn} turns (@ is {top:.0f})",
                *draw_layer(layer.board, getattr(layer, name), top),
            ]
            for name, top in tops.items()
        ]
        lines += [f"{a:{width}} | {b}".rstrip() for a, b in zip(*columns, strict=True)] + [""]
    return "\n".join(lines)


def layers_svg(layers: Sequence[Layer]) -> str:
    """Draw the layers as a picture.

    A row for each kind and a column for each turn. Pointing at a cell shows its value.
    """
    side, parts = layers[0].board.size * _CELL, []
    for row, (name, top) in enumerate(_tops(layers).items()):
        for column, layer in enumerate(layers):
            x, y = _GAP + column * (side + _GAP), _GAP + _TITLE + row * (side + _GAP + _TITLE)
            parts.append(f'<g transform="translate({x} {y})">{_panel(layer, name, top)}</g>')
    width, height = _GAP + len(layers) * (side + _GAP), _GAP + 2 * (side + _GAP + _TITLE)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>'
        f"{''.join(parts)}</svg>\n"
    )


def _panel(layer: Layer, name: str, top: float) -> str:
    board, side = layer.board, layer.board.size * _CELL
    parts = [f'<text y="-8">{name} in {layer.turn} turns (darkest: {top:.0f})</text>']
    for cell, value in enumerate(getattr(layer, name)):
        row, column = divmod(cell, board.size)
        parts.append(
            f'<rect x="{column * _CELL}" y="{row * _CELL}" width="{_CELL}" height="{_CELL}" '
            f'fill="{_NEGATIVE if value < 0 else _COLOURS[name]}" '
            f'fill-opacity="{min(abs(value) / top, 1) ** 0.5:.3f}">'
            f"<title>{value:.1f}</title></rect>"
        )
    marks = [(fleet.cell, str(fleet.owner)) for fleet in board.fleets()]
    for cell, mark in marks + [(y.cell, chr(ord("A") + y.owner)) for y in board.shipyards()]:
        row, column = divmod(cell, board.size)
        parts.append(
            f'<text x="{(column + 0.5) * _CELL}" y="{(row + 0.78) * _CELL}" text-anchor="middle" '
            f'font-weight="bold" stroke="white" stroke-width="2" paint-order="stroke" '
            f'pointer-events="none">{mark}</text>'
        )
    return "".join(parts) + f'<rect width="{side}" height="{side}" fill="none" stroke="#888"/>'
