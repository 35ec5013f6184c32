"""Reads the JSON files that people write by hand, such as plans and parameters."""

from typing import Any

from entrant.base.errors import InputError, naming
from entrant.base.files import parse_json, read_own
from entrant.base.limits import MAX_SETTINGS_CONTAINERS, MAX_SETTINGS_VALUES
from entrant.base.unread import noting_repeats

_BLOCK = 1 << 15  # most blocks of a net have no mark, and a search is far quicker than a count


def require_few_values(text: str, limit: int, marks: str = ",[{", things: str = "values") -> None:
    """Refuse JSON that would be slow to parse. The marks that start a value count even in text."""
    blocks = (text[at : at + _BLOCK] for at in range(0, len(text), _BLOCK))
    if sum(block.count(mark) for block in blocks for mark in marks if mark in block) > limit:
        raise InputError(f"holds more than the limit of {limit:,} JSON {things}")


def parse_settings(path: str, text: str) -> dict[str, Any]:
    """Parse a JSON object, with a warning for a key that is given twice."""
    with naming(path):
        if not text or text.isspace():
            raise InputError("the file is empty")
        require_few_values(text, MAX_SETTINGS_VALUES)
        require_few_values(text, MAX_SETTINGS_CONTAINERS, "[{", "lists and objects")
    is_list = text.lstrip().startswith("[")  # which need not be parsed to be refused
    fields = None if is_list else parse_json(path, text, object_pairs_hook=noting_repeats(path))
    if not isinstance(fields, dict):
        raise InputError(f"{path}: expected a JSON object")
    return fields


def read_settings(path: str) -> dict[str, Any]:
    return parse_settings(path, read_own(path))
