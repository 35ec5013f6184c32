"""Learning curves as an SVG picture."""

import math
from collections.abc import Iterable, Mapping, Sequence
from xml.sax.saxutils import escape

_WIDTH, _HEIGHT, _LEFT, _TOP, _GAP = 640, 200, 70, 36, 76
_COLOURS = ("#1f5fa8", "#d98e04", "#2e8b57", "#b0306a")
_MAX_POINTS = 1000
_MAX_DOTS = 40
_MAX_INTERVALS = 6

Curve = Sequence[tuple[float, float]]
Panel = Mapping[str, Curve]


class _Axis:
    """Spans the values, from one round number to another."""

    def __init__(self, values: Iterable[float]) -> None:
        values = list(values) or [0]
        low, high = min(values), max(values)
        if math.isclose(low, high, rel_tol=1e-6, abs_tol=1e-12):
            low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
        least = (high - low) / _MAX_INTERVALS
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * n for n in (1, 2, 5, 10) if power * n >= least)
        self.ticks = [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]

    def share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


def curves_svg(x_name: str, panels: Sequence[Panel]) -> str:
    """Draw panels of curves, one under another, each with a scale that fits its own curves."""
    across = _Axis(x for panel in panels for curve in panel.values() for x, _ in curve)
    parts = [
        f'<g transform="translate({_LEFT} {_TOP + row * (_HEIGHT + _GAP)})">'
        f"{_panel(x_name, across, panel)}</g>"
        for row, panel in enumerate(panels)
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH + _LEFT + 30}" '
        f'height="{len(panels) * (_HEIGHT + _GAP) + 10}" font-family="sans-serif" font-size="12">'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>\n'
    )


def _panel(x_name: str, across: _Axis, panel: Panel) -> str:
    up = _Axis(y for curve in panel.values() for _, y in curve)

    def left(x: float) -> str:
        return f"{_WIDTH * across.share(x):.1f}"

    def top(y: float) -> str:
        return f"{_HEIGHT * (1 - up.share(y)):.1f}"

    parts = [
        f'<path d="M0 {top(y)}H{_WIDTH}" stroke="{"#ddd" if y else "#999"}"/>'
        f'<text x="-6" y="{top(y)}" dy="4" text-anchor="end">{y:.8g}</text>'
        for y in up.ticks
    ]
    parts += [
        f'<text x="{left(x)}" y="{_HEIGHT + 16}" text-anchor="middle">{x:.10g}</text>'
        for x in across.ticks
    ]
    parts.append(
        f'<text x="{_WIDTH / 2}" y="{_HEIGHT + 32}" text-anchor="middle">{escape(x_name)}</text>'
    )
    legend = []
    for number, (name, curve) in enumerate(panel.items()):
        colour = _COLOURS[number % len(_COLOURS)]
        shown = [*curve[: -1 : len(curve) // _MAX_POINTS + 1], *curve[-1:]]
        points = " ".join(f"{left(x)},{top(y)}" for x, y in shown)
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )
        if len(shown) <= _MAX_DOTS:
            parts += [
                f'<circle cx="{left(x)}" cy="{top(y)}" r="3" fill="{colour}"/>' for x, y in shown
            ]
        legend.append(f'<tspan dx="{24 if number else 0}" fill="{colour}">{escape(name)}</tspan>')
    return f'{"".join(parts)}<text y="-12">{"".join(legend)}</text>'
