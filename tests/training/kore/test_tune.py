import json

import pytest
from in_process import entrant
from tuning_runs import steadiness

from entrant.bots.kore.model_file import load_model


@pytest.mark.parametrize("bot", ["default", "gravity"])
def test_tuning_learns_to_stop_spawning_before_the_end(tmp_path, bot):
    bad = {"value": 2, "step": 15}
    (tmp_path / "p.json").write_text(json.dumps({"spawn_until": bad, "spawn_until_behind": bad}))
    flags = "--size", 11, "--steps", 40, "--params", tmp_path / "p.json", "--iterations", 30
    done = entrant("train", "kore", "tune", "--model", bot, *flags, "--out", tmp_path / "run")
    model = load_model(done.stdout.strip())
    assert model["kind"] == {"default": "planner"}.get(bot, bot)
    for name in "spawn_until", "spawn_until_behind":
        assert model["settings"][name] > 10 and steadiness(tmp_path / "run", name) > 0.5
