"""Keeps each name in ``old_names.py`` working, with a DeprecationWarning.

An import hook does it, so that no other module mentions an old name and mypy refuses them all.
"""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

from entrant.base.old_names import OLD_NAMES

TYPE_CHECKING = False  # this module comes before an engine's greeting, and typing is slow to import
if TYPE_CHECKING:
    from typing import Any

_PREFIX = "entrant."
_MODULES: dict[str, list[str]] = {}  # the old names inside each; a moved module's own is empty
# By old name: the new name's holder, the new name, and its value.
_patched: dict[tuple[str, str], tuple[Any, str, Any]] = {}


def install() -> None:
    """Add the import hook. The first import of any layer calls this."""
    for old in OLD_NAMES:
        module, _, name = old.partition(":")
        _MODULES.setdefault(_PREFIX + module, []).append(name)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder())
    for name in _MODULES.keys() & sys.modules:  # the one whose first lines brought us here
        sys.modules[name].__class__ = _Module


def _warn(old: str, new: str) -> None:
    import warnings

    old, new = (name.replace(":", ".") for name in (old, new))
    warnings.warn(f"{_PREFIX}{old} is now {_PREFIX}{new}", DeprecationWarning, stacklevel=3)


def _locate(place: str) -> tuple[Any, str]:
    """Find what holds ``module:dotted.name``, and the last part of that name."""
    from functools import reduce

    module, _, path = place.partition(":")
    *holders, name = path.split(".")
    return reduce(getattr, holders, import_module(_PREFIX + module)), name


def _inside(place: str, name: str) -> str:
    return f"{place}.{name}" if ":" in place else f"{place}:{name}"


def _new_place(module: str, name: str) -> str | None:
    home, new = OLD_NAMES.get(module), OLD_NAMES.get(f"{module}:{name}")
    if name.startswith("__") or not (new or home):
        return None
    return new if new and ":" in new else _inside(home or module, new or name)


def _with_parameters(function: Any, old: list[str]) -> Any:
    """Wrap a function so that its first parameters go by their old names."""
    from functools import wraps
    from inspect import signature

    usual = signature(function)
    new = dict(zip(old, usual.parameters, strict=False))

    def call(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **{new.get(key, key): value for key, value in keywords.items()})

    parameters = list(usual.parameters.values())
    parameters[: len(old)] = [p.replace(name=n) for p, n in zip(parameters, old, strict=False)]
    wrapper: Any = wraps(function)(call)
    wrapper.__signature__ = usual.replace(parameters=parameters)
    return wrapper


class _Module(ModuleType):
    """A module that has moved, or some of whose names have."""

    def __getattr__(self, name: str) -> Any:
        module = self.__name__.removeprefix(_PREFIX)
        if name == "__all__" and ":" not in OLD_NAMES.get(module, ":"):
            names = [*_MODULES[self.__name__], *dir(import_module(_PREFIX + OLD_NAMES[module]))]
            return [each for each in names if each and not each.startswith("_")]
        if (place := _new_place(module, name)) is None:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        place, _, parameters = place.rstrip(")").partition("(")
        if f"{module}:{name}" in OLD_NAMES:
            _warn(f"{module}:{name}", place)
        found = getattr(*_locate(place))
        return _with_parameters(found, parameters.split(", ")) if parameters else found

    def __setattr__(self, name: str, value: Any) -> None:
        place = _new_place(self.__name__.removeprefix(_PREFIX), name)
        # A module is assigned here when Python imports a submodule.
        if place is None or isinstance(value, ModuleType):
            super().__setattr__(name, value)
        else:
            holder, new = _locate(place.partition("(")[0])
            _patched.setdefault((self.__name__, name), (holder, new, getattr(holder, new, None)))
            setattr(holder, new, value)

    def __delattr__(self, name: str) -> None:
        """Undo a patch, which is how test tools end one of a name that is not in ``vars``."""
        if (self.__name__, name) in _patched:
            setattr(*_patched.pop((self.__name__, name)))
        else:
            super().__delattr__(name)


class _Member:
    """The old name of a class's member. It reads and writes the new one."""

    def __init__(self, owner: type, old: str, new: str) -> None:
        self._owner, self._new = owner, new
        place = f"{owner.__module__.removeprefix(_PREFIX)}:{owner.__name__}"
        self._names = f"{place}.{old}", f"{place}.{new}"

    def __get__(self, instance: object, kind: type) -> Any:
        _warn(*self._names)
        # An override that calls the old name on super() must reach this class's member.
        own = vars(self._owner).get(self._new)
        if own is not None and hasattr(own, "__get__"):
            return own.__get__(instance, kind)
        return getattr(kind if instance is None else instance, self._new)

    def __set__(self, instance: object, value: Any) -> None:
        _warn(*self._names)
        setattr(instance, self._new, value)


def _rename_members(kind: type, renamed: dict[str, str]) -> None:
    """Give a class its old members, and let its subclasses override them by either name."""
    earlier = vars(kind).get("__init_subclass__")

    def adopt(subclass: type, /, **options: Any) -> None:
        for old, new in renamed.items():
            if old in vars(subclass) and new not in vars(subclass):
                _warn(*vars(kind)[old]._names)
                setattr(subclass, new, vars(subclass)[old])
            if new in vars(subclass):
                setattr(subclass, old, _Member(subclass, old, new))
        inherited = super(kind, subclass).__init_subclass__  # type: ignore[arg-type]
        (earlier.__get__(None, subclass) if earlier else inherited)(**options)

    family = [kind]
    for each in family:
        family += each.__subclasses__()
        for old, new in renamed.items():
            if each is kind or new in vars(each):
                setattr(each, old, _Member(each, old, new))
    kind.__init_subclass__ = classmethod(adopt)  # type: ignore[assignment, method-assign]


class _Loader:
    """Loads a module as usual, or an empty one for a module that has moved, and adds old names."""

    def __init__(self, usual: Any) -> None:
        self._usual = usual

    def __getattr__(self, name: str) -> Any:
        return getattr(self._usual, name)

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return self._usual.create_module(spec) if self._usual else None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__.removeprefix(_PREFIX)
        if self._usual:
            self._usual.exec_module(module)
        else:
            _warn(name, OLD_NAMES[name])
        members: dict[str, dict[str, str]] = {}
        for old in _MODULES[module.__name__]:
            kind, _, member = old.partition(".")
            if member:
                members.setdefault(kind, {})[member] = OLD_NAMES[f"{name}:{old}"]
        for kind, renamed in members.items():
            _rename_members(getattr(module, kind), renamed)
        module.__class__ = _Module


class _Finder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in _MODULES:
            return None
        if name.removeprefix(_PREFIX) in OLD_NAMES:
            return ModuleSpec(name, _Loader(None), is_package=True)  # type: ignore[arg-type]
        if spec := PathFinder.find_spec(name, path, target):
            spec.loader = _Loader(spec.loader)  # type: ignore[assignment]
        return spec
