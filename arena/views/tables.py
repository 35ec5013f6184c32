"""Results as plain text."""

from collections.abc import Mapping
from typing import Any

from entrant.base.errors import printable

_COUNTS = ("wins", "draws", "losses", "forfeits")


def standings_table(results: Mapping[str, Any]) -> str:
    rows = [["player", *_COUNTS, "score", "Elo (95%)", "mean ms", "max ms"]]
    for player in results["players"]:
        known = player["elo"] is not None
        rows.append(
            [
                printable(player["name"]),
                *(str(player[key]) for key in _COUNTS),
                "-" if player["score"] is None else f"{player['score']:.1%}",
                f"{player['elo']:+.0f} +/- {player['elo_error']:.0f}" if known else "no estimate",
                f"{player['mean_seconds'] * 1000:.1f}",
                f"{player['max_seconds'] * 1000:.1f}",
            ]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]
    endings = ", ".join(f"{reason} {count}" for reason, count in results["endings"].items())
    lines.append(f"games: {results['games']} ({endings or 'none finished'})")
    for player in results["players"]:
        if count := player["games_with_warnings"]:
            name = printable(player["name"])
            lines.append(f"warning: in {count} games, fallback moves stood in for {name}")
    return "\n".join(lines)


def fact_list(facts: Mapping[str, object], indent: str = "") -> str:
    """One ``name: value`` line per known fact."""
    lines = []
    for key, value in facts.items():
        label = f"{indent}{key.replace('_', ' ')}:"
        if isinstance(value, Mapping):
            lines += [label, fact_list(value, indent + "  ")]
        elif value is not None:
            lines.append(printable(f"{label} {value}"))
    return "\n".join(lines)
