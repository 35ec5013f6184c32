import gzip
import json
import os
from pathlib import Path

import pytest
from engine_process import Engine
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

CORPUS = Path(os.environ.get("ENTRANT_CORPUS", Path(__file__).parents[2] / "shared" / "games"))


@pytest.fixture(scope="session")
def hive_data():
    folder = CORPUS / "hive" / "data"
    if not folder.is_dir():
        pytest.skip("the reference corpus is absent; set ENTRANT_CORPUS to its folder")
    return folder


@pytest.fixture(scope="session")
def hive_cases(hive_data):
    def read(name):
        with gzip.open(hive_data / f"{name}.jsonl.gz", "rt") as lines:
            cases = [json.loads(line) for line in lines]
        assert cases
        return cases

    return read


@pytest.fixture
def start_engine():
    engines = []

    def start(*arguments, game="hive"):
        engines.append(Engine(game, *arguments))
        return engines[-1]

    yield start
    for engine in engines:
        engine.process.close()
