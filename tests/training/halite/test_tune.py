import json

import pytest
from engine_process import entrant

from entrant.bots.halite.model_file import game_settings, load_model, shipped_model


@pytest.mark.parametrize("seats", [1, 2])
def test_tuning_mends_a_bad_setting_in_its_own_case_alone(tmp_path, seats):
    (tmp_path / "p.json").write_text(json.dumps({"recall": {"value": 14, "step": 8}}))
    flags = "--size", 12, "--seats", seats, "--params", tmp_path / "p.json", "--rate", 0.2
    done = entrant("train", "halite", "tune", *flags, "--iterations", 30, "--out", tmp_path / "run")
    model = load_model(done.stdout.strip())
    assert game_settings(model, seats, (32, 32))["recall"] < 14
    for other in (4, (32, 32)), (seats, (64, 64)):
        assert game_settings(model, *other) == game_settings(shipped_model(), *other)
