import json
import shutil

import pytest
from in_process import entrant
from tuning_runs import steadiness

from entrant.bots.halite.model_file import (
    STYLE_MODELS,
    game_net,
    game_settings,
    load_model,
    shipped_model,
)
from entrant.bots.model import new_model


@pytest.mark.parametrize(
    ("seats", "name", "too_high", "step"), [(1, "recall", 14, 8), (2, "spawn_at", 3, 2.5)]
)
def test_tuning_mends_a_bad_setting_in_its_own_case_alone(tmp_path, seats, name, too_high, step):
    (tmp_path / "p.json").write_text(json.dumps({name: {"value": too_high, "step": step}}))
    flags = "--size", 12, "--seats", seats, "--params", tmp_path / "p.json", "--rate", 0.01
    done = entrant("train", "halite", "tune", *flags, "--iterations", 16, "--out", tmp_path / "run")
    model = load_model(done.stdout.strip())
    assert steadiness(tmp_path / "run", name) < -0.9
    assert game_settings(model, seats, (32, 32))[name] < too_high
    for other in (4, (32, 32)), (seats, (64, 64)):
        assert game_settings(model, *other) == game_settings(shipped_model(), *other)


@pytest.mark.parametrize("own", [False, True])
def test_a_run_of_the_first_release_keeps_to_that_releases_settings(tmp_path, own):
    flags = "train", "halite", "tune", "--seats", 4, "--size", 8, "--out", "run"
    shutil.copy(STYLE_MODELS["plain"], tmp_path / "m.json")
    entrant(*flags, "--model", "m.json", "--iterations", 1, cwd=tmp_path)
    header, *entries = (tmp_path / "run" / "journal.jsonl").read_text().splitlines(keepends=True)
    released = {k: v for k, v in json.loads(header).items() if k not in ("later_default", "pool")}
    if own:  # a model that leaves every setting to the shipped one
        (tmp_path / "m.json").write_text(json.dumps(new_model("halite", "planner", "a test")))
        flags += "--model", "m.json"
    else:
        released["model"] = "None"
    (tmp_path / "run" / "journal.jsonl").write_text(json.dumps(released) + "\n" + "".join(entries))
    done = entrant(*flags, "--iterations", 2, cwd=tmp_path)
    assert (done.returncode, done.stderr[:12]) == (0, "iteration 2:")
    assert game_net(load_model(str(tmp_path / "run" / "model.json")), 4) is None
