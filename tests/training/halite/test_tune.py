import json

import pytest
from in_process import entrant
from tuning_runs import steadiness

from entrant.bots.halite.model_file import game_settings, load_model, shipped_model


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
