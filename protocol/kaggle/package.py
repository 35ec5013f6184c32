"""Imports the user's own version of kaggle-environments, and finds an environment in it."""

import os
import random
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from importlib import import_module
from io import StringIO
from typing import Any

from entrant.base.errors import InputError, printable, quote
from entrant.base.unread import hint
from entrant.protocol.kaggle.host import LOADER_PACKAGE

DISTRIBUTION = "kaggle-environments"


@cache
def package() -> Any:
    """Import it, without its complaints about the environments that it cannot load."""
    try:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            return import_module(LOADER_PACKAGE)
    except ImportError as error:
        cause = "is not installed" if error.name == LOADER_PACKAGE else f"cannot load ({error})"
        raise InputError(f"{DISTRIBUTION} {cause}; run pip install {DISTRIBUTION}") from None


def environment_names() -> list[str]:
    """List the environments that have loaded, and those that wait until they are used."""
    return sorted({*package().environments, *_waiting()})


def _waiting() -> dict[str, Callable[[], None]]:
    return dict(getattr(package().core, "_lazy_environments", {}))


def registered(name: str) -> dict[str, Any]:
    """Return an environment's interpreter, agents and so on. Raises InputError if it has none."""
    known, folders = package().environments, os.listdir(package().utils.envs_path)
    try:
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            if name in _waiting():
                _waiting()[name]()
            elif name not in known and name in folders:
                import_module(f"{LOADER_PACKAGE}.envs.{name}.{name}")  # which raises again
    except Exception as error:
        cause = printable(f"{type(error).__name__}: {error}")
        raise InputError(f"the environment {name} does not load here: {cause}") from None
    if name not in known:
        names = environment_names()
        raise InputError(
            f"{quote(name)} is not in {DISTRIBUTION} {package().__version__}"
            f"{hint(name, names) or '; entrant games kaggle lists what is'}"
        )
    _mend(getattr(known[name]["interpreter"], "__globals__", {}))
    return dict(known[name])


def _mend(names: dict[str, Any]) -> None:
    """Let an interpreter run on today's Python, and draw only from a generator that has a seed."""
    for name, value in names.items():
        if value is random.sample:
            names[name] = _sample
        elif isinstance(value, random.SystemRandom):
            names[name] = random


def _sample(population: Any, *arguments: Any, **keywords: Any) -> list[Any]:
    """Draw from a set too, as Python did before 3.11. Older versions of Hungry Geese need it."""
    ordered = tuple(population) if isinstance(population, set | frozenset) else population
    return random.sample(ordered, *arguments, **keywords)
