"""Guards the public API: its names and signatures, its docstrings and their examples.

After adding to the API, run this file as a program to write ``surface.txt`` again. A line may never
be removed or changed in a way that breaks a caller.
"""

import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

SNAPSHOT = Path(__file__).with_name("surface.txt")
ROOT = Path(__file__).parents[2]
_FILES = sorted(path for name in ("api", "arrays") for path in ROOT.glob(f"bots/*/{name}.py"))
PUBLIC_MODULES = ["entrant.api", *(f"entrant.bots.{p.parent.name}.{p.stem}" for p in _FILES)]
# Users hold these too, though they import them from none of the modules above.
RETURNED = {
    "engines.halite.pieces": ["Event"],
    "engines.nero.rules": ["Life", "Unit"],
    "envs": [
        *("aec_env", "export_policy", "parallel_env"),
        *("SimultaneousEnv", "SingleEnv", "TurnBasedEnv", "VectorEnv"),
    ],
}
SUMMARY = r"[A-Z`].{8,}[.:]"
NO_VERB = (
    r"`|(A|An|The|It|Its|This|Each|One|No|None|By|For|From|In|Of|With|As|Whether|What|Raises) "
)


def is_ours(value):
    return str(getattr(value, "__module__", "")).startswith("entrant.")


def own_names(module):
    def is_own(key, value):
        return getattr(value, "__module__", None) == module.__name__ or key.isupper()

    return [key for key, value in vars(module).items() if key[0] != "_" and is_own(key, value)]


def public_names():
    for name in PUBLIC_MODULES:
        module = import_module(name)
        for key in sorted(getattr(module, "__all__", None) or own_names(module)):
            yield from members(f"{name}.{key}", getattr(module, key))


def line(name, value):
    """Annotations are left out, since each version of Python prints them differently."""
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return name
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    return name + re.sub(r"<function .*?>+( at 0x\w+>)?", "...", str(bare))


def surface():
    return list(dict.fromkeys(line(*pair) for pair in public_names()))


def test_the_api_is_that_of_the_snapshot():
    assert surface() == SNAPSHOT.read_text().splitlines()


def members(name, value):
    yield name, value
    for kind in filter(is_ours, value.__mro__) if inspect.isclass(value) else ():
        for member in sorted(each for each in vars(kind) if not each.startswith("_")):
            if not type(vars(kind)[member]).__module__.endswith("deprecation"):
                yield f"{name}.{member}", getattr(value, member)


def lacks_summary(value):
    """A function's summary starts with a verb. One that another library wrote does not count."""
    if inspect.isclass(value) and not is_ours(value):  # an alias of a built-in type
        return False
    if inspect.isroutine(value):
        summary = (value.__doc__ or "").partition("\n")[0]
        return not re.fullmatch(SUMMARY, summary) or bool(re.match(NO_VERB, summary))
    if inspect.isclass(value) or isinstance(value, property) or inspect.isgetsetdescriptor(value):
        return not re.fullmatch(SUMMARY, (value.__doc__ or "").partition("\n")[0])
    return False


def test_every_public_name_starts_its_docstring_with_a_summary():
    assert [name for name, value in public_names() if lacks_summary(value)] == []


@pytest.mark.parametrize("module", RETURNED)
def test_so_does_what_the_public_names_return(module):
    loaded = pytest.importorskip(f"entrant.{module}", exc_type=ImportError)
    found = [pair for name in RETURNED[module] for pair in members(name, getattr(loaded, name))]
    assert [name for name, value in found if lacks_summary(value)] == []


@pytest.mark.parametrize("text", [None, "By y, x and plane.", "``net`` is that file.", "Return it"])
def test_a_footnote_is_no_summary(text):
    def function():
        pass

    function.__doc__ = text
    assert lacks_summary(function)


@pytest.mark.parametrize("name", ["", ".bots", ".engines", ".listing", ".matches"])
def test_the_examples_in_the_docstrings_run(name):
    failed, attempted = doctest.testmod(import_module(f"entrant.api{name}"))
    assert attempted and not failed


def test_the_guide_lists_every_name_and_its_examples_run():
    guide = (ROOT / "docs/reference/python-api.md").read_text()
    for example in re.findall(r"(?s)```python\n(.*?)```", guide):
        exec(example, {"__name__": "example"})
    assert [name for name in import_module("entrant.api").__all__ if f"`{name}" not in guide] == []


if __name__ == "__main__":
    SNAPSHOT.write_text("\n".join(surface()) + "\n")
