"""Reads a profile's identity and results, in the spelling of Mzinga, its port or entrant."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from entrant.base.errors import InputError, quote
from entrant.bots.hive.profiles import plain
from entrant.bots.model import Model, header_facts
from entrant.engines.hive.board import game_type_named

FIRST_RATING = 1200
_MAX_NUMBER = 2**31 - 1


class Record(NamedTuple):
    elo_rating: int = FIRST_RATING
    wins: int = 0
    losses: int = 0
    draws: int = 0

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws


class Pedigree(NamedTuple):
    id: str
    name: str
    generation: int = 0
    parents: tuple[str, ...] = ()
    records: Mapping[str, Record] = {}  # by game type


def read_pedigree(model: Model) -> Pedigree:
    """Read a profile's name, parents and ratings.

    Whatever the model lacks is left empty. A profile of mzinga-py-port has one record, which counts
    as that of Base.
    """
    fields = plain_keys(model.get("profile", {}), "profile")
    records = {"Base": _record(fields)} if any(plain(f) in fields for f in Record._fields) else {}
    rows = fields.get("records") or []
    if not isinstance(rows, list):
        raise InputError("the records must be a list")
    for row in rows:
        row = plain_keys(row, "a record")
        records[game_type_named(str(row.get("gametype", "Base")))] = _record(row)
    identity, name, *parents = (
        str(fields.get(key) or "") for key in ("id", "name", "parenta", "parentb")
    )
    generation = _whole(fields, "generation", 0)
    return Pedigree(identity, name, generation, tuple(filter(None, parents)), records)


def pedigree_json(pedigree: Pedigree) -> Model:
    return {
        "id": pedigree.id,
        "name": pedigree.name,
        "generation": pedigree.generation,
        **dict(zip(("parent_a", "parent_b"), pedigree.parents, strict=False)),
        "records": [
            {"game_type": game_type, **record._asdict()}
            for game_type, record in pedigree.records.items()
        ],
    }


def with_record(model: Model, game_type: str, record: Record) -> Model:
    """Return a copy of the model with this record of results in place of the old one."""
    details = dict(model.get("profile", {}))
    holder = details
    if game_type != "Base" or "elorating" not in map(plain, details):
        key = spelt(details, "records")
        rows = details[key] = [dict(row) for row in details.get(key) or []]
        types = [game_type_named(str(row.get(spelt(row, "game_type"), "Base"))) for row in rows]
        if game_type not in types:
            rows.append({"game_type": game_type})
        holder = rows[[*types, game_type].index(game_type)]
    holder.update({spelt(holder, name): value for name, value in record._asdict().items()})
    return {**model, "profile": details}


def spelt(fields: Mapping[str, Any], name: str) -> str:
    """Return the key under which ``fields`` spells this name, or else the name itself."""
    return next((key for key in fields if plain(key) == plain(name)), name)


def plain_keys(fields: object, what: str) -> dict[str, Any]:
    if not isinstance(fields, dict):
        raise InputError(f"{what} must be a JSON object")
    return {plain(key): value for key, value in fields.items()}


def _record(fields: Mapping[str, object]) -> Record:
    return Record(*(_whole(fields, name, usual) for name, usual in Record()._asdict().items()))


def _whole(fields: Mapping[str, object], name: str, usual: int) -> int:
    given = fields.get(plain(name), "")
    try:
        value = usual if given == "" else round(float(str(given)))
    except (ValueError, OverflowError):
        value = -1
    if not 0 <= value <= _MAX_NUMBER:
        raise InputError(f"{name} must be a whole number from 0, not {quote(given)}")
    return value


def profile_facts(model: Model) -> dict[str, object]:
    """Say which game types a profile has weights for, and what is known of its past."""
    facts = header_facts(model) | {"game_types": list(model["weights"])}
    past = read_pedigree(model)
    records = {name: record._asdict() for name, record in past.records.items() if record.games}
    if past.name or past.id:
        facts |= {"name": past.name, "generation": past.generation, "records": records or None}
    return facts
