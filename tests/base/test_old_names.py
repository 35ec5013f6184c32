"""The names of earlier releases keep working, with a warning, and nothing of ours uses them."""

import subprocess
import sys
import warnings
from importlib import import_module

import pytest

from entrant.base.old_names import OLD_NAMES


def look_up(old):
    module, _, path = old.partition(":")
    if module in OLD_NAMES:
        sys.modules.pop(f"entrant.{module}", None)
    found = import_module(f"entrant.{module}")
    for name in filter(None, path.split(".")):
        found = getattr(found, name)
    return found


@pytest.mark.parametrize("extras", [False, pytest.param(True, marks=pytest.mark.train)])
def test_each_old_name_is_found_and_warns(extras):
    for old in OLD_NAMES:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                look_up(old)
            except (ModuleNotFoundError, AttributeError) as error:
                if not extras and isinstance(error, ModuleNotFoundError):
                    assert not error.name.startswith("entrant"), old
                    continue
                # A member that only instances have.
                assert "." in old.partition(":")[2] and OLD_NAMES[old] in str(error), old
        said = [str(each.message) for each in caught if each.category is DeprecationWarning]
        assert any(f"entrant.{old.replace(':', '.')} is now" in text for text in said), old


def test_an_old_name_is_the_new_thing_and_the_warning_points_at_its_user():
    code = (
        "from entrant.arena.table import Sitting\n"
        "from entrant.arena.worker import GameBatch\n"
        "assert Sitting is GameBatch"
    )
    done = subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True)
    assert done.returncode == 0
    warning = "entrant.arena.table.Sitting is now entrant.arena.worker.GameBatch"
    assert f"<string>:1: DeprecationWarning: {warning}" in done.stderr


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_old_parameters_and_patches_reach_the_new_names(monkeypatch):
    from entrant.arena import worker

    old = import_module("entrant.arena.table")
    assert old.play_sitting(sitting=worker.GameBatch(None, {}, [], keep=False)) == []
    monkeypatch.setattr(old, "MOST_TRIES", 7)
    assert worker.MAX_TRIES == 7
    monkeypatch.undo()
    assert worker.MAX_TRIES == 3
    with pytest.raises(AttributeError):
        old.never_there  # noqa: B018


def test_a_subclass_may_override_a_member_by_its_old_name():
    from entrant.engines.core.clock import Deadline
    from entrant.protocol.host.player import GuardedPlayer

    calls = []
    with pytest.warns(DeprecationWarning, match="tend is now"):

        class Player(GuardedPlayer):
            def tend(self, work, deadline):
                calls.append("override")
                super().tend(work, deadline)

        Player(None, print, built_in=True).run_when_idle(lambda: calls.append("work"), Deadline())
    assert calls == ["override", "work"]
