"""Compiled bundles, played where neither entrant nor, for some, Python is."""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

import pytest
from bundles import EXAMPLES, IDLE_HALITE, archive, bundle, check, contents, run

from entrant.build.checking.target_environment import windows
from entrant.build.making.bytecode import THIS_PYTHON
from entrant.build.targets import MB
from entrant.build.tools import cache_folder, made_once
from entrant.protocol.archives import unpack

pytestmark = [
    pytest.mark.bundle,
    pytest.mark.skipif(not find_spec("ziglang"), reason="needs the extra bundle"),
    pytest.mark.skipif(not shutil.which("micromamba"), reason="needs micromamba"),
]
needs_wine = pytest.mark.skipif(not shutil.which("wine"), reason="needs wine")

OTHER_PYTHON = "3.12" if THIS_PYTHON == "3.13" else "3.13"
# An old release with its dependencies, and a recent one without its jax and transformers.
KAGGLE_INSTALLS = {
    THIS_PYTHON: [["kaggle-environments==1.12.0"]],
    OTHER_PYTHON: [
        ["numpy", "jsonschema", "requests"],
        ["--no-deps", "kaggle-environments==1.33.2"],
    ],
}
EPISODE = """
import importlib.util, json, sys
from kaggle_environments import make
assert importlib.util.find_spec("entrant") is None
game = make("kore_fleets", {"randomSeed": 3})
game.run(sys.argv[1:])
errors = [log["stderr"] for step in game.logs for log in step if log.get("stderr")]
statuses, rewards = zip(*[(seat.status, seat.reward) for seat in game.state])
print(json.dumps([statuses, rewards, errors]))
"""
LEAGUES = ["fastgame", "freestyle-20", "freestyle-15", "standard", "renju", "caro"]
TIMED = "time,time-fraction,time-zero"  # no test may depend on the machine's speed


def only(league, seconds=0.2):
    return "--skip", ",".join({*LEAGUES, "forbidden-defence"} - {league}), "--time", seconds


