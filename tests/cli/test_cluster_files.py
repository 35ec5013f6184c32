"""Runs on a worker that finds, in place of each of the client's files, a broken one or none."""

import json
import os
import shlex
import shutil
import sys
import tarfile
from pathlib import Path

import onnx
import pytest
from bundles import IDLE_HALITE, archive
from clusters import Cluster
from in_process import entrant
from onnx_nets import plane_net
from plug_ins import EXAMPLE, EXAMPLE_GAMES, installed

from entrant.bots.gomoku.catalogue import CATALOGUE as GOMOKU
from entrant.bots.nero.catalogue import SHIPPED

pytest.importorskip("distributed")
pytestmark = pytest.mark.slow

EXAMPLES = EXAMPLE.parent
GOMOKU_FLAGS = "--nodes=30", "--size=9", "--games=2"
PICKER = """
import pathlib
import choice

class Picker:
    def __init__(self):
        self.place = int(pathlib.Path(__file__).with_name("data").joinpath("place").read_text())

    def choose(self, board, turn):
        return choice.pick(board.legal_moves(), self.place)
"""
READER = """
class Reader:
    def __init__(self, near="", far=""):
        self.place = int(open(near).read()) + int(open(far).read())

    def choose(self, board, turn):
        return board.legal_moves()[self.place]
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.start_scheduler()
        cluster.start_worker("w", "--nthreads=2")
        cluster.await_workers("w")
        yield cluster


@pytest.fixture
def here(cluster, request, monkeypatch):
    folder = cluster.client / request.node.name
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def remotely(cluster, here):
    def run(*arguments):
        for path in here.rglob("*"):
            if path.is_file():
                write(cluster.decoys / path.relative_to(cluster.client), "a decoy")
        return entrant(*arguments, "--cluster", cluster.address)

    return run


@pytest.fixture
def plays_alike(remotely, tmp_path_factory):
    """Check that a match has the same moves on the cluster as here, and no failure."""

    def check(*arguments):
        games = []
        for play in remotely, entrant:
            out = tmp_path_factory.mktemp("run")
            done = play("match", *arguments, "--out", out)
            assert done.returncode == 0, done.stderr
            entries = list(map(json.loads, (out / "journal.jsonl").read_text().splitlines()[1:]))
            assert not any(any(each["forfeited"] + each["warned"]) for each in entries), done.stderr
            games.append(sorted((each["game"], each["digest"]) for each in entries))
        assert games[0] and games[0] == games[1]

    return check


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def write_picker(folder, place):
    write(f"{folder}/bot.py", PICKER)
    write(f"{folder}/choice.py", "def pick(moves, place):\n    return moves[place]\n")
    write(f"{folder}/data/place", str(place))


@pytest.mark.parametrize("flags", [[], ["--sandbox"]])
def test_folders_parameters_and_submissions_go_along(here, plays_alike, monkeypatch, flags):
    idle = IDLE_HALITE.format("")
    reader = "import json, os\nassert json.load(open(os.environ['ENTRANT_PARAMS'])) == {}\n"
    write("tuned.json", '{"x": 1}')
    write("kit/MyBot.py", reader.format({"x": 1}) + idle)
    write("own/main.py", reader.format({"x": 1, "y": 2}) + "open(os.environ['BOOK'])\n" + idle)
    write("books/book", "")
    archive(here / "zipped.zip", {"MyBot.py": idle})
    monkeypatch.setenv("ENTRANT_PARAMS", "tuned.json")
    players = "kit", "zipped.zip", f"a={shlex.quote(sys.executable)} main.py", "default"
    own = "--folder=a=own", "--option=a:y=2", f"--env=a:BOOK={here}/books/book"
    game = "--seats=4", "--games=1", "--size=8", "--turn-limit=3"
    plays_alike("halite", *players, *own, *game, *flags)


def test_classes_go_with_their_modules_and_data_and_each_file_once(cluster, here, plays_alike):
    write_picker("one", 0)
    write_picker("two words", -1)
    write("one/.env", "a secret")
    players = "a=one/bot.py:Picker", f"b={here}/two words/bot.py:Picker"
    before = cluster.cached("w")
    plays_alike("gomoku", *players, *GOMOKU_FLAGS)
    first = cluster.cached("w")
    assert len(first) - len(before) == 4
    write("one/data/place", "3")
    plays_alike("gomoku", *players, *GOMOKU_FLAGS)
    assert first.items() < cluster.cached("w").items()
    assert len(cluster.cached("w")) == len(first) + 1
    assert not list((cluster.folder / "w").glob("**/entrant/runs/*"))


@pytest.mark.posix
def test_a_package_a_program_and_a_script(here, plays_alike):
    write("pack/__init__.py", "")
    write("pack/bots.py", (EXAMPLES / "gomoku_bot.py").read_text())
    write_picker("engine", 2)
    launch = (
        "import sys\nfrom entrant.cli.main import main\nmain(['engine', 'gomoku', sys.argv[1]])"
    )
    write("tools/launch.py", f"#!{sys.executable}\n{launch}")
    os.chmod("tools/launch.py", 0o755)
    program = "program=tools/launch.py --bot=engine/bot.py:Picker"
    script = shlex.join([sys.executable, f"{here}/tools/launch.py", "--bot=pack.bots:Huddler"])
    players = "pack.bots:Huddler", program, f"shell=sh -c {shlex.quote(script)}"
    plays_alike("gomoku", *players, *GOMOKU_FLAGS, "--games=4", "--schedule=gauntlet")


def test_models_and_openings(here, plays_alike):
    net = onnx.load(plane_net(here / "net.onnx", [-9, -9, 9]))
    onnx.save(net, "net.onnx", save_as_external_data=True, location="weights", size_threshold=0)
    model = shutil.copy(GOMOKU.default_model, here)
    write("openings.txt", "0,0, 1,-2\n")
    plays_alike("gomoku", "net.onnx", model, "--openings=openings.txt", *GOMOKU_FLAGS)


def test_options_that_name_files(here, plays_alike):
    write("bot/bot.py", READER)
    write("books/near", "1")
    write("two words/far", " " * 9_000_000 + "2")  # which takes several messages
    shutil.copy(GOMOKU.default_model, "net.json")
    options = "a:near=books/near", f"a:far={here}/two words/far", "b:model=net.json"
    flags = (f"--option={each}" for each in options)
    plays_alike("gomoku", "a=bot/bot.py:Reader", "b=default", *flags, *GOMOKU_FLAGS)


def test_fallbacks_and_whole_logs_come_back(here, remotely):
    body = "print('first words', 'x' * 9000); raise KeyError('lost')"
    write("bot.py", f"class Faulty:\n    def choose(self, board, turn):\n        {body}\n")
    match = "match", "gomoku", "bot.py:Faulty", "default", *GOMOKU_FLAGS, "--json"
    faulty = json.loads(remotely(*match, "--logs=full", "--out=run").stdout)["players"][0]
    assert faulty["fallbacks"] > 2 and not faulty["forfeits"]
    (failures,), (log,) = (
        list(here.glob(f"run/**/game-0001-{name}")) for name in ("fallbacks.jsonl", "seat-1.log")
    )
    assert "KeyError: 'lost'" in failures.read_text()
    assert log.read_text().count("first words") > 1
    assert json.loads(remotely(*match, "--strict").stdout)["players"][0]["forfeits"] == 2
    write("params.json", '{"care": {"value": 0.0, "step": 1}}')
    flags = "--player=bot.py:Faulty", "--params=params.json", "--out=tuned", "--size=9"
    done = remotely("train", "gomoku", "tune", *flags, "--iterations=1")
    assert done.returncode == 2 and f'File "{here}/bot.py", line 3' in done.stderr, done.stderr


def test_a_program_that_a_worker_cannot_start_forfeits_nothing(here, remotely, monkeypatch):
    write("bot.py", "import os\nos.environ['A_LIBRARY']\n" + IDLE_HALITE.format(""))
    monkeypatch.setenv("A_LIBRARY", "only here")
    players = shlex.join([sys.executable, "bot.py"]), "random"
    flags = "--games=2", "--size=8", "--turn-limit=3", "--out=run"
    assert entrant("match", "halite", *players, *flags).returncode == 0
    done = remotely("resume", "run", "--games=4")
    assert done.returncode == 2 and "entrant: worker w (" in done.stderr, done.stderr
    assert "cannot start" in done.stderr and "KeyError: 'A_LIBRARY'" in done.stderr
    assert json.loads(entrant("ratings", "run", "--json").stdout)["games"] == 2


def test_submissions_of_kore(here, plays_alike):
    write("agent/main.py", "from orders import agent\n")
    write("agent/orders.py", "def agent(observation, configuration):\n    return {}\n")
    with tarfile.open("packed.tar.gz", "w:gz") as archive:
        for name in "main.py", "orders.py":
            archive.add(f"agent/{name}", name)
    plays_alike("kore", "agent", "packed.tar.gz", "--games=1", "--steps=5")


@pytest.mark.parametrize(
    ("game", "name", "flags"),
    [
        ("hive", "Besieger", ["--depth=1", "--max-moves=10"]),
        ("halite", "Grazer", ["--size=8", "--turn-limit=5"]),
        ("nero", "Charger", ["--max-ticks=5"]),
    ],
)
def test_the_other_games(here, plays_alike, game, name, flags):
    shutil.copy(EXAMPLES / f"{game}_bot.py", "bot.py")
    rival = shutil.copy(SHIPPED[2015], "team.json.gz") if game == "nero" else "random"
    plays_alike(game, f"bot.py:{name}", rival, "--games=1", *flags)


def test_what_cannot_be_sent_is_refused_before_any_game(cluster, here, remotely, monkeypatch):
    write(cluster.decoys / here.name / "theirs.py", (EXAMPLES / "gomoku_bot.py").read_text())
    write_picker("big", 0)
    write("big/book", "x" * 2**20)
    monkeypatch.setattr("entrant.arena.cluster.packing.MAX_SENT_BYTES", 2**20)
    for player, cause in [
        ("theirs.py:Huddler", "theirs.py: no such file"),
        ("theirs:Huddler", "no module theirs"),
        ("big/bot.py:Picker", f"limit of 1 MB, and the largest is {here}/big/book"),
    ]:
        done = remotely("match", "gomoku", "random", "default", player, "--games=60", "--nodes=9")
        assert done.returncode == 2 and done.stderr.count("\n") == 1 and cause in done.stderr


def test_an_error_names_the_worker_and_the_clients_path(here, remotely):
    write("model.json", "{")
    done = remotely("match", "gomoku", here / "model.json", "random", *GOMOKU_FLAGS)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith("entrant: worker w (tcp://127.0.0.1:")
    assert f" {here}/model.json" in done.stderr.splitlines()[-1]


def test_a_plug_in_must_be_the_same_on_the_worker(cluster, remotely, tmp_path, monkeypatch):
    monkeypatch.setattr("entrant.arena.cluster.dispatch.UNFIT_SECONDS", 0)
    match = "match", "four", "random", "random", "--games=2", "--json"
    source = (EXAMPLE / "connect_four.py").read_text().replace('"connect4"', '"four"')
    write(tmp_path / "four.py", source)
    with installed(tmp_path, {"four": EXAMPLE_GAMES["connect4"].replace("connect_four", "four")}):
        done = remotely(*match)
        assert done.returncode == 2 and "the plug-in for four is not installed there" in done.stderr
        shutil.copytree(tmp_path, other := cluster.folder / "other")
        write(other / "four.py", source + "ROWS = 5\n")
        workers = [
            cluster.start_worker(name, variables={"PYTHONPATH": str(site)})
            for name, site in [("same", tmp_path), ("edited", other)]
        ]
        cluster.await_workers("same", "edited")
        done = remotely(*match)
        for worker in workers:
            worker.kill()
    assert json.loads(done.stdout)["games"] == 2
    assert "worker edited (" in done.stderr and "plug-in for four differs" in done.stderr


def test_a_ladder_gains_a_player_from_another_folder(here, remotely, monkeypatch):
    write_picker("one", 0)
    write_picker("later/one", -1)
    ladder = "--schedule=ladder", "--out", here / "run", *GOMOKU_FLAGS
    assert remotely("match", "gomoku", "a=one/bot.py:Picker", "random", *ladder).returncode == 0
    monkeypatch.chdir("later")
    done = remotely("resume", here / "run", "--add=b=one/bot.py:Picker", "--games=4", "--json")
    assert f"{here}/later/one" in done.stderr.partition("b is sent as 3 files")[2]
    results = json.loads(done.stdout)
    assert results["games"] == 4 and not any(each["forfeits"] for each in results["players"])
    assert sum(results["players"][2][key] for key in ("wins", "draws", "losses")) == 2


def test_tuning(here, remotely):
    write_picker("bot", 0)
    write("params.json", '{"care": {"value": 0.0, "step": 1}}')
    model = shutil.copy(GOMOKU.default_model, here)
    for out, flags in [
        ("class", ["--player=bot/bot.py:Picker", "--params=params.json"]),
        ("model", ["--model", model]),
    ]:
        done = remotely(
            "train", "gomoku", "tune", *flags, "--iterations=1", "--out", out, *GOMOKU_FLAGS[:2]
        )
        assert done.returncode == 0 and "forfeit" not in done.stderr, done.stderr
        assert (here / out / "params.json").exists()


@pytest.mark.parametrize(
    ("command", "made"),
    [
        ("gomoku fit --generations=1 --games=22 --nodes=200", "model.json"),
        (
            "nero --pool team.json.gz one/agent.py:Charger two.agent:Charger --generations=1"
            " --population=2 --battles=3 --squad=2 --max-ticks=20",
            "best.json",
        ),
    ],
    ids=["fit", "nero"],
)
def test_training_gives_the_model_that_it_gives_here(here, remotely, command, made):
    shutil.copy(SHIPPED[2015], "team.json.gz")
    for folder in "one", "two":
        reading = f"assert open('{folder}/data').read() == 'ours'\n"
        write(f"{folder}/agent.py", (EXAMPLES / "nero_bot.py").read_text() + reading)
        write(f"{folder}/data", "ours")
    for out, train in ("there", remotely), ("here", entrant):
        done = train("train", *command.split(), "--out", out)
        assert done.returncode == 0, done.stderr
    assert (here / "there" / made).read_bytes() == (here / "here" / made).read_bytes()


@pytest.mark.train
@pytest.mark.parametrize(
    "command",
    [
        "hive nnue --generations=2 --games=2 --nodes=50 --epochs=1 --gate-games=2 --gate-nodes=20"
        " --relabel=1",
        "gomoku dqn --size=7 --hidden=8 --steps=50 --train-every=50 --test-games=2 --simulations=5",
        "gomoku alphazero --size=7 --blocks=1 --channels=8 --teacher-rounds=1 --teacher-games=2"
        " --teacher-nodes=100 --rounds=2 --games=2 --gate-games=2 --simulations=5 --steps=2",
    ],
    ids=lambda command: command.split()[1],
)
def test_workers_train_nets_without_pytorch(here, remotely, command):
    pytest.importorskip("torch", reason="needs the extra train")
    done = remotely("train", *command.split(), "--device=cpu", "--out=run")
    assert done.returncode == 0 and (here / done.stdout.strip()).is_file(), done.stderr


def test_gathering_from_a_student_and_an_expert(here, remotely):
    for folder in "expert", "student":
        write(f"{folder}/bot.py", (EXAMPLES / "halite_bot.py").read_text())
    players = "--expert=expert/bot.py:Grazer", "--student=student/bot.py:Grazer"
    flags = "--games=1", "--size=8", "--turn-limit=10", "--seats=2", "--out=run"
    done = remotely("train", "halite", "gather", *players, *flags)
    assert done.returncode == 0 and "examples from 1 games" in done.stderr, done.stderr


def test_evolving_profiles(here, remotely):
    flags = "--out=run", "--population=4", "--generations=1", "--depth=1", "--max-moves=8"
    done = remotely("train", "hive", "lifecycle", *flags)
    assert done.returncode == 0, done.stderr
