"""The classes of agent, or of team, by the names that they have in team files."""

import sys
from typing import Generic, TypeVar

Member = TypeVar("Member")


class Kinds(Generic[Member]):
    """Keeps users' classes apart from the built-in ones, so that none replaces another."""

    def __init__(self, home: str) -> None:
        """Start a registry whose built-in classes are those of the module ``home``."""
        self.built_in: dict[str, type[Member]] = {}
        self._home = home
        self._users: dict[str, list[type[Member]]] = {}
        self._modules: dict[type, object] = {}  # not their names, which two files may share

    def add(self, name: str, kind: type[Member]) -> None:
        if kind.__module__ == self._home:
            self.built_in[name] = kind
        else:
            self._users.setdefault(name, []).append(kind)
            self._modules[kind] = sys.modules.get(kind.__module__)

    def module_of(self, kind: type | None) -> object:
        """Return the module that defined a user's class, and None for any other."""
        return None if kind is None else self._modules.get(kind)

    def find(self, name: str, module: object = None) -> type[Member] | None:
        """Prefer the class that ``module`` defined, then the built-in one, then any user's."""
        own = [kind for kind in self._users.get(name, []) if self._modules[kind] is module]
        return own[-1] if own and module else self.built_in.get(name) or self.find_users(name)

    def find_users(self, name: str) -> type[Member] | None:
        """Return the user's class of this name that was defined last."""
        return self._users[name][-1] if name in self._users else None
