import codecs
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from in_process import entrant

from entrant.build.contests.single_file import _literal

BOT = {
    "main.py": """from __future__ import annotations
import dataclasses, importlib, json, os, sys
from pathlib import Path
import logic.search as search
from plugins import *
sys.path.insert(0, os.path.join(os.path.dirname(__file__), "lib"))
import extra

@dataclasses.dataclass
class Move:
    to: int

if __name__ == "__main__":
    line = input()
    import space.late
    book = (Path(__file__).parent / "data" / "book.txt").read_text("utf-8")
    print(ascii([line, Move(search.DEPTH), space.late.NAME, book, first.NAME, extra.NAME]))
    print(os.path.isfile("weights.bin"), open("weights.bin", "rb").read(), os.listdir("data"))
    print(importlib.import_module("named").NAME, search.__name__)
""",
    "logic/__init__.py": "from . import rules",
    "logic/rules.py": "'''Both''' \"\"\"quotes\"\"\"\nSIZE = len('\\n')\n",
    "logic/search.py": "from .rules import SIZE\nDEPTH = SIZE + 1\n",
    "plugins/__init__.py": "__all__ = ['first']\n",
    "plugins/first.py": codecs.BOM_UTF8 + "NAME = 'é'\r\n".encode(),
    "space/late.py": "# coding: latin-1\nNAME = 'é'\n".encode("latin-1"),
    "lib/extra.py": "NAME = 'extra'\n",
    "named.py": "NAME = 'named'\n",
    "unused.py": "SECRET = 1\n",
    "data/book.txt": "a\r\nb",
    "weights.bin": b"\0\xff",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "upload").mkdir()
    monkeypatch.chdir(tmp_path)


def bundle(files, *flags, env=None):
    for name, content in files.items():
        (path := Path("bot", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    words = "--target=single-file", "--bot=bot/main.py", "-o", "upload/out.py", *flags
    return entrant("bundle", "custom", *words, env=env)


def output_of(script):
    folder, name = os.path.split(script)
    command = [sys.executable, "-B", name]
    return subprocess.check_output(command, input="go\n", cwd=folder, text=True)


def test_the_joined_file_does_what_the_bot_does():
    done = bundle(BOT, "--include=bot/lib")
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    assert output_of("upload/out.py") == output_of("bot/main.py")
    text = Path("upload/out.py").read_text("utf-8")
    assert "DEPTH = SIZE + 1\n" in text and "SECRET" not in text
    assert os.listdir("upload") == ["out.py"]


def test_a_lone_script_stays_as_it_is_and_may_just_fit():
    source = "import sys\nwhile True:\n    print(int(sys.stdin.readline()))\n"
    assert bundle({"main.py": source}, f"--max-size={len(source)}").returncode == 0
    assert Path("upload/out.py").read_text() == source


def test_tuned_numbers_and_options_are_packed():
    Path("tuned.json").write_text('{"a": 1, "b": 2}')
    source = "import os\ninput()\nprint(open(os.environ['ENTRANT_PARAMS']).read())"
    bundle({"main.py": source}, "--option=b=3", env={**os.environ, "ENTRANT_PARAMS": "tuned.json"})
    assert output_of("upload/out.py") == '{"a": 1, "b": 3}\n'


def test_what_may_be_lacking_is_warned_of():
    source = "n = input()\nimport torch\nopen(f'maps/{n}.txt')"
    done = bundle({"main.py": source, "maps/1.txt": ""})
    assert "must have torch" in done.stderr and "names the folder maps" in done.stderr


@pytest.mark.parametrize(
    ("line", "doubt"),
    [
        ("open(f'book_{n}.txt')", "may read book_1.txt as book_*.txt"),
        ("__import__(f'plans.{n}')", "may read plans/rush.py"),
        ("open('../outside.txt')", "names ../outside.txt"),
        ("open(os.path.join('..', 'outside.txt'))", "names ../outside.txt"),
        ("open('book_1.txt'), glob('*')", "calls glob"),
        ("print(f'MOVE {n}', f'{n}', open('/dev/null'))", None),
    ],
)
def test_what_the_trial_cannot_reach_is_warned_of(line, doubt):
    others = dict.fromkeys(["book_1.txt", "plans/rush.py", "../outside.txt"], "")
    done = bundle({"main.py": f"n = input()\n{line}", **others})
    assert done.returncode == 0 and (
        doubt in done.stderr if doubt else "warning" not in done.stderr
    )


def test_a_spawned_worker_finds_the_joined_modules():
    main = """import multiprocessing, plan
def work(): print(plan.MOVE)
if __name__ == "__main__":
    input()
    multiprocessing.get_context("spawn").Process(target=work).start()
"""
    bundle({"main.py": main, "plan.py": "MOVE = 'e4'"})
    assert output_of("upload/out.py") == "e4\n"


def test_a_package_finds_its_resources_whatever_names_the_script_rebinds():
    main = """import importlib.resources, pickle, pkgutil
set = compile = len = input()
class Move: pass
import book
text = importlib.resources.files(book).joinpath('a.txt').read_text()
print(text, pkgutil.get_data('book', 'a.txt'))
print(type(pickle.loads(pickle.dumps(Move()))))
"""
    bundle({"main.py": main, "book/__init__.py": "", "book/a.txt": "e4"})
    assert output_of("upload/out.py") == "e4 b'e4'\n<class '__main__.Move'>\n"


@pytest.mark.parametrize(
    ("files", "flags", "cause"),
    [
        ({"main.py": "input()\n"}, ["--max-size=7"], "8 bytes, over the --max-size of 7"),
        ({"main.py": "input()\nimport a", "a.py": "\ndef"}, [], "a.py: line 2"),
        ({"main.py": "import a", "a.py": "1 / 0"}, [], "does not run: ZeroDivisionError"),
        ({"main.py": "open('a' + '.txt')", "a.txt": ""}, [], "name it with --include"),
        ({"main.py": "import fast", "fast.so": ""}, [], "a compiled module"),
        ({"main.py": "import a", "a.py": ""}, ["-o", "bot/a.py"], "the bot's own files"),
        ({"main.py": ""}, ["--option=a=1"], "does not read ENTRANT_PARAMS"),
        ({"main.py": ""}, ["--require=numpy"], "--require has no meaning"),
        ({"main.py": ""}, ["--target=linux"], "custom takes single-file"),
        ({}, [], "neither a .py file"),
    ],
)
def test_refusals(files, flags, cause):
    done = bundle(files, *flags)
    assert done.returncode == 2 and cause in done.stderr.splitlines()[-1]
    assert not os.listdir("upload")


@given(st.lists(st.sampled_from(["'", '"', "'''", '"""', "\\", "\n", "é"])).map("".join))
def test_any_source_survives_as_a_string(source):
    assert eval(_literal(source)) == source
