"""Installs games as pip would, for this process and its children, but without running pip."""

import os
import tomllib
from contextlib import contextmanager
from pathlib import Path

import pytest

from entrant.base.registry import GAMES

EXAMPLE = Path(__file__).parents[2] / "examples" / "connect_four"
_PROJECT = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
EXAMPLE_GAMES = _PROJECT["entry-points"]["entrant.games"]
SMALL_GAMES = {name: f"small_games:{name.upper()}" for name in ("noughts", "boxes", "endless")}


@contextmanager
def installed(folder, games):
    """``games`` are entry points. Their modules are the example, ours, or files in ``folder``."""
    info = folder / "test_games-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: test-games\nVersion: 1\n")
    lines = [f"{name} = {value}" for name, value in games.items() if name not in GAMES]
    (info / "entry_points.txt").write_text("\n".join(["[entrant.games]", *lines]))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(GAMES, "_added", {})
        for path in folder, Path(__file__).parent, *[EXAMPLE] * ("connect4" not in GAMES):
            patch.syspath_prepend(path)
            patch.setenv("PYTHONPATH", str(path), prepend=os.pathsep)
        yield
