import json
from xml.etree import ElementTree

import numpy as np
import pytest

from entrant.arena.views.curves import curves_svg
from entrant.base.errors import InputError
from entrant.training.run import Chart, Options, open_run

CHART = Chart("step", [["loss", "score"]])


def train(folder, total, *, width=8, minutes=None, kind="toy"):
    with open_run(Options(folder, minutes=minutes), kind, {"width": width}, CHART) as run:
        weights = run.load_arrays().get("weights", np.zeros(2))
        for step in run.steps(run.state.get("done", 0), total):
            weights += step
            run.record(step, {"loss": -step} | ({"score": 1} if step == 2 else {}))
            run.save({"done": step}, {"weights": weights})
        return run.history, weights.tolist()


def test_a_run_goes_on_where_it_stopped(tmp_path):
    assert len(train(tmp_path / "a", 4, minutes=0)[0]) == 1
    # What a kill leaves between the two writes of a checkpoint, and inside one.
    (tmp_path / "a" / "checkpoint-2.npz").write_text("newer")
    (tmp_path / "a" / "checkpoint.json.77.tmp").write_text("{")
    assert train(tmp_path / "a", 4) == train(tmp_path / "b", 4)
    files = {path.name for path in (tmp_path / "a").iterdir()} - {"journal.lock"}
    assert files == {"checkpoint.json", "checkpoint-4.npz", "curves.svg", "journal.jsonl"}


def test_a_folder_serves_one_run(tmp_path):
    folder = tmp_path / "run"
    train(folder, 1)
    with pytest.raises(InputError, match="other settings: width was '8'"):
        train(folder, 2, width=9)
    with pytest.raises(InputError, match="holds a run of 'toy'"):
        train(folder, 2, kind="other")
    with pytest.raises(InputError, match="not empty"):
        train(tmp_path, 2)
    with open_run(Options(folder), "toy", {"width": 8}, CHART) as run:
        with pytest.raises(InputError, match="another run"):
            train(folder, 2)
        with pytest.raises(InputError, match="the loss is not finite"):
            run.record(2, {"loss": float("nan")})
    (folder / "checkpoint-1.npz").write_bytes(b"PK\3\4")
    with pytest.raises(InputError, match="damaged"):
        train(folder, 2)
    (folder / "checkpoint.json").write_text(json.dumps({"version": 2}))
    with pytest.raises(InputError, match="version '2'"):
        train(folder, 2)


@pytest.mark.parametrize("values", [(-5, -1), (-3, 8), (1200, 1210), (0.501, 0.502)])
def test_a_curve_fills_its_panel(values):
    picture = ElementTree.fromstring(curves_svg("x", [{"a<b": list(enumerate(values))}, {"": []}]))
    points = picture.find(".//{*}polyline").get("points").split()
    low, high = (float(point.split(",")[1]) for point in points)
    assert 0 <= high < low <= 200 and low - high > 120
