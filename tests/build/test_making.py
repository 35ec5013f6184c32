"""What goes into a bundle. None of these needs a compiler."""

import lzma
import os
import random
import shutil
import subprocess
import sys
import zipfile

import pytest
from bundles import EXAMPLES, IDLE_HALITE, bundle, check, contents, run

from entrant.base.errors import InputError
from entrant.base.files import read_own
from entrant.bots.interface import BotConfig
from entrant.build.games import BUNDLE
from entrant.build.making.imports import imports_in
from entrant.build.making.own_files import successors
from entrant.build.making.user_files import user_bot
from entrant.build.packed.start import with_absolute_paths
from entrant.build.tools import write_files


def write(folder, files):
    write_files(folder, {name: text.encode() for name, text in files.items()})
    return folder


def test_a_three_file_agent_plays_and_its_bytes_depend_on_its_text_alone(tmp_path):
    first = bundle(tmp_path / "a.tar.gz", "kore", "kaggle", "--bot", EXAMPLES / "kaggle_bot")
    copy = shutil.copytree(EXAMPLES / "kaggle_bot", tmp_path / "my bot é")
    os.utime(copy / "trips.py", (1, 1))
    write(copy, {".git/config": "", "old.tar.gz": "", "venv/pyvenv.cfg": "", "game.log": ""})
    second = bundle(copy / "b.tar.gz", "kore", "kaggle", "--bot", ".", cwd=copy)
    assert first.read_bytes() == second.read_bytes()
    assert not any("entrant/" in name for name in contents(first))
    passed, failed = check("kore", first)
    assert not failed and "Kaggle's own" in passed["loader"] and "399 moves" in passed["game"]


def test_a_halite_program_finds_its_sibling_and_an_included_file(tmp_path):
    text = "import helper\nopen('extra' + '.txt')\n" + IDLE_HALITE.format("")
    write(tmp_path, {"bot/MyBot.py": text, "bot/helper.py": "", "extra.txt": ""})
    write(tmp_path, {"bot/train.py": "import numpy, onnxruntime"})
    flags = "halite", "--target", "halite", "--bot", "bot", "-o", "a.zip"
    done = run("bundle", *flags, cwd=tmp_path)
    assert done.returncode == 2 and "'extra.txt'" in done.stderr and "--include" in done.stderr
    assert run("bundle", *flags, "--include", "extra.txt", cwd=tmp_path).returncode == 0
    assert not any("numpy" in name for name in contents(tmp_path / "a.zip"))
    passed, failed = check("halite", tmp_path / "a.zip")
    assert not failed and "400 moves" in passed["game"]


@pytest.mark.parametrize(
    "text",
    [
        "def agent(o, c): 1 / 0\n"
        "def final(obs, config): open('/kaggle_simulations/agent/w'); return {}",
        "def agent(obs, c): return [idle(obs) for _ in 'a'][0] or {}\ndef idle(obs): return 0",
    ],
)
def test_the_agent_that_was_meant_plays(tmp_path, text):
    write(tmp_path, {"bot/main.py": text, "bot/w": "", "bot/old.tgz": ""})
    path = bundle(tmp_path / "a.tar.gz", "kore", "kaggle", "--bot", tmp_path / "bot")
    assert "old.tgz" not in contents(path)


def test_a_sibling_may_import_the_first_file_and_a_version_is_kept(tmp_path):
    text = "LIMIT = 1\nif __name__ == '__main__':\n    import helper\n"
    write(tmp_path, {"MyBot.py": text + f"    exec({IDLE_HALITE.format('')!r})"})
    write(tmp_path, {"helper.py": "from MyBot import LIMIT"})
    path = bundle(tmp_path / "a.zip", "halite", "halite", "--bot", tmp_path, "--without=six==1.0")
    assert b"six==1.0" in zipfile.ZipFile(path).read("install.sh")


def test_an_included_file_cannot_replace_another(tmp_path):
    write(tmp_path, {"bot/main.py": "", "other/main.py": ""})
    with pytest.raises(InputError, match=r"is packed as main\.py already"):
        user_bot(f"{tmp_path}/bot", "main.py", [f"{tmp_path}/other/main.py"], "a.zip")


def test_paths_in_flags_stay_where_the_caller_meant_them():
    words = ["--log=a=b", "--level", "Easy", "--model", "m"]
    here = [os.path.abspath(name) for name in ("a=b", "m")]
    assert with_absolute_paths(words) == ["--log", here[0], *words[1:4], here[1]]


def test_a_bundle_over_the_limit_is_refused_and_the_old_file_stays(tmp_path):
    write(tmp_path, {"bot/MyBot.py": IDLE_HALITE.format(""), "a.zip": "old"})
    (tmp_path / "bot" / "book.bin").write_bytes(random.Random(0).randbytes(21 << 20))
    done = run(
        "bundle", "halite", "--target", "halite", "--bot", "bot", "-o", "a.zip", cwd=tmp_path
    )
    assert done.returncode == 2 and (tmp_path / "a.zip").read_text() == "old"
    assert "20 MiB" in done.stderr and "largest parts are book.bin (22.03 MB)" in done.stderr


