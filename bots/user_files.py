"""The package in which users' ``file.py`` bots are modules, also for the workers of their pools.

A worker that is spawned imports a function's module by its name. The environment, which it
inherits, gives the file of each name.
"""

import os
import re
import sys
import time
from importlib.machinery import ModuleSpec, SourceFileLoader
from itertools import count
from threading import Thread

__path__: list[str] = []
_VARIABLE = "ENTRANT_USER_FILE_{}"
_START_POLL_SECONDS = 0.05


def spec_of(path: str) -> ModuleSpec:
    """Give a file a new module name, which is the same on every run that loads the same bots."""
    stem = re.sub("[^a-z0-9]", "_", os.path.splitext(os.path.basename(path))[0].lower())
    stems = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
    free = next(each for each in stems if f"{__name__}.{each}" not in sys.modules)
    path = os.environ[_VARIABLE.format(free)] = os.path.abspath(path)
    return _spec(f"{__name__}.{free}", path)


class _Spec(ModuleSpec):
    @property
    def parent(self) -> str:
        """Return no package, since to its own code the file is in none, as when it is run."""
        return ""


def _spec(name: str, path: str) -> ModuleSpec:
    spec = _Spec(name, SourceFileLoader(name, path), origin=path)
    spec.has_location = True
    return spec


class _Finder:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, stem = name.rpartition(".")
        if package != __name__ or not (file := os.environ.get(_VARIABLE.format(stem))):
            return None
        _follow_parent()
        return _spec(name, file)


def _follow_parent(_: object = None) -> None:
    """Make a worker end with its engine. If that is killed, an executor's would wait for ever."""
    if not (multiprocessing := sys.modules.get("multiprocessing")):
        return
    starting = getattr(multiprocessing.current_process(), "_inheriting", False)

    def follow() -> None:
        while not (parent := multiprocessing.parent_process()):
            time.sleep(_START_POLL_SECONDS)
        parent.join()
        os._exit(1)

    if starting or multiprocessing.parent_process():
        Thread(target=follow, daemon=True).start()


def _after_fork() -> None:
    if tools := sys.modules.get("multiprocessing.util"):
        tools.register_after_fork(_Finder, _follow_parent)


sys.meta_path.append(_Finder)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
