"""Archives and folders as players."""

import json
import os
import sys
from pathlib import Path

import pytest
from bundles import IDLE_HALITE, archive
from engine_process import entrant as real_entrant
from in_process import entrant
from processes import start, wait_until

BRAIN = (
    f"#!{sys.executable}\n" + (Path(__file__).parents[1] / "support/fake_gomocup.py").read_text()
)
BRAIN = BRAIN.replace("[*sys.argv[1:], None][:2]", "open('fault.txt').read(), None")
A, B = ("a.exe", "b.exe") if sys.platform == "win32" else ("a", "b")
KIT = {
    "MyBot.py": "import hlt\nopen('bot.log', 'w')\n" + IDLE_HALITE.format(""),
    "hlt/__init__.py": "",
    "run_game.sh": "#!/bin/sh\nexit 1",
}


def forfeits(folder, *words):
    done = entrant("match", *words, "--games=1", "--json", cwd=folder)
    assert done.returncode == 0, done.stderr
    return {each["name"]: each["forfeits"] for each in json.loads(done.stdout)["players"]}


@pytest.mark.posix  # since the programs are scripts
def test_a_gomocup_zip_plays_with_the_program_for_the_rule_and_its_data(tmp_path):
    files = {"pbrain-a": "#!/bin/sh\nexit 1", "pbrain-a_renju": BRAIN, "fault.txt": "none"}
    files = {f"Rival/{name}": text for name, text in files.items()}
    archive(tmp_path / "Rival 2.zip", files | {"ReadMe.txt": "", "__MACOSX/._Rival": ""})
    words = "gomoku", "Rival 2.zip", "random", "--rule=renju", "--max-moves=12"
    assert forfeits(tmp_path, *words) == {"Rival 2": 0, "random": 0}


@pytest.mark.slow
def test_a_halite_kit_plays_as_a_zip_a_folder_or_its_first_file(tmp_path):
    archive(tmp_path / "zipped.zip", KIT)
    archive(tmp_path / "tarred.tar.gz", {f"kit/{name}": text for name, text in KIT.items()})
    for folder in "kit", "other":
        for name, text in KIT.items():
            (tmp_path / folder / name).parent.mkdir(exist_ok=True)
            (tmp_path / folder / name).write_text(text)
    players = "zipped.zip", "tarred.tar.gz", "kit/", "other/MyBot.py"
    played = forfeits(tmp_path, "halite", *players, "--seats=4", "--size=8", "--turn-limit=3")
    assert played == dict.fromkeys(("zipped", "tarred", "kit", "other"), 0)
    assert {path.parent.name for path in tmp_path.rglob("bot.log")} == {"kit", "other"}


@pytest.mark.parametrize(
    ("game", "files", "cause"),
    [
        ("gomoku", {"readme.txt": ""}, "a.zip: it holds no executable, such as pbrain-NAME.exe"),
        ("hive", {A: "#!", B: "#!"}, f"a.zip: it holds several programs ({A}, {B})"),
        ("halite", {"MyBot.cpp": ""}, "a.zip: MyBot.cpp must be built first"),
        ("halite", {"../MyBot.py": ""}, "a.zip: "),
    ],
)
def test_an_archive_that_cannot_play_is_refused_before_any_game(tmp_path, game, files, cause):
    archive(tmp_path / "a.zip", files)
    done = entrant("match", game, "a.zip", "random", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr


def test_a_missing_archive_is_not_taken_for_its_folder(tmp_path):
    (tmp_path / "MyBot.py").write_text(KIT["MyBot.py"])
    done = entrant("match", "halite", "absent.zip", "random", cwd=tmp_path)
    assert done.returncode == 2 and "absent.zip: No such file" in done.stderr


@pytest.mark.parametrize(
    ("game", "name", "ending"),
    [("kore", "mybot.py", "if __name__ == '__main__': Mine()"), ("halite", "MyBot.py", "")],
)
def test_a_class_without_its_name_is_no_submission(tmp_path, game, name, ending):
    (tmp_path / name).write_text(f"class Mine:\n    def choose(self, state, turn): ...\n{ending}")
    assert f"{name}:Mine" in entrant("match", game, name, "random", cwd=tmp_path).stderr


def with_temporary_folder(tmp_path):
    (tmp_path / "tmp").mkdir()
    return os.environ | {"TMPDIR": str(tmp_path / "tmp")}


@pytest.mark.slow
def test_an_agent_that_is_killed_for_its_memory_leaves_no_copy(tmp_path):
    text = "import time\ndef agent(o, c):\n    held = b'x' * 200_000_000\n    time.sleep(50)"
    words = "kore", archive(tmp_path / "a.tar.gz", {"main.py": text}), "random", "--memory=120"
    done = real_entrant("match", *words, "--games=2", env=with_temporary_folder(tmp_path))
    assert done.stderr.count("over the limit of 120 MB") == 2
    assert list((tmp_path / "tmp").iterdir()) == []


@pytest.mark.slow
def test_an_arena_that_is_killed_leaves_no_copy(tmp_path):
    text = f"import time\nopen({str(tmp_path / 'began')!r}, 'w')\ntime.sleep(50)"
    words = "halite", archive(tmp_path / "a.zip", {"MyBot.py": text}), "random"
    with start("match", *words, env=with_temporary_folder(tmp_path)) as run:
        wait_until((tmp_path / "began").exists)
        assert list((tmp_path / "tmp").rglob("MyBot.py"))
        run.kill()
    wait_until(lambda: not any((tmp_path / "tmp").glob("entrant-*")))
