import gc
import gzip
import json
import os
import signal
from functools import partial
from pathlib import Path

import pytest
from engine_process import Engine
from hypothesis import HealthCheck, settings
from plug_ins import EXAMPLE_GAMES, SMALL_GAMES, installed

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# The tests run side by side, so numpy's own threads would only spin and wait for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# A script's background job ignores SIGINT, and so would the programs that tests interrupt.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

CORPUS = Path(os.environ.get("ENTRANT_CORPUS", Path(__file__).parents[2] / "shared" / "games"))


def pytest_collection_finish():
    gc.freeze()  # every test module is imported by now, and need not be walked at each collection


def pytest_runtest_setup(item):
    if os.name == "nt" and item.get_closest_marker("posix"):
        pytest.skip("needs POSIX")


def _corpus(game):
    folder = CORPUS / game / "data"
    if not folder.is_dir():
        pytest.skip("the reference corpus is absent; set ENTRANT_CORPUS to its folder")
    return folder


def _cases(folder, name):
    with gzip.open(folder / f"{name}.jsonl.gz", "rt") as lines:
        cases = [json.loads(line) for line in lines]
    assert cases
    return cases


@pytest.fixture(scope="session")
def hive_data():
    return _corpus("hive")


@pytest.fixture(scope="session")
def hive_cases(hive_data):
    return partial(_cases, hive_data)


@pytest.fixture(scope="session")
def gomoku_data():
    return _corpus("gomoku")


@pytest.fixture(scope="session")
def gomoku_cases(gomoku_data):
    return partial(_cases, gomoku_data)


@pytest.fixture(scope="session")
def halite_data():
    return _corpus("halite")


@pytest.fixture(scope="session")
def halite_cases(halite_data):
    return partial(_cases, halite_data)


@pytest.fixture(scope="session")
def kore_data():
    return _corpus("kore")


@pytest.fixture(scope="session")
def nero_data():
    return _corpus("nero")


@pytest.fixture(scope="session")
def nero_cases(nero_data):
    return partial(_cases, nero_data)


@pytest.fixture
def run(capsys):
    """Run a command in this process, and return its status, stdout and stderr."""
    from entrant.cli.main import main

    def run(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def start_engine():
    engines = []

    def start(*arguments, game="hive"):
        engines.append(Engine(game, *arguments))
        return engines[-1]

    yield start
    for engine in engines:
        engine.process.close()


@pytest.fixture(scope="module")
def plain_games(tmp_path_factory):
    """The example, unless pip has installed it, and the games in support/small_games.py."""
    with installed(tmp_path_factory.mktemp("site"), EXAMPLE_GAMES | SMALL_GAMES):
        yield
