"""Writes XML that Mzinga or mzinga-py-port reads."""

import re
import uuid
from datetime import datetime
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from entrant.base.errors import InputError, printable, quote
from entrant.bots.hive.pedigree import Pedigree, Record, plain_keys, read_pedigree, spelt
from entrant.bots.hive.profiles import ENGINE_SETTINGS, parse_xml, plain, weights_holder
from entrant.bots.hive.weights import ANY_GAME_TYPE, EXPANSIONS, PROFILE_KINDS, block_name, phase_of
from entrant.bots.model import Model
from entrant.engines.hive.board import GAME_TYPES, game_type_named
from entrant.engines.hive.metrics import BUG_NAMES, ORIGINAL_METRICS, PIECE_METRICS

DIALECTS = ("mzinga", "port", "engine")  # the last is Mzinga's engine configuration
_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'
_ENGINE_SETTINGS = {plain(name): name for name in ENGINE_SETTINGS}
_UNSET: tuple[object, ...] = ("", "None", "False", None, False, [])
_PORT_TIME = "%Y-%m-%d %H:%M:%S.%f"


def usual_dialect(model: Model) -> str:
    """Choose an XML dialect: that of the model's origin, or else one that can hold it."""
    details = plain_keys(model.get("profile", {}), "profile")
    if model["kind"] == "extended" or "gametype" in details:
        return "port"
    return "mzinga" if list(model["weights"]) == [ANY_GAME_TYPE] else "engine"


def profile_xml(model: Model, dialect: str | None = None) -> str:
    if model["kind"] not in PROFILE_KINDS:
        raise InputError(f"only a profile has an XML form, not a {model['kind']} model")
    dialect = dialect or usual_dialect(model)
    if dialect not in DIALECTS:
        raise InputError(f"the dialect is {', '.join(DIALECTS)}, not {quote(dialect)}")
    if model["kind"] == "extended" and dialect != "port":
        raise InputError("Mzinga has no extended metrics; only the dialect port holds them")
    if len(model["weights"]) > 1 and dialect != "engine":
        raise InputError("a profile has one set of weights, but this model has one per game type")
    root = {"mzinga": _mzinga, "port": _port, "engine": _engine}[dialect](model)
    ElementTree.indent(root)
    return _DECLARATION + ElementTree.tostring(root, "unicode") + "\n"


def left_out(model: Model, text: str) -> list[str]:
    """Name the fields of the model's ``profile`` that are not in its XML."""
    written = {plain(element.tag) for element in weights_holder(parse_xml(text))}
    if "id" in written:  # either profile holds these in its own way
        written |= {"gametype", "records", *map(plain, Record._fields)}
    fields = model.get("profile", {}).items()
    return [name for name, value in fields if plain(name) not in written and value not in _UNSET]


def xml_with_record(text: str, game_type: str, record: Record) -> str:
    """Return a profile's XML with this record of results in place of the old one."""
    root = parse_xml(text, comments=True)
    holder = weights_holder(root)
    fields = {plain(element.tag): element for element in holder}
    if game_type == "Base" and "elorating" in fields:
        for name, value in record._asdict().items():
            field = fields[plain(name)] if plain(name) in fields else SubElement(holder, name)
            field.text = str(value)
    else:
        rows = fields["records"] if "records" in fields else SubElement(holder, "Records")
        row = _row_of(rows, game_type)
        for name, value in record._asdict().items():
            row.set(spelt(row.attrib, _camel(name)), str(value))
    if (updated := fields.get("lastupdated")) is not None:
        updated.text = _time(None, port="T" not in (updated.text or ""))
    declared = text.lstrip().startswith("<?xml")
    return _DECLARATION * declared + ElementTree.tostring(root, "unicode") + "\n"


def _row_of(rows: Element, game_type: str) -> Element:
    for row in rows:
        named = row.get(spelt(row.attrib, "GameType"), "Base")
        if plain(row.tag) == "record" and game_type_named(named) == game_type:
            return row
    return SubElement(rows, "Record", GameType=game_type)


def _mzinga(model: Model) -> Element:
    pedigree, details = read_pedigree(model), plain_keys(model.get("profile", {}), "profile")
    root = Element("Profile")
    for name, value in _identity(model, pedigree).items():
        _add(root, _camel(name), value)
    rows = [plain_keys(row, "a record") for row in details.get("records") or []]
    trained = {row.get("gametype"): row.get("autotrains", 0) for row in rows}
    records = {name: pedigree.records.get(name, Record()) for name in GAME_TYPES}
    for row in _add_records(root, records):
        row.set("AutoTrains", printable(str(trained.get(row.get("GameType"), 0))))
    for name in "creation", "last_updated":
        _add(root, _camel(name), _time(details.get(plain(name)), port=False))
    _add_mzinga_weights(root, model["weights"][block_name(model, "Base")], {})
    return root


