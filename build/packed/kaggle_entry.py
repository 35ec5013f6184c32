"""Kaggle calls the last function of this file, which hands each turn to the bot in the bundle."""

from __future__ import annotations

import os
import runpy
import sys
from typing import Any

_loaded: list[Any] = []
# Kaggle sets no __file__, but it compiles this text under its path.
_FOLDER = os.path.dirname(os.path.abspath(sys._getframe().f_code.co_filename))


def agent(observation: Any, configuration: Any) -> Any:
    if not _loaded:  # not earlier, since the loader takes the last entry off sys.path
        folder = _FOLDER
        if not os.path.isdir(os.path.join(folder, "_bundle")):
            folder = os.path.dirname(os.path.abspath(configuration["__raw_path__"]))
        start = runpy.run_path(os.path.join(folder, "_bundle", "start.py"))
        _loaded.append(start["kaggle_agent"]())
    return _loaded[0](observation, configuration)
