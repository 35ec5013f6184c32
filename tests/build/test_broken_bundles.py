"""Other people's submissions, each with one of the usual mistakes."""

import os
import random
import tarfile

import pytest
from bundles import IDLE_HALITE, archive, run

from entrant.build.checking.check import Request, check_bundle
from entrant.build.checking.layout import find_entry
from entrant.build.contests.gomocup import entry_for
from entrant.build.games import BUNDLE
from entrant.build.targets import CONTESTS

AGENT = "def agent(o, c): return {}\n"
ELF = b"\x7fELF\x02\x01" + bytes(12) + b"\x3e\0"
BALLAST = random.Random(0).randbytes(8_100_000)
KAGGLE, HALITE, GOMOCUP = ("kore", "a.tar.gz"), ("halite", "a.zip"), ("gomoku", "a.zip")


def faults(game, path):
    return {f.check: f.detail for f in check_bundle(Request(game, str(path))) if f.passed is False}


@pytest.fixture(autouse=True)
def without_wine(monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")


@pytest.mark.parametrize(
    ("kind", "files", "check", "cause"),
    [
        (KAGGLE, {"bot/main.py": AGENT}, "layout", "root, not at 'bot/main.py'"),
        (KAGGLE, {"Main.py": AGENT}, "layout", "mind the case"),
        (("kore", "a.zip"), {"main.py": AGENT}, "layout", "takes a .tar.gz"),
        (KAGGLE, {"main.py": AGENT, "../x.py": ""}, "archive", "outside the archive"),
        (KAGGLE, {"main.py": AGENT + "def best(o): return {}"}, "game", "Kaggle calls best"),
        (KAGGLE, {"main.py": "here = __file__\n" + AGENT}, "game", "sets no __file__"),
        (KAGGLE, {"main.py": "def agent(o): import x", "x.py": ""}, "game", "import x at the top"),
        (KAGGLE, {"main.py": "import entrant\n" + AGENT}, "game", "module entrant is neither"),
        (KAGGLE, {"main.py": "open('w.txt')\n" + AGENT, "w.txt": ""}, "game", "working folder"),
        (KAGGLE, {"main.py": "x", "a.so": ELF + b"\0GLIBCXX_3.4.32\0"}, "native-code", "3.4.32"),
        (KAGGLE, {"main.py": "x", "a.so": b"\xcf\xfa\xed\xfe"}, "native-code", "not built for"),
        (HALITE, {"bot/MyBot.py": ""}, "layout", "root, not at 'bot/MyBot.py'"),
        (HALITE, {"bot/MyBot.py": "", "MyBot.log": ""}, "layout", "not at 'bot/MyBot.py'"),
        (HALITE, {"C:\\MyBot.py": ""}, "archive", "outside the archive"),
        (HALITE, {"MyBot.py": "assert False"}, "game", "AssertionError (MyBot.py, line 1)"),
        (HALITE, {"MyBot.py": "import numpy"}, "game", "module numpy is neither"),
        (HALITE, {"MyBot.py": IDLE_HALITE.format("print('turn!')")}, "game", "forfeit at turn 1"),
        (HALITE, {"MyBot.py": IDLE_HALITE.format("sys.stderr.write('x' * 200)")}, "game", "block"),
        (GOMOCUP, {"brain.exe": "MZ"}, "layout", "must begin with pbrain-"),
        (GOMOCUP, {"mine/pbrain-a.exe": "MZ"}, "layout", "must be at the archive's root"),
        (GOMOCUP, {"pbrain-a.exe": ELF}, "layout", "not a Windows executable"),
        (GOMOCUP, {"pbrain-a.py": ""}, "layout", "no Windows executable"),
        (GOMOCUP, {"pbrain-a.exe": "MZ", "net.bin": BALLAST}, "size", "net.bin (8.10 MB)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named(tmp_path, kind, files, check, cause):
    game, name = kind
    assert cause in faults(game, archive(tmp_path / name, files))[check]


def test_a_sound_submission_may_name_the_folder_that_it_has_on_kaggle(tmp_path):
    text = "open('/kaggle_simulations/agent/w.txt')\n" + AGENT
    assert faults("kore", archive(tmp_path / "a.tar.gz", {"main.py": text, "w.txt": ""})) == {}


def test_too_much_memory_fails(tmp_path):
    text = "ballast = b'x' * (1030 << 20)\n" + IDLE_HALITE.format("break")
    assert (
        "over the limit"
        in faults("halite", archive(tmp_path / "a.zip", {"MyBot.py": text}))["memory"]
    )


@pytest.mark.parametrize(("game", "name"), [KAGGLE, HALITE])
def test_a_cut_off_download_fails(tmp_path, game, name):
    path = archive(tmp_path / name, {"main.py": BALLAST[:9000]})
    os.truncate(path, 5000)
    assert "not a readable" in faults(game, path)["archive"]


def test_a_link_cannot_reach_a_file_outside(tmp_path):
    (tmp_path / "secret.py").write_text(AGENT)
    link = tarfile.TarInfo("main.py")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "secret.py")
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as packed:
        packed.addfile(link)
    assert list(faults("kore", tmp_path / "a.tar.gz")) == ["archive"]


def test_a_link_to_a_folder_inside_is_followed(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "real" / "x.py").write_text("")
    (tmp_path / "main.py").write_text("import lib.x\n" + AGENT)
    (tmp_path / "lib").symlink_to("real")
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as packed:
        for name in "lib", "main.py", "real":
            packed.add(tmp_path / name, name)
    assert faults("kore", tmp_path / "a.tar.gz") == {}


def test_each_league_takes_the_executable_that_is_meant_for_it():
    stems = "a_freestyle", "a", "a_renju", "a64_renju", "a_15", "a_freestyle-20"
    names = [f"pbrain-{stem}.exe" for stem in stems]
    trials = BUNDLE.of("gomoku").check_games(None)
    chosen = [stems[names.index(entry_for(trial.endings, names[0], names))] for trial in trials[:6]]
    assert chosen == [stems[5], stems[5], "a_freestyle", "a_15", "a64_renju", "a_15"]
    assert entry_for(trials[3].endings, names[0], names[:2]) == "pbrain-a.exe"


def test_an_executable_goes_before_a_script_unless_that_is_named(tmp_path):
    (tmp_path / "build.sh").write_bytes(b"#!/bin/sh")
    (tmp_path / "engine").write_bytes(ELF)
    for path in tmp_path.iterdir():
        path.chmod(0o755)
    found = "a.zip", CONTESTS["linux"], tmp_path, ["build.sh", "engine"]
    assert (find_entry(*found), find_entry(*found, "build.sh")) == ("engine", "build.sh")


def test_without_wine_the_report_says_that_nothing_was_played(tmp_path):
    done = run("check", "gomoku", archive(tmp_path / "a.zip", {"pbrain-a.exe": "MZ"}))
    assert (done.returncode, done.stdout.splitlines()[-1]) == (
        0,
        "skip game: not played: wine is not installed",
    )
