"""Results as plain text."""

from collections.abc import Mapping
from typing import Any

from entrant.base.errors import printable

_COUNTS = ("wins", "draws", "losses", "forfeits", "fallbacks", "duplicates", "games")


def standings_table(results: Mapping[str, Any]) -> str:
    rows = [["player", *_COUNTS, "score", "Elo (95%)", "rating", "mean ms", "max ms"]]
    for player in results["players"]:
        known = player["elo"] is not None
        rows.append(
            [
                printable(player["name"]),
                *(str(player[key]) for key in _COUNTS),
                "-" if player["score"] is None else f"{player['score']:.1%}",
                f"{player['elo']:+.0f} +/- {player['elo_error']:.0f}" if known else "no estimate",
                f"{player['rating']:+.0f}" if known else "-",
                f"{player['mean_seconds'] * 1000:.1f}",
                f"{player['max_seconds'] * 1000:.1f}",
            ]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]
    return "\n".join(lines + standings_notes(results))


def standings_notes(results: Mapping[str, Any]) -> list[str]:
    """The lines under the table."""
    endings = ", ".join(f"{reason} {count}" for reason, count in results["endings"].items())
    lines = [f"games: {results['games']} ({endings or 'none finished'})"]
    if sprt := results.get("sprt"):
        lines += _sprt_lines(sprt, printable(results["players"][0]["name"]), results.get("pairs"))
    if "champion" in results:
        lines.append(f"champion: {printable(results['champion'])}")
    if not results["finished"]:
        lines.append("the run is not finished")
    for player in results["players"]:
        if count := player["games_with_warnings"]:
            name = printable(player["name"])
            lines.append(f"warning: in {count} games, fallback moves stood in for {name}")
    return lines


def _sprt_lines(sprt: Mapping[str, Any], name: str, pairs: list[int] | None) -> list[str]:
    verdicts = {
        "H1": f"H1 is accepted: {name} is nearer {sprt['elo1']:+g} than {sprt['elo0']:+g}",
        "H0": f"H0 is accepted: {name} is nearer {sprt['elo0']:+g} than {sprt['elo1']:+g}",
        None: "no verdict yet",
    }
    verdict = verdicts.get(sprt["verdict"], "no verdict: the games only repeat; add openings")
    bounds = "({:.2f}, {:.2f})".format(*sprt["bounds"])
    lines = [f"pairs, from two losses to two wins: {', '.join(map(str, pairs))}"] if pairs else []
    if count := sprt.get("games_with_fallbacks"):
        verdict += f"; this rests on {count} games in which fallbacks stood in for a bot"
    return [*lines, f"SPRT in {sprt['model']} Elo: LLR {sprt['llr']:.2f} {bounds}; {verdict}"]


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
