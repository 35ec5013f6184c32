"""Reads the XML profiles of Mzinga and mzinga-py-port, and Mzinga's engine configuration."""

import math
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers.expat import errors

from entrant.base.errors import InputError, quote
from entrant.bots.hive.weights import ANY_GAME_TYPE
from entrant.bots.model import Model, new_model
from entrant.engines.hive.board import game_type_named
from entrant.engines.hive.metrics import BOARD_METRICS, BUG_NAMES, ORIGINAL_METRICS, PIECE_METRICS


def plain(name: object) -> str:
    """One form for CamelCase and snake_case, British and American names, in any namespace."""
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
_BOARD_WEIGHTS = {plain(f"{metric}_weight"): metric for metric in BOARD_METRICS}


def parse_profile(text: str) -> Model:
    """The profile as a model. All but its weights is kept, as text, under ``"profile"``."""
    holder = weights_holder(parse_xml(text))
    blocks: dict[str, Model] = {}
    details: Model = {}
    board: dict[str, float] = {}
    for element in holder:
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
    extended = named.get("gametype", "").lower() == "extended" or _has_extended_weights(blocks)
    origin = f"converted from the XML profile {named.get('name', '')}".strip()
    kind = "extended" if extended else "original"
    return new_model("hive", kind, origin, profile=details, weights=blocks)


def parse_xml(text: str, *, comments: bool = False) -> Element:
    if "<!DOCTYPE" in text.upper():
        raise InputError("a profile may not have a DOCTYPE")
    body = text.lstrip()
    try:
        builder = ElementTree.TreeBuilder(insert_comments=comments)
        return ElementTree.fromstring(body, ElementTree.XMLParser(target=builder))
    except ElementTree.ParseError as error:
        line = error.position[0] + text[: len(text) - len(body)].count("\n")
        cause = "it is cut short" if error.code in _ENDS_EARLY else str(error).partition(":")[0]
        raise InputError(f"line {line}: not valid XML: {cause}") from None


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
            raise InputError(f"{block.tag} has the unknown weight {quote(element.tag)}")
        bug, metric = _PIECE_WEIGHTS[plain(element.tag)]
        _add(bugs.setdefault(bug, {}), metric, element)
    return bugs


def _board_weights(block: Element) -> dict[str, float]:
    weights: dict[str, float] = {}
    for element in block:
        if plain(element.tag) not in _BOARD_WEIGHTS:
            raise InputError(f"{block.tag} has the unknown weight {quote(element.tag)}")
        _add(weights, _BOARD_WEIGHTS[plain(element.tag)], element)
    return weights


def _add(weights: dict[str, float], metric: str, element: Element) -> None:
    """A repeated weight adds up, as it does in both programs."""
    try:
        value = float(element.text or "")
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        found = quote((element.text or "").strip())
        raise InputError(f"{element.tag} must be a number such as -1.5, not {found}")
    weights[metric] = weights.get(metric, 0.0) + value


def _has_extended_weights(blocks: dict[str, Model]) -> bool:
    return any(
        any(block.get("board", {}).values())
        or any(
            weight and metric not in ORIGINAL_METRICS
            for phase in ("start", "end")
            for metrics in block.get(phase, {}).values()
            for metric, weight in metrics.items()
        )
        for block in blocks.values()
    )
