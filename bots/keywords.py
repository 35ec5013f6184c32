"""Turns options into the keyword arguments of a user's class."""

import inspect
import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from entrant.base import unread
from entrant.base.errors import InputError, quote
from entrant.base.variables import given_parameters

_PYTHON_WORDS = {"True": True, "False": False, "None": None}
# By a parameter's annotation, the values that fit it and their name.
_CHECKED: dict[str, tuple[tuple[type, ...], str]] = {
    "int": ((int,), "a whole number"),
    "float": ((int, float), "a number"),
    "bool": ((bool, int), "true or false"),
}


class Keywords(NamedTuple):
    """Describes what a class can be called with."""

    named: Mapping[str, str] = {}  # with the name of each one's annotation
    open_ended: bool = False  # it has ``**keywords``

    def value(self, key: str, text: str) -> object:
        """Read an option's text, and hold it against the parameter's annotation."""
        value, annotation = value_of(text), self.named.get(key, "").removesuffix(" | None")
        if annotation == "str" and not isinstance(value, str | None):
            return text
        kinds, wanted = _CHECKED.get(annotation, ((), ""))
        if kinds and value is not None and type(value) not in kinds:
            raise InputError(f"{key} is {wanted}, not {quote(text)}")
        return value


def value_of(text: str) -> object:
    """Read text as JSON, or as Python's True, False or None. Anything else stays text."""
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return _PYTHON_WORDS.get(text, text)


def keywords_of(kind: Any) -> Keywords:
    try:
        parameters = inspect.signature(kind).parameters.values()
    except (TypeError, ValueError):  # a compiled class may not say
        return Keywords(open_ended=True)
    named = {
        each.name: str(getattr(each.annotation, "__name__", each.annotation))
        for each in parameters
        if each.kind in (each.KEYWORD_ONLY, each.POSITIONAL_OR_KEYWORD)
    }
    return Keywords(named, any(each.kind == each.VAR_KEYWORD for each in parameters))


def arguments_for(kind: Any, options: Mapping[str, str]) -> dict[str, object]:
    """Give the options, and those of the values in ``ENTRANT_PARAMS`` that the class names."""
    keywords = keywords_of(kind)
    for key in options:
        if key not in keywords.named and not keywords.open_ended:
            name = getattr(kind, "__name__", "the bot")
            raise InputError(f"{name} takes no keyword {quote(key)}{hint(key, keywords.named)}")
    named = keywords.named.keys() - {"model"}
    tuned = {key: v for key, v in given_parameters().items() if key in named} if named else {}
    return tuned | {key: keywords.value(key, text) for key, text in options.items()}


def hint(key: str, known: Collection[str]) -> str:
    """End a message about an unknown key with a near one that is known, or else with them all."""
    return unread.hint(key, known) or f"; it takes {', '.join(known) or 'none'}"
