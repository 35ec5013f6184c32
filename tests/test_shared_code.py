"""Shared code names no game and no contest, and a command loads only the game that it is given."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from entrant.base.registry import GAMES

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
SUFFIXES = (".py", ".pyi", ".pyx", ".pxd", ".pxi", ".h", ".c", ".js", ".css", ".html")
NAMES = [*GAMES.built_in, "connect4", "gomocup", "kaggle", "uhp", "pbrain"]
NAMES += ["custom(?![a-z_])", "single[-_]file", "codingame", "psyleague", "brutaltester"]
NAME = re.compile(rf"(?<![a-z])(?:{'|'.join(NAMES)})", re.IGNORECASE)
# The registry, and what keeps the old names working.
EXEMPT = ("registry.py", "old_names.py", "legacy.py")


def naming_lines(path, text):
    """A docstring's example has to pick a game, so the public API's docstrings may name one."""
    if path.parts[0] == "api":
        text = re.sub(r'(?s)""".*?"""', "", text)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return [f"{path}: {line.strip()}" for line in spaced.splitlines() if NAME.search(line)]


def test_shared_code_names_no_game_and_no_contest():
    paths = [path.relative_to(ROOT) for layer in LAYERS for path in (ROOT / layer).rglob("*")]
    shared = [
        path
        for path in paths
        if path.suffix in SUFFIXES and not NAME.search(path.as_posix()) and path.name not in EXEMPT
    ]
    assert len(shared) > 100
    assert [line for path in shared for line in naming_lines(path, (ROOT / path).read_text())] == []


@pytest.mark.parametrize(
    ("line", "names"),
    [('game == "nero"', True), ("isKoreGame", True), ("MAX_HIVE", True), ("an archive", False)],
)
def test_the_check_sees_a_name_in_any_spelling(line, names):
    assert bool(naming_lines(Path("arena/x.py"), line)) == names


@pytest.mark.parametrize(
    "command",
    [*(f"match {game}" for game in GAMES.built_in), "bench hive", "play gomoku", "train kore"],
)
def test_a_command_loads_no_other_game_and_reads_no_entry_points(command):
    code = (
        "import atexit, sys; from entrant.cli.main import main\n"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
        "from entrant.base.registry import Registry; del Registry._entry_points\n"
        f"main({[*command.split(), '--help']})"
    )
    done = subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True)
    assert done.returncode == 0 and f"usage: entrant {command}" in done.stdout
    ours = " ".join(name for name in done.stderr.split() if name.startswith("entrant."))
    assert set(re.findall("|".join(GAMES.built_in), ours)) == {command.split()[1]}
