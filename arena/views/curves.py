"""Learning curves as an SVG picture."""

from collections.abc import Mapping, Sequence
from xml.sax.saxutils import escape

_WIDTH, _HEIGHT, _LEFT, _TOP, _GAP = 640, 200, 60, 36, 76
_COLOURS = ("#1f5fa8", "#d98e04", "#2e8b57")
_MOST_POINTS = 1000

Panel = Mapping[str, Sequence[float]]  # a curve by name, with a value for each x


def curves_svg(x_name: str, xs: Sequence[float], panels: Sequence[Panel]) -> str:
    """One panel under another, each with its own scale from 0."""
    parts = [
        f'<g transform="translate({_LEFT} {_TOP + row * (_HEIGHT + _GAP)})">'
        f"{_panel(x_name, xs, panel)}</g>"
        for row, panel in enumerate(panels)
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH + _LEFT + 30}" '
        f'height="{len(panels) * (_HEIGHT + _GAP) + 10}" font-family="sans-serif" font-size="12">'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(parts)}</svg>\n'
    )


def _panel(x_name: str, xs: Sequence[float], panel: Panel) -> str:
    right = max(xs, default=0) or 1
    top = max((value for values in panel.values() for value in values), default=0) or 1
    parts = []
    for quarter in range(5):
        x, y = _WIDTH * quarter / 4, _HEIGHT * (1 - quarter / 4)
        parts += [
            f'<path d="M0 {y}H{_WIDTH}" stroke="#ddd"/>',
            f'<text x="-6" y="{y + 4}" text-anchor="end">{top * quarter / 4:.3g}</text>',
            f'<text x="{x}" y="{_HEIGHT + 16}" text-anchor="middle">{right * quarter / 4:g}</text>',
        ]
    parts.append(
        f'<text x="{_WIDTH / 2}" y="{_HEIGHT + 32}" text-anchor="middle">{escape(x_name)}</text>'
    )
    for number, (name, values) in enumerate(panel.items()):
        pairs = list(zip(xs, values, strict=True))[:: len(xs) // _MOST_POINTS + 1]
        points = " ".join(
            f"{x / right * _WIDTH:.1f},{_HEIGHT * (1 - y / top):.1f}" for x, y in pairs
        )
        colour = _COLOURS[number % len(_COLOURS)]
        parts.append(
            f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>'
        )
        parts.append(f'<text x="{number * 130}" y="-10" fill="{colour}">{escape(name)}</text>')
    return "".join(parts)
