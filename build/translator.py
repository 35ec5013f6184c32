"""Runs Cython's command line many times in one process, since its start takes longer than a module.

Each line of input is a JSON list of arguments, and is answered by ``DONE``. An error ends the
process. The compile hook runs this file by its path, before entrant can be imported.
"""

import gc
import json
import sys
from contextlib import redirect_stdout
from importlib import import_module

if __name__ == "__main__":
    gc.set_threshold(100_000)  # syntax trees are large, and live until their module is done
    cython = import_module("Cython.Compiler.Main")
    for line in sys.stdin:
        sys.argv[1:] = json.loads(line)
        with redirect_stdout(sys.stderr):
            cython.main(command_line=True)
        print("DONE", flush=True)
