"""The site's generated reference leaves out no public name."""

import re

import pytest

envs = pytest.importorskip("entrant.envs", exc_type=ImportError)


@pytest.fixture(scope="module")
def pages():
    from generated import api_pages

    return dict(api_pages())


@pytest.mark.parametrize("name", ["entrant.api", "entrant.envs"])
def test_a_module_has_an_entry_for_each_of_its_names(pages, name):
    entries = re.findall(r"(?:autoclass|autofunction|py:data):: (\w+)", pages[f"api/{name}"])
    assert sorted(entries) == sorted(pytest.importorskip(name).__all__)


def test_the_members_of_another_library_are_left_out(pages):
    entry = pages["api/entrant.envs"].partition("autoclass:: TurnBasedEnv")[2].partition("\n\n")[0]
    left_out = entry.partition(":inherited-members: ")[2].split(", ")
    assert "AECEnv" in left_out and "_Seats" not in left_out