def _engine(model: Model) -> Element:
    root = Element("MzingaEngine")
    holder = SubElement(root, "GameAI")
    for name, value in model.get("profile", {}).items():
        if plain(name) in _ENGINE_SETTINGS:
            _add(holder, _ENGINE_SETTINGS[plain(name)], value)
    blocks = model["weights"]
    for name in GAME_TYPES if ANY_GAME_TYPE in blocks else blocks:
        _add_mzinga_weights(holder, blocks[block_name(model, name)], {"GameType": name})
    return root


def _port(model: Model) -> Element:
    pedigree, details = read_pedigree(model), plain_keys(model.get("profile", {}), "profile")
    block, extended = model["weights"][block_name(model, "Base")], model["kind"] == "extended"
    root = Element("profile")
    fields = {
        **_identity(model, pedigree),
        "game_type": model["kind"].title(),
        **pedigree.records.get("Base", Record())._asdict(),
        **{key: _time(details.get(plain(key)), port=True) for key in ("creation", "last_updated")},
        "use_heuristics": details.get("useheuristics", False),
    }
    for name, value in fields.items():
        _add(root, name, value)
    played = {name: r for name, r in pedigree.records.items() if name != "Base" and r.games}
    if played:  # the port passes over them
        _add_records(root, played)
    for phase in "start", "end":
        holders = {"metric": SubElement(root, f"{phase}_metric_weights")}
        for bug, metric, weight in _piece_weights(block, phase, extended):
            # The port fails on a bug that it does not know, but passes over an unknown block.
            part = "expansion" if bug in EXPANSIONS else "metric"
            if part not in holders:
                holders[part] = SubElement(root, f"{phase}_{part}_weights")
            _add(holders[part], f"{_camel(bug)}.{metric}_weight", weight)
    if extended:
        holder = SubElement(root, "board_metric_weights")
        for metric, weight in block.get("board", {}).items():
            _add(holder, f"{metric}_weight", weight)
    return root


def _identity(model: Model, pedigree: Pedigree) -> dict[str, object]:
    """Return a profile's id, name and parents as XML needs them.

    Mzinga and its port both want GUIDs. A model without one gets one that is derived from its
    weights.
    """

    def guid(text: str) -> uuid.UUID:
        try:
            return uuid.UUID(text)
        except ValueError:
            return uuid.uuid5(uuid.NAMESPACE_OID, printable(text))

    own = guid(pedigree.id or str(model["weights"]))
    parents = zip(("parent_a", "parent_b"), map(guid, pedigree.parents), strict=False)
    name = pedigree.name or str(own)[:8]
    return {"id": own, "name": name, "generation": pedigree.generation, **dict(parents)}


def _add_records(root: Element, records: dict[str, Record]) -> Element:
    rows = SubElement(root, "Records")
    for game_type, record in records.items():
        numbers = {_camel(name): str(value) for name, value in record._asdict().items()}
        SubElement(rows, "Record", {"GameType": game_type, **numbers})
    return rows


def _add_mzinga_weights(root: Element, block: Model, attributes: dict[str, str]) -> None:
    for phase in "start", "end":
        holder = SubElement(root, f"{phase.title()}MetricWeights", attributes)
        for bug, metric, weight in _piece_weights(block, phase, extended=False):
            name = _camel(metric).replace("Neighbour", "Neighbor")
            _add(holder, f"{_camel(bug)}.{name}Weight", weight)


def _piece_weights(block: Model, phase: str, extended: bool) -> list[tuple[str, str, float]]:
    bugs = phase_of(block, phase)
    return [
        (bug, metric, bugs[bug][metric])
        for bug in BUG_NAMES
        for metric in (PIECE_METRICS if extended else ORIGINAL_METRICS)
        if metric in bugs.get(bug, {})
    ]


def _add(parent: Element, tag: str, value: object) -> None:
    """Add an element with text, in which characters that XML cannot hold become question marks."""
    text = re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "?", str(value))
    SubElement(parent, tag).text = text


def _camel(name: str) -> str:
    return name.title().replace("_", "")


def _time(earlier: object, *, port: bool) -> str:
    """Write a time as Mzinga or its port does: ``earlier`` if that is valid, or else now."""
    try:
        time = datetime.fromisoformat(str(earlier))
    except ValueError:
        return _time(datetime.now().astimezone().isoformat(), port=port)
    if port:
        return time.strftime(_PORT_TIME)
    return str(earlier) if "T" in str(earlier) else time.isoformat()