def run_on_windows(program, asked):
    """Return the exit status and a short stdout.

    It awaits the process and not the end of the pipes, which wine's services may have inherited.
    """
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with (
        windows() as (wine, variables),
        subprocess.Popen([*wine, program], env=os.environ | variables, **pipes) as process,
    ):
        process.stdin.write(asked)
        process.stdin.close()
        status = process.wait()
        os.set_blocking(process.stdout.fileno(), False)
        return status, process.stdout.read() or b""


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """Makes a thing once for all the workers."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    return lambda name, make: made_once(base / name, make)


@pytest.fixture(scope="session")
def gomocup(shared):
    return shared("gomocup.zip", lambda path: bundle(path, "gomoku", "gomocup", "--name", "mine"))


@pytest.fixture(scope="session")
def kaggle(shared):
    return shared("kaggle.tar.gz", lambda path: bundle(path, "kore", "kaggle"))


@pytest.fixture(scope="session")
def net_bot(shared):
    def make(path):
        net = path.with_name("trips.onnx")
        subprocess.run([sys.executable, EXAMPLES / "kore_net.py", net], check=True)
        flags = "--bot", f"{EXAMPLES}/kore_net_bot.py:Prospector", "--model", net
        bundle(path, "kore", "kaggle", *flags, "--python", THIS_PYTHON, "--python", OTHER_PYTHON)

    return shared("net.tar.gz", make)


@pytest.fixture(scope="session", params=KAGGLE_INSTALLS)
def fresh_python(request, shared):
    def make(folder):
        if request.param == THIS_PYTHON:
            command = [sys.executable, "-m", "venv", "--without-pip", folder]
        else:
            command = ["micromamba", "create", "-qy", "--no-pyc", "--override-channels"]
            command += ["-c", "conda-forge", "-p", folder, f"python={request.param}"]
        subprocess.run(command, check=True)
        pip = [sys.executable, "-m", "pip", "--python", folder / "bin" / "python", "install"]
        for words in KAGGLE_INSTALLS[request.param]:
            subprocess.run([*pip, "--quiet", "--no-compile", *words], check=True)

    return shared(f"python-{request.param}", make) / "bin" / "python"


def episode(python, folder, *players):
    """Under the real kaggle-environments. A player is a bundle, or the name of one of its own."""
    names = []
    for number, player in enumerate(players):
        if isinstance(player, Path):
            unpack(str(player), str(folder / str(number)))
        names.append(str(folder / str(number) / "main.py") if isinstance(player, Path) else player)
    done = subprocess.run([python, "-I", "-c", EPISODE, *names], capture_output=True, cwd=folder)
    assert done.returncode == 0, done.stderr
    statuses, rewards, errors = json.loads(done.stdout.splitlines()[-1])
    assert (statuses, errors) == (["DONE", "DONE"], [])
    return rewards


@needs_wine
def test_gomocup_plays_every_league_in_one_process_within_its_memory(gomocup):
    files = contents(gomocup)
    with ZipFile(gomocup) as packed:
        (net,) = (each.compress_size for each in packed.infolist() if "/models/" in each.filename)
    assert net <= 3 * MB and gomocup.stat().st_size - net <= 5 * MB
    assert [name for name in files if "/" not in name] == ["pbrain-mine.exe"]
    assert b"PYTHON SOFTWARE FOUNDATION LICENSE" in files["runtime/LICENSE.txt"]
    assert not [name for name in files if any(w in name for w in ("numpy", "onnx", "hive", "tree"))]
    passed, failed = check("gomoku", gomocup)
    assert not failed and all(passed[league].endswith("(five)") for league in LEAGUES)
    assert passed["memory"].endswith("of 350 MiB in one process")


def test_the_same_inputs_give_the_same_bytes_from_another_cache(gomocup, tmp_path):
    """The modules are copied, but for one; the Python is fetched anew."""
    skipped = shutil.ignore_patterns("search.pyd*", "launcher.exe*")
    shutil.copytree(cache_folder("compiled"), tmp_path / "cache" / "compiled", ignore=skipped)
    variables = {**os.environ, "ENTRANT_CACHE": str(tmp_path / "cache")}
    again = bundle(tmp_path / "b.zip", "gomoku", "gomocup", "--name", "mine", env=variables)
    assert contents(again) == contents(gomocup) and again.read_bytes() == gomocup.read_bytes()


@needs_wine
@pytest.mark.parametrize(
    ("lost", "cause"),
    [
        ("runtime/python3", "is missing; unpack the whole archive"),
        ("runtime/vcruntime140.dll", "does not load"),
        ("gomoku/search.pyd", "No module named 'entrant.engines.gomoku.search'"),
        ("models/default.json", "default.json: No such file"),
    ],
)
def test_a_damaged_gomocup_bundle_fails_and_leaves_a_log(gomocup, tmp_path, lost, cause):
    files = {name: data for name, data in contents(gomocup).items() if lost not in name}
    path = archive(tmp_path / "a.zip", files)
    assert cause in check("gomoku", path)[1]["fastgame"]
    unpack(str(path), str(tmp_path / "entry"))
    status, _ = run_on_windows(tmp_path / "entry" / "pbrain-mine.exe", b"")
    assert status and cause in (tmp_path / "entry" / "startup.log").read_text()


@needs_wine
def test_a_renamed_copy_of_the_executable_is_a_beginner(gomocup, tmp_path):
    unpack(str(gomocup), str(tmp_path))
    copy = shutil.copy(tmp_path / "pbrain-mine.exe", tmp_path / "pbrain-mine-beginner.exe")
    status, out = run_on_windows(copy, b"START 15\nTURN 7,7\n")
    assert status == 0 and b"MESSAGE depth 1 " in out


@needs_wine
def test_a_net_from_plain_pytorch_plays_its_league_within_the_limit(tmp_path):
    torch = pytest.importorskip("torch")

    class Net(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.stem = torch.nn.Conv2d(2, 96, 3, padding=1)
            self.blocks = torch.nn.ModuleList(
                torch.nn.Conv2d(96, 96, 3, padding=1) for _ in range(8)
            )
            self.policy, self.value = torch.nn.Conv2d(96, 1, 1), torch.nn.Linear(225, 1)

        def forward(self, planes):
            x = self.stem(planes).relu()
            for block in self.blocks:
                x = (x + block(x)).relu()
            cells = self.policy(x).flatten(1)
            return cells.softmax(1), self.value(cells).tanh()

    torch.manual_seed(0)
    net = tmp_path / "net.onnx"
    torch.onnx.export(Net().eval(), (torch.zeros(1, 2, 15, 15),), net, dynamo=False)
    assert net.stat().st_size > 2.5 * MB
    path = bundle(tmp_path / "a.zip", "gomoku", "gomocup", "--model", net)
    assert path.stat().st_size <= 8 * MB and not any("onnxruntime" in n for n in contents(path))
    passed, failed = check("gomoku", path, *only("standard", 1))
    assert not failed and passed["standard"].endswith("(five)")
    # The other size is left to the default bot, which says so.
    unpack(str(path), str(tmp_path / "entry"))
    for side, fits in (15, True), (20, False):
        asked = f"START {side}\nINFO max_node 20\nTURN 7,7\n".encode()
        _, said = run_on_windows(tmp_path / "entry" / "pbrain-entrant.exe", asked)
        assert (b"no model" not in said, b"ERROR" in said) == (fits, False)


def test_only_the_chosen_bots_model_is_packed(gomocup, tmp_path):
    path = bundle(tmp_path / "a.zip", "gomoku", "gomocup", "--bot", "mcts")
    for packed, model in (gomocup, "default.json"), (path, "mcts.json"):
        assert [Path(name).name for name in contents(packed) if "/models/" in name] == [model]


@needs_wine
def test_hive_for_windows_plays_a_game_and_obeys_ctrl_c(tmp_path):
    path = bundle(tmp_path / "a.zip", "hive", "windows")
    assert "entrant-hive/entrant-uhp.exe" in contents(path)
    passed, failed = check("hive", path, "--time", 0.1, "--protocol", "--skip", TIMED)
    assert not failed and "queen surrounded" in passed["game"] and "cancel" in passed


def test_the_kaggle_bundle_needs_no_package_and_only_an_old_glibc(kaggle):
    files = contents(kaggle)
    assert "main.py" in files and not any("packages/" in name for name in files)
    assert {name.partition(".")[2] for name in files if name.endswith(".so")} == {"abi3.so"}
    passed, failed = check("kore", kaggle)
    assert not failed and passed["native-code"] == "needs GLIBC_2.17"


def test_the_kaggle_bundle_wins_under_kaggle_environments(kaggle, fresh_python, tmp_path):
    ours, theirs = episode(fresh_python, tmp_path, kaggle, "balanced")
    assert ours > max(theirs, 0)


def test_a_users_net_beats_an_idle_bot_under_kaggle_environments(net_bot, fresh_python, tmp_path):
    ours, theirs = episode(fresh_python, tmp_path, net_bot, "do_nothing")
    assert ours > theirs


def test_a_users_net_brings_onnxruntime_and_passes_the_check(net_bot):
    packed = {name.split("/")[3] for name in contents(net_bot) if "/packages/" in name}
    assert "onnxruntime" in packed and "numpy" not in packed
    assert not check("kore", net_bot)[1]


def test_a_three_file_agent_wins_under_kaggle_environments(fresh_python, tmp_path):
    path = bundle(tmp_path / "a.tar.gz", "kore", "kaggle", "--bot", EXAMPLES / "kaggle_bot")
    ours, theirs = episode(fresh_python, tmp_path, path, "do_nothing")
    assert ours > theirs


def test_two_bundles_may_meet_in_one_process(kaggle, net_bot, tmp_path):
    python = sys.executable
    script = EPISODE.replace('assert importlib.util.find_spec("entrant") is None', "")
    for number, path in enumerate([net_bot, kaggle]):
        unpack(str(path), str(tmp_path / str(number)))
    done = subprocess.run(
        [python, "-c", script, "0/main.py", "1/main.py"], capture_output=True, cwd=tmp_path
    )
    statuses, rewards, errors = json.loads(done.stdout.splitlines()[-1])
    assert (statuses, errors) == (["DONE", "DONE"], []) and rewards[1] > rewards[0]


def test_the_halite_bundle_wins_a_whole_game(shared, fresh_python):
    path = shared("halite.zip", lambda path: bundle(path, "halite", "halite"))
    assert "MyBot.py" in contents(path) and not any(".onnx" in name for name in contents(path))
    passed, failed = check("halite", path, "--python", fresh_python)
    assert not failed and passed["game"].startswith("won in 400 moves")


def test_a_required_package_is_packed_and_one_left_out_is_installed(tmp_path):
    (tmp_path / "MyBot.py").write_text("import six, idna\n" + IDLE_HALITE.format(""))
    flags = "--bot", tmp_path, "--require", "six==1.16.0", "--without", "idna"
    path = bundle(tmp_path / "a.zip", "halite", "halite", *flags)
    assert "_bundle/packages/any/six.py" in contents(path)
    passed, failed = check("halite", path)
    assert not failed and "install" in passed


def test_a_users_net_plays_on_linux_with_no_python(net_bot, tmp_path):
    flags = (
        "--bot",
        f"{EXAMPLES}/kore_net_bot.py:Prospector",
        "--model",
        net_bot.parent / "trips.onnx",
    )
    path = bundle(tmp_path / "a.zip", "kore", "linux", *flags)
    passed, failed = check("kore", path, env={**os.environ, "PATH": "/nowhere"})
    assert not failed and "moves" in passed["game"]


def test_a_mac_bundle_is_signed_and_whole_and_says_how_to_leave_quarantine(tmp_path):
    path = bundle(tmp_path / "a.zip", "kore", "macos")
    with ZipFile(path) as packed:
        programs = [each.filename for each in packed.infolist() if each.external_attr >> 16 & 1]
        assert b"com.apple.quarantine" in packed.read("entrant-kore/README.txt")
    assert programs == [
        "entrant-kore/entrant-kore",
        f"entrant-kore/runtime/bin/python{THIS_PYTHON}",
    ]
    passed, failed = check("kore", path)
    assert not failed and passed["native-code"].endswith("and valid code signatures")


def test_a_renamed_copy_of_a_linux_executable_is_a_beginner(tmp_path):
    unpack(str(bundle(tmp_path / "a.zip", "gomoku", "linux")), str(tmp_path))
    usual = tmp_path / "entrant-gomoku" / "pbrain-entrant"
    copy = shutil.copy(usual, usual.with_name("pbrain-entrant-beginner"))
    out = subprocess.check_output([copy], input=b"START 15\nTURN 7,7\n")
    assert b"MESSAGE depth 1 " in out and b"MESSAGE depth 2 " not in out


def test_a_bundle_for_another_game_is_refused(kaggle):
    done = run("check", "halite", kaggle)
    assert done.returncode == 2 and "is for 'kore'" in done.stderr


@needs_wine
@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_a_gomocup_zip_is_a_player_in_a_sandbox_too(gomocup):
    flags = "--games=1", "--size=9", "--nodes=500", "--start-time=600", "--option=a:level=Hard"
    done = run("match", "gomoku", f"a={gomocup}", "random", *flags, "--sandbox", "--json")
    assert done.returncode == 0 and json.loads(done.stdout)["players"][0]["wins"] == 1, done.stderr
