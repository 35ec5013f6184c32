"""The options and limits that a call may give: their types, defaults and ranges."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from entrant.base.errors import InputError, quote

_KIND_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "an array",
    dict: "a map",
}


class Field(NamedTuple):
    default: Any
    kinds: tuple[type, ...]
    choices: Sequence[Any] | None = None  # a range, or a few values

    def describe(self) -> dict[str, Any]:
        facts = {"default": self.default}
        if isinstance(self.choices, range):
            return {**facts, "least": self.choices[0], "most": self.choices[-1]}
        return facts if self.choices is None else {**facts, "choices": list(self.choices)}

    def read(self, name: str, value: Any) -> Any:
        """Check one value. Nil means the default, and a choice may come in any letter case."""
        if value is None:
            return self.default
        if type(value) not in self.kinds:
            wanted = " or ".join(_KIND_NAMES[kind] for kind in self.kinds)
            raise InputError(f"{name} is {wanted}, not {quote(repr(value))}")
        if self.choices is None or value in self.choices:
            return value
        if isinstance(self.choices, range):
            raise InputError(f"{name} is from {self.choices[0]} to {self.choices[-1]}, not {value}")
        for choice in self.choices:
            if str(choice).lower() == str(value).lower():
                return choice
        choices = ", ".join(map(str, self.choices))
        raise InputError(f"{name} is one of {choices}, not {quote(value)}")


Fields = Mapping[str, Field]

SEED = Field(0, (int,), range(2**32))
# The names that the flags of ``entrant match`` and the contests have for the same things.
_SYNONYMS = {"rule": "variant", "rules": "variant", "players": "seats", "model": "bot"}


def read_fields(given: Any, fields: Fields, what: str) -> dict[str, Any]:
    """Check a client's map, and return a value for every field.

    An empty array counts as an empty map, since some languages cannot tell them apart.
    """
    if given is None or given == []:
        given = {}
    if not isinstance(given, dict):
        raise InputError(f"the {what} are a map, not {quote(repr(given))}")
    values = {name: field.default for name, field in fields.items()}
    for key, value in given.items():
        name = str(_SYNONYMS.get(key, key))
        require_known([name], fields, what)
        values[name] = fields[name].read(key, value)
    return values


def require_known(names: Iterable[Any], known: Collection[str], what: str) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"{quote(name)} is not among the {what}: {', '.join(known)}")


def read_size(value: int | list[Any]) -> tuple[int, int]:
    match value:
        case int(side):
            return side, side
        case [int(width), int(height)]:
            return width, height
    raise InputError(f"a size is a number or [width, height], not {quote(value)}")
