"""Reads the XML profiles of Mzinga and mzinga-py-port, and Mzinga's engine configuration."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers.expat import errors

from entrant.base.errors import InputError, quote
from entrant.base.files import decode
from entrant.base.limits import MAX_XML_DEPTH, MAX_XML_TAGS
from entrant.base.unread import hint, warn, warn_of_unknown
from entrant.bots.hive.weights import ANY_GAME_TYPE, has_extended_weights
from entrant.bots.model import Model, new_model
from entrant.engines.hive.board import game_type_named
from entrant.engines.hive.metrics import BOARD_METRICS, BUG_NAMES, PIECE_METRICS


def plain(name: object) -> str:
    """Normalise a name, so that case, underscores, namespace and British spelling do not count."""
    word = str(name).rpartition("}")[2].lower().replace("_", "")
    return word.replace("neighbour", "neighbor").replace("defence", "defense")


_ENDS_EARLY = [
    errors.codes[cause] for cause in (errors.XML_ERROR_NO_ELEMENTS, errors.XML_ERROR_UNCLOSED_TOKEN)
]
_PHASES = {"startmetricweights": "start", "endmetricweights": "end", "metricweights": "both"}
_EXPANSION_PHASES = {"startexpansionweights": "start", "endexpansionweights": "end"}  # our own
_PIECE_WEIGHTS = {
    plain(f"{bug}.{metric}_weight"): (bug, metric) for bug in BUG_NAMES for metric in PIECE_METRICS
}
_BOARD_WEIGHTS = {plain(f"{metric}_weight"): metric for metric in BOARD_METRICS} | {
    "nonslidingqueenbeespacesweight": "queen_bee_tight_spaces"  # in the port's first profiles
}
ENGINE_SETTINGS = (
    "TranspositionTableSizeMB",
    "MaxHelperThreads",
    "PonderDuringIdle",
    "MaxBranchingFactor",
    "QuiescentSearchMaxDepth",
    "ReportIntermediateBestMoves",
    "UseNullAspirationWindow",
)
_RECORD_FIELDS = ("GameType", "EloRating", "Wins", "Losses", "Draws", "AutoTrains")
_ELEMENTS = (
    *("MetricWeights", "StartMetricWeights", "EndMetricWeights", "BoardMetricWeights"),
    *("StartExpansionWeights", "EndExpansionWeights", "UseHeuristics", "Records"),
    *("Id", "Name", "Generation", "ParentA", "ParentB", "Creation", "LastUpdated"),
    *_RECORD_FIELDS,
    *ENGINE_SETTINGS,
)
_PARENTS = (*_PHASES, *_EXPANSION_PHASES, "boardmetricweights", "records")
_ATTRIBUTES = dict.fromkeys(_PHASES | _EXPANSION_PHASES, ("GameType",)) | {"record": _RECORD_FIELDS}
_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,99}?encoding\s*=\s*["']([\w.-]{1,40})""")


def xml_text(data: bytes) -> str:
    """Decode a file as it declares, unless an editor has plainly saved it in another way."""
    if declared := _DECLARED.match(data):
        with suppress(LookupError, ValueError):
            if (text := data.decode(declared[1].decode())).lstrip().startswith("<?xml"):
                return text
    return decode(data)


def parse_profile(text: str, path: str = "the profile") -> Model:
    """Convert a profile's XML to a model, which keeps all but the weights under ``"profile"``."""
    holder = weights_holder(root := parse_xml(text))
    _warn_of_unread(path, root, holder)
    blocks: dict[str, Model] = {}
    details: Model = {}
    board: dict[str, float] = {}
    for element in sorted(holder, key=lambda each: plain(each.tag) in _EXPANSION_PHASES):
        tag = plain(element.tag)
        if tag in _PHASES:
            block = blocks.setdefault(_game_type(element), {})
            for phase in ("start", "end") if _PHASES[tag] == "both" else (_PHASES[tag],):
                block[phase] = _piece_weights(element)
        elif tag in _EXPANSION_PHASES:
            block = blocks.setdefault(_game_type(element), {})
            block.setdefault(_EXPANSION_PHASES[tag], {}).update(_piece_weights(element))
        elif tag == "boardmetricweights":
            board = _board_weights(element)
        else:
            records = [dict(child.attrib) for child in element]
            details[element.tag] = records or (element.text or "").strip()
    if not blocks:
        raise InputError("the profile has no StartMetricWeights, EndMetricWeights or MetricWeights")
    if board:
        for block in blocks.values():
            block["board"] = board
    named = {plain(tag): str(value) for tag, value in details.items()}
    extended = named.get("gametype", "").lower() == "extended" or has_extended_weights(blocks)
    origin = f"converted from the XML profile {named.get('name', '')}".strip()
    kind = "extended" if extended else "original"
    return new_model("hive", kind, origin, profile=details, weights=blocks)


