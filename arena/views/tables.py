"""Results as plain text."""

from collections.abc import Collection, Mapping
from statistics import fmean
from typing import Any

from rich.cells import cell_len

from entrant.arena.views.rating_notes import rating_notes
from entrant.base.errors import printable

Results = Mapping[str, Any]
Rows = list[list[str]]

_CROSSTABLE_COLUMNS = 12
_ORDINALS = {1: "1st", 2: "2nd", 3: "3rd"}
_FAULTS = ("forfeits", "fallbacks", "duplicates")
_COUNTS = ("wins", "draws", "losses", *_FAULTS, "games")


def standings_table(results: Results, *, idle: bool = True, width: int | None = None) -> str:
    """Lay out the ranked table, the placings, the crosstable and the notes.

    ``idle`` is whether to list the players who have no games. To fit a ``width``, the ranked table
    loses the columns that say least.
    """
    ranked = [p for p in ranking(results) if idle or results["players"][p]["games"]]
    players = [results["players"][player] for player in ranked]
    blocks = [
        _fitted(_main_table(players), width),
        _placings(players),
        _figures(players),
        *_crosstable(results, ranked),
    ]
    tables = ["\n".join(_aligned(rows)) for rows in blocks if rows]
    gap = "\n\n" if tables[1:] else "\n"
    return gap.join([*tables, "\n".join(standings_notes(results))])


def split_tables(results: Results, *, width: int | None = None) -> str:
    """Lay out a table for each value of the key that the games are split by, and one for all."""
    parts = [
        f"== {printable(results['by'])} {printable(value)} ==\n"
        + standings_table({**part, "finished": True}, idle=False, width=width)
        for value, part in results["splits"].items()
    ]
    return "\n\n".join([*parts, f"== all games ==\n{standings_table(results, width=width)}"])


def ranking(results: Results) -> list[int]:
    """List the players, the best first. Those that no games connect are not mixed."""
    players, sets = results["players"], results.get("connected", ())
    homes = {name: number for number, names in enumerate(sets) for name in names}

    def key(number: int) -> tuple[float, ...]:
        player = players[number]
        merits = (player.get(merit) or 0 for merit in ("rating", "score", "mean_game_score"))
        return homes.get(player["name"], len(sets)), not player["games"], *(-m for m in merits)

    return sorted(range(len(players)), key=key)


def _main_table(players: list[Results]) -> Rows:
    rows = [["player", *_COUNTS, "score", "Elo (95%)", "rating (95%)", "mean ms", "max ms"]]
    for player in players:
        untimed = player["games"] and not player.get("moves", 1)  # as under an outside referee
        times = (player[key] * 1000 for key in ("mean_seconds", "max_seconds"))
        rows.append(
            [
                printable(player["name"]),
                *(str(player.get(key, "-")) for key in _COUNTS),
                "-" if player["score"] is None else f"{player['score']:.1%}",
                _elo(player),
                _estimate(player["rating"], player.get("rating_error")) or "-",
                *("-" if untimed else f"{time:.1f}" for time in times),
            ]
        )
    return rows


def _fitted(rows: Rows, width: int | None) -> Rows:
    columns = {title: cells for title, *cells in zip(*rows, strict=True)}
    faultless = [title for title in _FAULTS if set(columns[title]) == {"0"}]
    for title in [*faultless, "max ms", "mean ms", "Elo (95%)", "draws", "losses", "wins"]:
        if width and len(_aligned(rows)[0]) > width:
            at = rows[0].index(title)
            rows = [row[:at] + row[at + 1 :] for row in rows]
    return rows


def _elo(player: Results) -> str:
    """Give both ends of the interval, which can be too lopsided for one margin to describe."""
    if player["elo"] is None:
        return "no estimate"
    ends = " to ".join(f"{round(end):+}" for end in player.get("elo_interval", ()))
    return f"{round(player['elo']):+}" + f" ({ends})" * bool(ends)


def _estimate(value: float | None, error: float | None) -> str:
    if value is None:
        return ""
    return f"{round(value):+}" + ("" if error is None else f" +/- {error:.0f}")


