"""Imports point down the table of layers, in Python and in Cython."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["cli", "api", "build", "training", "arena", "protocol", "bots", "engines", "base"]
# Any mention counts, which covers cimport, C headers and the names in lazy tables.
MENTION = re.compile(r"\bentrant[./](\w+)|\bfrom entrant c?import \(?([\w,\s]+)")
RELATIVE = re.compile(r"^\s*from\s+\.", re.MULTILINE)


def violations(layer, text):
    named = {
        name for found in MENTION.findall(text) for name in re.findall(r"\w+", " ".join(found))
    }
    return sorted(named.intersection(LAYERS[: LAYERS.index(layer)])) + RELATIVE.findall(text)


@pytest.mark.parametrize("layer", LAYERS)
def test_no_layer_reaches_upward(layer):
    sources = [
        path
        for path in (ROOT / layer).rglob("*")
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd", ".h")
    ]
    assert sources
    for path in sources:
        # The arena starts our engine as a program, which is no import.
        text = path.read_text().replace('"-m", "entrant.cli"', "")
        assert not violations(layer, text), path


@pytest.mark.parametrize(
    "line",
    [
        "import entrant.bots.model",
        "from entrant.bots.model cimport thing",
        "from entrant import base, bots",
        "import_module('entrant.arena.match')",
        "from ...bots import model",
    ],
)
def test_the_check_sees_each_kind_of_import(line):
    assert violations("engines", line)
