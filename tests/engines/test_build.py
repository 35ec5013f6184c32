import os
import subprocess
import sys
from pathlib import Path

import pytest

from entrant.engines.hive import search


def test_the_modules_use_the_stable_abi_and_are_sanitized_only_on_request():
    module = Path(search.__file__)
    assert module.name.endswith((".abi3.so", ".pyd"))
    assert (b"__asan_" in module.read_bytes()) == (os.environ.get("ENTRANT_CHECKED") == "1")


def test_the_second_build_searches_as_the_first_does():
    if Path(search.__file__).parent.name != "_v3":
        pytest.skip("the second build is not in use")
    script = """
from entrant.bots.hive.catalogue import make_builtin
from entrant.bots.interface import BotConfig
from entrant.engines.hive.board import Board
from entrant.bots.interface import BotConfig, Turn
from entrant.engines.hive import search
print("_v3" in search.__file__)
print(make_builtin(BotConfig(hash_mb=1)).analyse(Board("Base+MLP;;;wP;bL wP-"), Turn(nodes=30_000)))
"""
    second, first = (
        subprocess.check_output(
            [sys.executable, "-P", "-c", script],
            env={**os.environ, "ENTRANT_BASELINE": flag},
            text=True,
        ).splitlines()
        for flag in "01"
    )
    assert (second[0], first[0], second[1]) == ("True", "False", first[1])