def _placings(players: list[Results]) -> Rows:
    """Give the places in games of more than two seats, and the game's own score."""
    places = range(1, len(players[0].get("placings") or ()) + 1)
    scored = any(player.get("mean_game_score") is not None for player in players)
    if not places and not scored:
        return []
    titles = [_ORDINALS.get(place, f"{place}th") for place in places]
    rows = [["player", *titles, *["mean place"] * bool(places), *["mean score"] * scored]]
    for player in players:
        counts, score = player["placings"] or (), player["mean_game_score"]
        row = [printable(player["name"]), *map(str, counts)]
        if places:
            row.append(f"{fmean(places, counts):.2f}" if any(counts) else "-")
        if scored:
            row.append("-" if score is None else f"{score:.1f}")
        rows.append(row)
    return rows


def _figures(players: list[Results]) -> Rows:
    """Give the mean of each figure that the referee reports about a seat."""
    means = [player.get("figures", {}) for player in players]
    names = list(dict.fromkeys(name for each in means for name in each))
    rows = [["mean of", *map(printable, names)]]
    for player, own in zip(players, means, strict=True):
        cells = (f"{own[name]:.6g}" if name in own else "-" for name in names)
        rows.append([printable(player["name"]), *cells])
    return rows if names else []


def _crosstable(results: Results, ranked: list[int]) -> list[Rows]:
    """Give the row's points against the column, out of their meetings, some columns at a time."""
    table, players = results.get("crosstable"), results["players"]
    # With two players, the main table already says it all.
    duel = len(ranked) == 2 and not players[0].get("placings")
    if not table or duel or not any(any(cell) for row in table for cell in row):
        return []
    blocks = []
    for start in range(0, len(ranked), _CROSSTABLE_COLUMNS):
        columns = ranked[start : start + _CROSSTABLE_COLUMNS]
        rows = [["crosstable", *(str(start + 1 + column) for column in range(len(columns)))]]
        for rank, player in enumerate(ranked, 1):
            label = f"{rank:{len(str(len(ranked)))}} {printable(players[player]['name'])}"
            rows.append([label, *(_meetings(*table[player][other]) for other in columns)])
        blocks.append(rows)
    return blocks


def _meetings(ahead: int, level: int, behind: int) -> str:
    games = ahead + level + behind
    return f"{ahead + level // 2}{'.5' * (level % 2)}/{games}" if games else "-"


def _aligned(rows: Rows) -> list[str]:
    return aligned_left(rows, right=range(1, len(rows[0]))).split("\n")


def aligned_left(rows: Rows, right: Collection[int] = ()) -> str:
    """Pad the cells into columns. A name's characters may be twice as wide as others."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - cell_len(cell))
        return padding + cell if column in right else cell + padding

    return "\n".join("  ".join(map(padded, range(len(row)), row)).rstrip() for row in rows)


def standings_notes(results: Mapping[str, Any]) -> list[str]:
    """Return the lines under the table."""
    endings = ", ".join(f"{reason} {count}" for reason, count in results["endings"].items())
    lines = [printable(f"games: {results['games']} ({endings or 'none finished'})")]
    if void := results.get("void_games"):
        lines.append(f"void games: {void} more, in which the referee failed; they count for nobody")
    if sprt := results.get("sprt"):
        lines += _sprt_lines(sprt, printable(results["players"][0]["name"]), results.get("pairs"))
    if "champion" in results:
        lines.append(f"champion: {printable(results['champion'])}")
    lines += rating_notes(results)
    if runs := results.get("runs"):
        lines += [printable(f"{r['folder']} is not finished") for r in runs if not r["finished"]]
    elif not results["finished"]:
        lines.append("the run is not finished")
    for player in results["players"]:
        if count := player["games_with_warnings"]:
            name = printable(player["name"])
            lines.append(f"warning: in {_games(count)}, fallback moves stood in for {name}")
    return lines


def _games(count: int) -> str:
    return f"{count} game{'s' * (count != 1)}"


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
        verdict += f"; this rests on {_games(count)} in which fallbacks stood in for a bot"
    return [*lines, f"SPRT in {sprt['model']} Elo: LLR {sprt['llr']:.2f} {bounds}; {verdict}"]


def fact_list(facts: Mapping[str, object], indent: str = "") -> str:
    """Write a ``name: value`` line for each fact that is not None."""
    lines = []
    for key, value in facts.items():
        label = f"{indent}{key.replace('_', ' ')}:"
        if isinstance(value, Mapping):
            lines += [label, fact_list(value, indent + "  ")]
        elif value is not None:
            lines.append(printable(f"{label} {value}"))
    return "\n".join(lines)
