"""Starts the bot in the bundle."""

import os
import runpy

_FOLDER = os.path.dirname(os.path.abspath(__file__))
runpy.run_path(os.path.join(_FOLDER, "_bundle", "start.py"), run_name="__main__")
