import os
from pathlib import Path

from entrant.engines.hive import search


def test_the_modules_use_the_stable_abi_and_are_sanitized_only_on_request():
    module = Path(search.__file__)
    assert module.name.endswith((".abi3.so", ".pyd"))
    assert (b"__asan_" in module.read_bytes()) == (os.environ.get("ENTRANT_CHECKED") == "1")
