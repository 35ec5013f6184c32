"""Reports on a population of profiles, as rows, as a table and as CSV."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from entrant.base.errors import printable
from entrant.training.hive import genes
from entrant.training.hive.population import Population, Profile

_FORMULA_STARTS = ("=", "+", "-", "@")
_TEXT_COLUMNS = ("name", "kind", "file")
_COLUMNS = ("name", "elo_rating", "wins", "losses", "draws", "generation", "kind", "file")

Row = dict[str, Any]


def profile_row(profile: Profile) -> Row:
    parents = [*profile.pedigree.parents, "", ""]
    return {
        "name": profile.name,
        "id": profile.pedigree.id,
        "file": profile.file,
        "kind": profile.kind,
        **profile.record._asdict(),
        "generation": profile.pedigree.generation,
        "parent_a": parents[0],
        "parent_b": parents[1],
    }


def profile_table(profiles: Sequence[Profile]) -> str:
    rows = [["Elo" if key == "elo_rating" else key for key in _COLUMNS]]
    rows += [[printable(str(row[key])) for key in _COLUMNS] for row in map(profile_row, profiles)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if key in _TEXT_COLUMNS else cell.rjust(width)
            for key, cell, width in zip(_COLUMNS, row, widths, strict=True)
        ).rstrip()
        for row in rows
    )


def population_csv(population: Population) -> str:
    """Write a row for each profile, best first, with a column for every weight that any has."""
    profiles = population.ranked()
    kind = "extended" if any(each.kind == "extended" for each in profiles) else "original"
    places = genes.loci(
        kind, {b for each in profiles for b in genes.bugs_in(population.block(each))}
    )
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*profile_row(profiles[0]), *map(".".join, places)])
    for profile in profiles:
        weights = genes.read_genes(population.block(profile), places)
        writer.writerow([*map(_inert, profile_row(profile).values()), *weights.values()])
    return text.getvalue()


def _inert(value: object) -> object:
    """Escape text that starts like a formula, which a spreadsheet would run even in quotes."""
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