def _check(path: str, names: Iterable[str], known: tuple[str, ...], noun: str) -> None:
    usual = set(map(plain, known))
    unknown = (name for name in dict.fromkeys(names) if plain(name) not in usual)
    warn_of_unknown(path, unknown, known, noun)


def _warn_of_unread(path: str, root: Element, holder: Element) -> None:
    outside = [] if root is holder else [element for element in root if element is not holder]
    _check(path, (element.tag for element in outside), (), "element")
    _check(path, (element.tag for element in holder), _ELEMENTS, "element")
    parents = [holder, *(element for element in holder if plain(element.tag) in _PARENTS)]
    leaves = [leaf for parent in parents for leaf in parent if plain(leaf.tag) not in _PARENTS]
    _check(path, (inner.tag for leaf in leaves for inner in leaf), (), "element")
    attributes: dict[tuple[str, ...], list[str]] = {}  # by the names that may stand there
    for element in *parents, *leaves:
        found = attributes.setdefault(_ATTRIBUTES.get(plain(element.tag), ()), [])
        found += [name for name in element.attrib if not name.startswith("{")]  # as xsi:type does
    for known, names in attributes.items():
        _check(path, names, known, "attribute")
    texts = (text for each in parents for text in (each.text, *(child.tail for child in each)))
    if stray := "".join(filter(None, texts)).strip():
        warn(f"{path}: the text {quote(stray)} is passed over, since it is no element's value")
    seen: set[tuple[str, str]] = set()
    for element in holder:
        tag = plain(element.tag)
        parts = ("start", "end") if _PHASES.get(tag) == "both" else (_PHASES.get(tag, tag),)
        filled = {(part, _game_type(element) if tag in _PHASES else "") for part in parts}
        if filled & seen:
            warn(f"{path}: a later {quote(element.tag)} replaces what an earlier element gave")
            break
        seen |= filled


def parse_xml(text: str, *, comments: bool = False) -> Element:
    if "<!DOCTYPE" in text.upper():
        raise InputError("a profile may not have a DOCTYPE")
    if text.count("<") + text.count("=") > MAX_XML_TAGS:
        raise InputError(f"more than the limit of {MAX_XML_TAGS:,} XML tags and attributes")
    body = text.lstrip()
    try:
        builder = ElementTree.TreeBuilder(insert_comments=comments)
        root = ElementTree.fromstring(body, ElementTree.XMLParser(target=builder))
    except ElementTree.ParseError as error:
        line = error.position[0] + text[: len(text) - len(body)].count("\n")
        cause = "it is cut short" if error.code in _ENDS_EARLY else str(error).partition(":")[0]
        raise InputError(f"line {line}: not valid XML: {cause}") from None
    level = [root]
    for _ in range(MAX_XML_DEPTH):
        level = [child for element in level for child in element]
    if level:
        raise InputError(f"nested more deeply than the limit of {MAX_XML_DEPTH} elements")
    return root


def weights_holder(root: Element) -> Element:
    for element in (root, *root):
        if plain(element.tag) in ("profile", "gameai"):
            return element
    raise InputError(f"expected a Profile or MzingaEngine/GameAI element, found {quote(root.tag)}")


def is_engine_configuration(text: str) -> bool:
    return plain(weights_holder(parse_xml(text)).tag) == "gameai"


def _game_type(block: Element) -> str:
    names = [value for key, value in block.attrib.items() if plain(key) == "gametype"]
    return game_type_named(names[0]) if names else ANY_GAME_TYPE


def _piece_weights(block: Element) -> dict[str, dict[str, float]]:
    bugs: dict[str, dict[str, float]] = {}
    for element in block:
        if plain(element.tag) not in _PIECE_WEIGHTS:
            raise _unknown_weight(block, element, _PIECE_WEIGHTS)
        bug, metric = _PIECE_WEIGHTS[plain(element.tag)]
        _add(bugs.setdefault(bug, {}), metric, element)
    return bugs


def _board_weights(block: Element) -> dict[str, float]:
    weights: dict[str, float] = {}
    for element in block:
        if plain(element.tag) not in _BOARD_WEIGHTS:
            raise _unknown_weight(block, element, _BOARD_WEIGHTS)
        _add(weights, _BOARD_WEIGHTS[plain(element.tag)], element)
    return weights


def _unknown_weight(block: Element, element: Element, known: Iterable[str]) -> InputError:
    nearest = hint(plain(element.tag), known)
    return InputError(f"{block.tag} has the unknown weight {quote(element.tag)}{nearest}")


def _add(weights: dict[str, float], metric: str, element: Element) -> None:
    """Add an element's number to a metric's weight. Repeats add up, as in Mzinga and its port."""
    try:
        value = float(element.text or "")
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        found = quote((element.text or "").strip())
        raise InputError(f"{element.tag} must be a number such as -1.5, not {found}")
    weights[metric] = weights.get(metric, 0.0) + value
