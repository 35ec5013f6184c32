"""Imports point down the table of layers, in Python and in Cython."""

import ast
import re
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    "cli",
    "api",
    "ui",
    "envs",
    "build",
    "training",
    "arena",
    "protocol",
    "bots",
    "engines",
    "base",
]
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
        if path.suffix in (".py", ".pyi", ".pyx", ".pxd", ".pxi", ".h")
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


def imported(node):
    """Every name imported below a node, inside functions too, but not under TYPE_CHECKING."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    for_types = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
    for child in node.orelse if for_types else ast.iter_child_nodes(node):
        yield from imported(child)


def import_circle(sources):
    """The modules of one circle of imports, if there is any, given each module's text."""
    graph = {
        module: {
            name if name in sources else name.rpartition(".")[0]
            for name in imported(ast.parse(text))
        }
        for module, text in sources.items()
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return set(error.args[1])
    return set()


def test_no_modules_import_each_other():
    sources = {}
    for path in (path for layer in LAYERS for path in (ROOT / layer).rglob("*.py")):
        name = ".".join(["entrant", *path.relative_to(ROOT).with_suffix("").parts])
        sources[name.removesuffix(".__init__")] = path.read_text()
    assert not import_circle(sources)


@pytest.mark.parametrize(
    ("last", "circle"),
    [
        ("import p.a", True),
        ("def late():\n from p.a import thing", True),
        ("if TYPE_CHECKING:\n import p.a", False),
    ],
)
def test_the_check_sees_a_circle_through_a_late_import(last, circle):
    sources = {"p.a": "from p import b", "p.b": "from p.c import thing", "p.c": last}
    assert import_circle(sources) == (set(sources) if circle else set())
