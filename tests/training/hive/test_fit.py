import numpy as np
import pytest
from in_process import entrant, inline_workers  # noqa: F401

from entrant.base.errors import InputError
from entrant.engines.core.nnue import LOGIT
from entrant.engines.hive.tables import TABLE_SHAPES
from entrant.training.generations import Plan, run_generations
from entrant.training.hive import regression
from entrant.training.hive.fit import FIT
from entrant.training.hive.regression import fit_tables
from entrant.training.hive.selfplay import UNUSED_ENTRY, Samples
from entrant.training.run import Options


def test_regression_recovers_known_weights():
    mine, theirs = 5, UNUSED_ENTRY // 2 + 700
    rows = np.array([[mine, UNUSED_ENTRY], [UNUSED_ENTRY, theirs], [mine, theirs]], np.uint16)
    labels = 1 / (1 + np.exp(-np.array([1.0, -0.5, 0.5], np.float32)))
    tables, _ = fit_tables(Samples(rows.repeat(3000, axis=0), labels.repeat(3000)), seed=0)
    assert {name: table.shape[1:] for name, table in tables.items()} == TABLE_SHAPES
    found = tables["piece"][0].flat[5], tables["piece"][1].flat[700]
    assert found == pytest.approx((LOGIT, LOGIT / 2), abs=5)


def test_from_an_empty_folder_to_a_model_that_plays(tmp_path, monkeypatch, request):
    monkeypatch.setattr(regression, "STEPS", 20)  # the test above takes them all
    flags = ["--games", 24, "--nodes", 100, "--seed", 3]
    done = entrant(
        "train", "hive", "fit", "--out", tmp_path / "a", "--generations=2", *flags, "-j2"
    )
    model = tmp_path / "a" / "model.json"
    assert done.stdout == f"{model}\n"
    played = entrant("match", "hive", model, "random", "--games=2", "--depth=4")
    assert played.stdout.splitlines()[1].split()[:2] == ["model", "2"]

    # One process, stopped and resumed, arrives at the same model.
    request.getfixturevalue("inline_workers")
    options, plan = Options(tmp_path / "b", seed=3), Plan(24, 100)
    first = run_generations(FIT, options._replace(minutes=0), plan, 2)
    assert "--generations 1 " in first.read_text()
    assert run_generations(FIT, options, plan, 2).read_text() == model.read_text()
    assert (tmp_path / "b" / "curves.svg").read_text().count("<circle") == 2
    with pytest.raises(InputError, match="other settings"):
        run_generations(FIT, options._replace(seed=4), plan, 2)
    with pytest.raises(InputError, match="not empty"):
        run_generations(FIT, options._replace(out=tmp_path), plan, 2)
