"""Loads someone's ``main.py`` as Kaggle does, quirks included, and knows the usual mistakes.

This file imports nothing of entrant, so that it also runs where entrant is out of reach.
"""

import os
import sys
from collections.abc import Callable
from typing import Any

ENTRY = "main.py"
NOTE_PREFIX = "entrant: note: "


class Struct(dict[str, Any]):
    """A dict whose keys are attributes too."""

    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        self.__dict__ = self


def structs(value: Any) -> Any:
    if isinstance(value, dict):
        return Struct({key: structs(inner) for key, inner in value.items()})
    return [structs(inner) for inner in value] if isinstance(value, list) else value


def foreign(value: object) -> dict[str, str]:
    """For JSON. Not as text, since an object such as a ShipyardAction is no order to Kaggle."""
    return {type(value).__name__: str(value)}


class Submission:
    """Its text runs on the first turn, in an empty namespace; the last callable is the agent."""

    def __init__(self, path: str, text: str) -> None:
        self._path = os.path.abspath(path)
        self._text = text
        self.namespace: dict[str, Any] = {}
        self._agent: Callable[..., object] | None = None

    def act(self, observation: Struct, configuration: Struct) -> object:
        agent = self._agent = self._agent or self._load()
        configuration["__raw_path__"] = self._path
        code = getattr(agent, "__code__", None)
        return agent(*[observation, configuration][: code.co_argcount if code else 2])

    def _load(self) -> Callable[..., object]:
        sys.path.append(os.path.dirname(self._path))
        exec(compile(self._text, self._path, "exec"), self.namespace)
        sys.path.pop()
        if not (callables := self._callables()):
            raise LookupError("the file defines no function")
        return self.namespace[callables[-1]]  # type: ignore[no-any-return]

    def _callables(self) -> list[str]:
        return [name for name, value in self.namespace.items() if callable(value)]

    def wrong_entry(self) -> str | None:
        """A warning, if the file has an ``agent`` that Kaggle would not call."""
        name = "".join(self._callables()[-1:])
        if "agent" not in self._callables() or self.namespace[name] is self.namespace["agent"]:
            return None
        return f"Kaggle calls {name}, the last callable in the file, and not agent; move agent last"

    def explain(self, error: BaseException) -> str | None:
        """The usual mistake that this error points to."""
        text, missing = str(error), str(getattr(error, "name", "")).partition(".")[0]
        sibling = os.path.join(os.path.dirname(self._path), missing)
        if isinstance(error, NameError) and missing == "__file__":
            return 'Kaggle sets no __file__; the path comes as configuration["__raw_path__"]'
        if "relative import" in text or "'__name__' not in globals" in text:
            return "Kaggle runs main.py outside any package, so its imports must be absolute"
        if isinstance(error, ImportError) and "GLIBC" in text:
            return "a native module needs a newer C or C++ runtime; build it against an older one"
        if isinstance(error, ModuleNotFoundError) and (
            os.path.isdir(sibling) or os.path.isfile(f"{sibling}.py")
        ):
            return (
                f"its folder is on the path only while main.py loads; import {missing} at the top"
            )
        return self.wrong_entry()
