"""An agent of any environment is tuned, packed and checked, and the page on it is true."""

import json
import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest
from bundles import PATIENCE, archive, contents
from in_process import entrant
from kaggle_agents import GAMES, played, write

PAGE = Path(__file__).parents[2] / "docs/how-to/kaggle.md"
MODULE = """
#include <Python.h>
static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "plain"};
PyMODINIT_FUNC PyInit_plain(void) {
    PyObject *made = PyModule_Create(&module);
    PyModule_AddIntConstant(made, "TWO", 2);
    return made;
}
"""
COMPILED = {
    "main.py": """
import ctypes, os
import fast, plain
library = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "libcount.so"))
def agent(obs):
    return fast.one() + plain.TWO + library.three()
""",
    "fast.pyx": "def one():\n    cdef int result = 1\n    return result\n",
    f"fast{sysconfig.get_config_var('EXT_SUFFIX')}": "stale",
    "plain.c": MODULE,
    "count.c": '#include "count.h"\nint three(void) { return THREE; }\n',
    "count.h": "#define THREE 3\n",
    "unused.c": "this does not compile",
}


def findings(game, path, *flags):
    done = entrant("check", game, path, "--json", *flags)
    return {each["check"]: each for each in json.loads(done.stdout)["checks"]}


@pytest.mark.bundle
@pytest.mark.parametrize("name", GAMES)
def test_an_agent_is_tuned_packed_and_checked(tmp_path, name):
    (text, seats, settings), game = GAMES[name], f"kaggle:{name}"
    agent, packed = write(tmp_path, "bot/main.py", text), tmp_path / "submission.tar.gz"
    params = write(tmp_path, "params.json", '{"shift": {"value": 5, "step": 1}}')
    flags = ["--seats", seats, *(f"--config={key}={value}" for key, value in settings.items())]
    flags += ["--player", agent, "--params", params, "--iterations", 1, "--out", tmp_path / "tune"]
    done = entrant("train", game, "tune", *flags)
    assert done.returncode == 0 and "forfeit" not in done.stderr, done.stderr
    shift = json.loads(Path(done.stdout.strip()).read_text())["shift"]
    flags = "--target", "kaggle", "--bot", agent, "--option", f"shift={shift}", "-o", packed
    assert entrant("bundle", game, *flags).returncode == 0
    # A whole game takes long, and that with four seats is short.
    found = findings(game, packed, *["--skip", "game"] * (seats == 4))
    assert all(each["passed"] for each in found.values()), found
    assert ("four-seats" if seats == 4 else "game") in found and "memory" in found
    assert found["loader"]["detail"].startswith("Kaggle's own")
    if seats == 4:  # one environment is enough to show that the tuned number is packed
        return
    options = {"seats": seats, "config": settings}
    _, _, (from_archive,) = played(tmp_path, name, [packed, packed], **options)
    given = {f"{player}:shift": shift for player in "ab"}
    _, _, (direct,) = played(tmp_path, name, {"a": agent, "b": agent}, option=given, **options)
    assert from_archive["steps"] == direct["steps"]


@pytest.mark.bundle
def test_a_users_cython_and_c_are_built_for_kaggle(tmp_path):
    main, *_ = [write(tmp_path, f"bot/{name}", text) for name, text in COMPILED.items()]
    packed = tmp_path / "submission.tar.gz"
    words = "bundle", "kaggle:rps", "--target", "kaggle", "--bot", main, "-o", packed
    write(tmp_path, "bot/main.py", COMPILED["main.py"].replace("three()", "three() - 4"))
    done = entrant(*words)
    assert done.returncode == 0, done.stderr
    built = {name for name in contents(packed) if name.endswith(".so")}
    assert built == {"fast.abi3.so", "plain.abi3.so", "libcount.so"}
    _, _, (episode,) = played(tmp_path, "rps", [packed, packed], steps=2)
    assert episode["steps"][1][0]["action"] == 2
    write(tmp_path, "bot/count.h", "")
    done = entrant(*words)
    assert (
        done.returncode == 2 and "cannot compile count.c" in done.stderr and "THREE" in done.stderr
    )


@pytest.mark.bundle
def test_the_check_finds_what_fails_only_in_the_second_seat_on_kaggle(tmp_path):
    text = "def agent(obs):\n    return int(open('column.txt').read()) if obs.mark == 2 else 0\n"
    packed = archive(tmp_path / "own.tar.gz", {"main.py": text, "column.txt": "1"})
    game = findings("kaggle:connectx", packed)["game"]
    assert not game["passed"] and "forfeit at step 1" in game["detail"]
    assert "looked for in the working folder" in game["detail"]
    found = findings("kaggle:connectx", write(tmp_path, "main.py", text))
    assert [found[seat]["passed"] for seat in ("first-seat", "last-seat")] == [True, False]


@pytest.mark.bundle
@pytest.mark.parametrize("form", ["book.ipynb", "old.tar.gz", "bot/main.py"])
def test_every_form_of_a_submission_is_packed_with_its_data(tmp_path, form):
    main = "COLUMN = int(open('/kaggle_simulations/agent/data/column.txt').read())\n"
    files = {"main.py": f"{main}agent = lambda obs: COLUMN + obs.mark\n"}
    files["data/column.txt"] = "3\n"
    cells = [f"%%writefile {name}\n{text}" for name, text in files.items()]
    code = [{"cell_type": "code", "source": cell} for cell in cells]
    write(tmp_path, "book.ipynb", json.dumps({"cells": code}))
    archive(tmp_path / "old.tar.gz", files)
    for name, text in files.items():
        write(tmp_path, f"bot/{name}", text)
    words = "kaggle:connectx", "--target", "kaggle", "--bot", form, "-o", "new.tar.gz"
    done = entrant("bundle", *words, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert contents(tmp_path / "new.tar.gz")["data/column.txt"] == b"3\n"
    _, (entry,), _ = played(tmp_path, "connectx", [tmp_path / "new.tar.gz"] * 2)
    assert entry["ending"] == "decided: rewards 1, -1"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--target kaggle -o a.tar.gz", "give --bot a Python file or a folder"),
        ("--target linux -o a.zip --bot a.py", "kaggle:connectx takes kaggle"),
    ],
)
def test_a_bundle_needs_an_agent_and_kaggle(tmp_path, flags, cause):
    done = entrant("bundle", "kaggle:connectx", *flags.split(), cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr


@pytest.mark.bundle
def test_the_pages_commands_lead_to_a_verdict_and_a_submission(tmp_path):
    script = "".join(re.findall(r"(?s)```sh\n(.*?)```", PAGE.read_text()))
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    done = subprocess.run(
        ["sh", "-ec", script],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert done.returncode == 0 and "forfeit at" not in done.stderr, done.stderr
    results = json.loads((tmp_path / "runs/first/results.json").read_text())
    assert results["sprt"]["verdict"] == "H1"
    assert "main.py" in contents(tmp_path / "submission.tar.gz")


@pytest.mark.slow
def test_the_benchmark_plays_both_ways():
    results = json.loads(entrant("bench", "kaggle:connectx", "--games", 4, "--json").stdout)
    assert results["games"] == 4 and results["steps_per_game"] >= 8
    assert results["one_worker_to_env_run"] > 0 < results["games_per_second_on_two_workers"]
