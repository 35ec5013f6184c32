"""Loads a user's bot from ``file.py:Class`` or ``package.module:Class``."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module, util
from types import ModuleType
from typing import Any, cast
from weakref import WeakValueDictionary

from entrant.base.errors import InputError
from entrant.base.variables import PARAMETERS_VARIABLE
from entrant.bots import user_files
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.strength import is_weakened

_HELD = "in_process:"  # before the name of a class that is given as an object

loaded_modules: list[ModuleType | None] = []  # None for one that failed
_folders: list[str] = []  # of the bots loaded so far
_bots: WeakValueDictionary[int, Any] = WeakValueDictionary()  # by id, since not all can be hashed


def is_class_spec(spec: str) -> bool:
    return ":" in spec and re.fullmatch(r"(.+\.py|[\w.]+):[^\W\d]\w*", spec) is not None


def config_of(source: object) -> BotConfig:
    """Describe a class or a bot that this process holds, for an engine in this process."""
    kind = source if isinstance(source, type) else type(source)
    return BotConfig(_HELD + kind.__name__, source=source)


def user_class(config: BotConfig) -> Any:
    """Load a user's class.

    Its module is loaded once, after the shared random generators are seeded.
    """
    if is_weakened(config):
        raise InputError("--level and --strength are only for built-in bots")
    return _load_class(config.bot, config.seed) if config.source is None else config.source


@cache
def _load_class(spec: str, seed: int) -> Any:
    import random

    source, _, name = spec.rpartition(":")
    with _blamed(spec):
        random.seed(seed)
        loaded_modules.append(None)
        module = _import_file(source) if source.endswith(".py") else _import_name(source)
        loaded_modules[-1] = module
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed % 2**32)
    if not hasattr(module, name):
        raise InputError(f"{source} has no class {name}")
    return getattr(module, name)


def class_arguments(kind: Any, config: BotConfig) -> dict[str, object]:
    """Work out a class's keyword arguments, from the model options and ``ENTRANT_PARAMS``."""
    if not (config.model_options or os.environ.get(PARAMETERS_VARIABLE)):
        return {}
    from entrant.bots.keywords import arguments_for  # inspect is slow to load

    return arguments_for(kind, config.model_options)


def load_user_bot(config: BotConfig) -> Bot[Any, Any]:
    """Make a user's bot, by calling its class with its options and any ``model=PATH``."""
    with _blamed(config.bot):
        bot = user_class(config)
        if config.source is None or isinstance(bot, type):
            bot = bot(
                **class_arguments(bot, config) | ({"model": config.model} if config.model else {})
            )
    if not callable(getattr(bot, "choose", None)):
        name = config.bot.removeprefix(_HELD)
        raise InputError(f"{name}: a bot needs a method choose(state, turn)")
    with suppress(TypeError):  # its class has __slots__
        _bots[id(bot)] = bot
    return cast(Bot[Any, Any], bot)


def release_bots() -> None:
    """Finalise the users' bots and drop what they and their files hold, as Python does at exit."""
    bots = dict(_bots.items())
    for bot in bots.values():
        with suppress(Exception):  # as Python passes over a failure there
            getattr(bot, "__del__", lambda: None)()
        getattr(bot, "__dict__", {}).clear()
    for module in filter(None, loaded_modules):
        if module.__name__.startswith(user_files.__name__):
            for name, value in list(vars(module).items()):
                if hasattr(type(value), "__del__") and id(value) not in bots:
                    delattr(module, name)


@contextmanager
def _blamed(spec: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{spec}: {_describe(error)}") from None


def _import_name(name: str) -> ModuleType:
    sys.path.insert(0, os.getcwd())
    return import_module(name)


def _import_file(path: str) -> ModuleType:
    if not os.path.isfile(path):
        raise InputError(f"{path}: no such file")
    _offer_siblings(os.path.dirname(os.path.abspath(path)))
    spec = user_files.spec_of(path)
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    sys.modules["entrant_user_bot"] = module  # the name in what bots pickled under earlier releases
    assert spec.loader
    spec.loader.exec_module(module)
    return module


def _offer_siblings(folder: str) -> None:
    """Make the modules beside a bot importable, ahead of those beside an earlier bot.

    The earlier bot keeps the modules that it has already imported.
    """
    others = [other for other in _folders if other != folder and other in sys.path]
    for name, module in list(sys.modules.items()) if others else []:
        top, file = name.partition(".")[0], getattr(module, "__file__", None) or ""
        if top != "entrant" and any(file.startswith(os.path.join(other, top)) for other in others):
            del sys.modules[name]
    sys.path.insert(min(map(sys.path.index, others), default=len(sys.path)), folder)
    _folders.append(folder)


def _describe(error: BaseException) -> str:
    """Return the error and the innermost place in the user's code, on one line."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    places = [f for f in frames if f.filename != __file__ and "importlib" not in f.filename]
    place = f" ({places[-1].filename}, line {places[-1].lineno})" if places else ""
    return f"{type(error).__name__}: {error}{place}"
