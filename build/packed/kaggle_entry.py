"""Kaggle calls the last function of this file, which hands each turn to the bot in the bundle.

That is the user's own agent, or else one from the game's module ``kaggle_agent``.
"""

from __future__ import annotations

import os
import runpy
import sys
from collections.abc import Callable
from importlib import import_module
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

OURS = "_bundle"
_loaded: list[Any] = []
# Kaggle sets no __file__, but it compiles this text under its path.
_FOLDER = os.path.dirname(os.path.abspath(sys._getframe().f_code.co_filename))


def load_agent(manifest: dict[str, Any], root: str) -> Callable[..., object]:
    """Run the user's file as a package of its siblings, and return its agent."""
    module = ModuleType(os.path.splitext(manifest["entry"])[0])
    module.__file__ = path = os.path.join(root, manifest["script"])
    module.__path__, module.__package__ = [root], module.__name__
    sys.modules[module.__name__] = module
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec", dont_inherit=True), vars(module))
    callables = {name: value for name, value in vars(module).items() if callable(value)}
    if not callables:
        raise LookupError(f"{manifest['entry']} defines no function")
    name, last = callables.popitem()
    if "agent" in callables and not is_meant_to_play(name, last, callables, path):
        last = callables["agent"]
    return last  # type: ignore[no-any-return]


def is_meant_to_play(name: str, last: object, others: dict[str, Any], path: str) -> bool:
    """Tell whether the last callable is the real agent, or follows ``agent`` by mistake."""
    code = getattr(last, "__code__", None)
    if not (code and code.co_filename == path and code.co_argcount in (1, 2)):
        return False
    codes = [each.__code__ for each in others.values() if hasattr(each, "__code__")]
    for each in codes:
        codes += [inner for inner in each.co_consts if isinstance(inner, CodeType)]
    helps = any(each.co_filename == path and name in each.co_names for each in codes)
    return not helps and (code.co_varnames[0].lower().startswith("obs") or "agent" in code.co_names)


def forget_other_bundles(own: str) -> None:
    """Unload any other bundle: at home two may meet in one process, with modules of one name."""
    for other in [path for path in sys.path if os.path.basename(path) == OURS and path != own]:
        root = os.path.dirname(other)
        for name, module in list(sys.modules.items()):
            path = str(getattr(module, "__dict__", {}).get("__file__"))
            theirs = path.startswith(root + os.sep) and not path.startswith(other + os.sep)
            if theirs or name.partition(".")[0] == "entrant":
                del sys.modules[name]
        sys.path[:] = [path for path in sys.path if path not in (other, root)]
        for finder in [f for f in sys.meta_path if type(f).__module__.startswith("entrant.")]:
            sys.meta_path.remove(finder)  # it serves the other one's old names


def start_bot(root: str) -> Callable[[Any, Any], object]:
    """Load the bundle's bot, and return a function that runs it in its own folder."""
    start = SimpleNamespace(**runpy.run_path(os.path.join(root, OURS, "start.py")))
    with start.logged():
        forget_other_bundles(start.OURS)
        manifest = start.prepare()
    # Imported late, so that too old a Python gets a clear message first.
    from contextlib import chdir

    with start.logged(), chdir(root):
        if manifest["script"]:
            bot = load_agent(manifest, root)
        else:
            bot = import_module(f"entrant.protocol.{manifest['game']}.kaggle_agent").make_agent(
                start.bot_spec(manifest),
                start.own_path(manifest["model"]),
                manifest.get("seed", 0),
                manifest["model_options"],
            )
    count = getattr(getattr(bot, "__code__", None), "co_argcount", 2)

    def act(observation: Any, configuration: Any) -> object:
        configuration["__raw_path__"] = os.path.join(root, manifest["entry"])
        with start.logged(), chdir(root):
            return bot(*[observation, configuration][:count])

    return act


def agent(observation: Any, configuration: Any) -> Any:
    if not _loaded:  # not earlier, since the loader takes the last entry off sys.path
        folder = _FOLDER
        if not os.path.isdir(os.path.join(folder, OURS)):
            folder = os.path.dirname(os.path.abspath(configuration["__raw_path__"]))
        _loaded.append(start_bot(folder))
    return _loaded[0](observation, configuration)
