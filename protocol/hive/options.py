"""UHP's typed options."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from entrant.base.errors import InputError, quote
from entrant.protocol.hive.limits import parse_count

Value = TypeVar("Value")


class _Option(Generic[Value]):
    value: Value
    _default: Value

    def make_default(self) -> None:
        """Let a GUI's reset return to the present value."""
        self._default = self.value


class BoolOption(_Option[bool]):
    def __init__(self, name: str, default: bool) -> None:
        self.name = name
        self.value = self._default = default

    def __str__(self) -> str:
        return f"{self.name};bool;{self.value};{self._default}"

    def set(self, text: str) -> None:
        if text.lower() not in ("true", "false"):
            raise InputError(f"{self.name} is True or False, not {quote(text)}")
        self.value = text.lower() == "true"


class IntOption(_Option[int]):
    def __init__(self, name: str, default: int, least: int, most: int) -> None:
        self.name = name
        self.value = self._default = default
        self._least, self._most = least, most

    def __str__(self) -> str:
        return f"{self.name};int;{self.value};{self._default};{self._least};{self._most}"

    def set(self, text: str) -> None:
        self.value = parse_count(text, self.name, self._least, self._most)


class EnumOption(_Option[str]):
    """An option with a list of choices.

    With ``open_ended``, any value is taken, and is listed among the choices while it is set.
    """

    def __init__(
        self, name: str, default: str, choices: Sequence[str], *, open_ended: bool = False
    ) -> None:
        self.name = name
        self.value = self._default = default
        self._choices = [*choices, default]
        self._open_ended = open_ended

    def __str__(self) -> str:
        choices = ";".join(dict.fromkeys([*self._choices, self.value]))
        return f"{self.name};enum;{self.value};{self._default};{choices}"

    def set(self, text: str) -> None:
        known = [choice for choice in self._choices if choice.lower() == text.lower()]
        if not known and not self._open_ended:
            choices = ", ".join(dict.fromkeys(self._choices))
            raise InputError(f"{self.name} is one of {choices}, not {quote(text)}")
        if ";" in text or not text.isprintable():
            raise InputError(f"{self.name} cannot hold a semicolon or a control character")
        self.value = known[0] if known else text


Option = BoolOption | IntOption | EnumOption