def test_a_class_brings_what_it_imports_and_names_and_nothing_else(tmp_path):
    files = {
        "bot.py": "import os, a\ndef f():\n    from pack.deep.b import c\n    open('table.csv')",
        "a.py": "folder = 'books'",
        "pack/deep/b.py": "",
        "books/1.txt": "",
        "table.csv": "",
    }
    write(tmp_path, {**files, "train.py": "", "runs/big.bin": ""})
    found = user_bot(f"{tmp_path}/bot.py:Mine", None, [], "a.zip")
    assert (set(found.files), found.spec) == (set(files), "bot.py:Mine")


def test_imports_are_read_however_they_are_written():
    text = (
        "\ufeffimport a.b as c, d  # import no\r\nfrom . import (e,  # one)\r\n  f as g)\r\n"
        "try: import h\r\ndef x():\r\n    from ..i cimport \\\r\n j\r\nimportant = 1"
    )
    found = dict(imports_in(text.encode(), "p.q"))
    early = dict.fromkeys(["a.b", "d", "p.q", "p.q.e", "p.q.f"], False)
    assert found == {**early, "h": True, "p.i": True, "p.i.j": True}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("hive --target gomocup -o a.zip", "is for gomoku; hive takes windows, linux"),
        ("kore --target kaggle -o main.py", "must end in .tar.gz"),
        ("kore --target kaggle -o a.tar.gz --bot .", "the folder has no main.py"),
        ("kore --target kaggle -o a.tar.gz --bot no.py:X", "no.py: No such file"),
        ("gomoku --target gomocup -o a.zip --model renju-99=a.json", "not RULE, SIZE or RULE-SIZE"),
        ("gomoku --target gomocup -o a.zip --python-runtime .", "has no python3NN.dll"),
        ("gomoku --target gomocup -o a.zip", "install micromamba, which then fetches one"),
    ],
)
def test_a_mistake_gets_one_line(tmp_path, arguments, cause):
    variables = {**os.environ, "PATH": "/nowhere", "ENTRANT_CACHE": str(tmp_path / "cache")}
    done = run("bundle", *arguments.split(), cwd=tmp_path, env=variables)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr


def test_a_bot_that_uses_old_names_late_brings_their_successors(tmp_path):
    late = """
def late():
    from entrant.arena.views.pages.film import Film
    return Film
if sys.argv[1:]:
    print(late().__name__)
    sys.exit()
"""
    write(tmp_path, {"bot/MyBot.py": "import sys" + late + IDLE_HALITE.format("")})
    path = bundle(tmp_path / "a.zip", "halite", "halite", "--bot", tmp_path / "bot")
    write_files(tmp_path / "entry", contents(path))
    command = [sys.executable, "-I", "-S", tmp_path / "entry" / "MyBot.py", "late"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == "ReplayData\n", done.stderr


def test_a_name_that_left_its_module_is_followed_only_if_it_is_spelt():
    modules = {"entrant.build.checking.layout"}
    assert successors(modules, {"a.py": b"layout.entry_for"}) == {"entrant.build.contests.gomocup"}
    assert not successors(modules, {"a.py": b"layout.find_entry", "a.txt": b"entry_for"})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_sources_are_packed_in_a_form_that_any_loader_takes(tmp_path, encoding):
    text, declared = "import helper  # Zoë\n", "# coding: latin-1\n# Zoë\n".encode("latin-1")
    write_files(tmp_path, {"main.py": text.encode(encoding), "helper.py": declared})
    packed = user_bot(str(tmp_path / "main.py"), "main.py", [], "out").files
    assert packed == {"main.py": text.encode(), "helper.py": declared}


@pytest.mark.slow
def test_a_marked_main_fails_the_check_until_it_is_bundled(tmp_path):
    write(tmp_path, {"bot/main.py": "\ufeffdef agent(obs, config): return {}"})
    by_hand = shutil.make_archive(tmp_path / "hand", "gztar", tmp_path / "bot")
    assert "byte-order mark" in str(check("kore", by_hand)[1])
    made = bundle(tmp_path / "a.tar.gz", "kore", "kaggle", "--bot", tmp_path / "bot")
    assert not check("kore", made)[1]


@pytest.mark.parametrize("name", ["team.json", "team.json.gz", "team.json.xz"])
def test_a_packed_model_needs_no_library(tmp_path, monkeypatch, name):
    (tmp_path / name).write_bytes(lzma.compress('{"origin": "Zoë"}'.encode("utf-16")))
    packed, _ = BUNDLE.of("nero").pack_models([str(tmp_path / name)], BotConfig(), None)
    for library in "xopen", "bs4.dammit":
        monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(InputError, match="save it as UTF-8, since xopen is not here"):
        read_own(tmp_path / name)
    write_files(tmp_path, packed)
    assert read_own(tmp_path / name) == '{"origin": "Zoë"}'
