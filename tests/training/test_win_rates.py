import json
from random import Random

import pytest
from in_process import run

from entrant.base.errors import InputError
from entrant.bots.games import catalogue, make_bot
from entrant.bots.gomoku.catalogue import TABLES_MODEL
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.model import save_model
from entrant.bots.win_rates import Curve, WinRates
from entrant.engines.gomoku.board import RULES, Board
from entrant.engines.hive.board import Board as HiveBoard
from entrant.training.self_play_scores import Sample
from entrant.training.win_rates import fit_curve, tenths

TRUTH = Curve(scale=150, fade=60, power=1.2, edge=0.2, tempo=-0.1)


def invented_games(count):
    random = Random(0)
    spots = [(round(random.gauss(0, 300)), random.randrange(120)) for _ in range(count)]
    rates = [TRUTH.win_rate(score, ply, ply % 2) for score, ply in spots]
    return [
        [Sample(score, ply, ply % 2, rate, float(random.random() < rate))]
        for (score, ply), rate in zip(spots, rates, strict=True)
    ]


def test_the_fit_finds_the_curve_that_made_the_results():
    games = invented_games(10_000)
    fitted = fit_curve("any", games)
    for spot in (0, 10, 0), (0, 11, 1), (200, 10, 0), (-500, 90, 0), (80, 51, 1):
        assert fitted.win_rate(*spot) == pytest.approx(TRUTH.win_rate(*spot), abs=0.025)
    rows = tenths(games)
    assert len(rows) == 10 and sum(row.positions for row in rows) == 10_000
    assert all(row.start <= row.predicted <= row.start + 0.1 for row in rows)
    assert all(abs(row.predicted - row.actual) < 0.05 for row in rows)


@pytest.mark.parametrize("games", [[], [[Sample(100, 9, 0, None, 0.5)]]])
def test_games_that_show_nothing_are_refused(games):
    with pytest.raises(InputError, match="play more games"):
        fit_curve("any", games)


def test_a_variant_without_a_curve_gets_the_mean_of_the_others():
    rates = WinRates({"steep": Curve(100), "flat": Curve(400)})
    steep, flat, other = (rates.of(name, 200, 0, 0) for name in ("steep", "flat", "other"))
    assert (steep, flat) == pytest.approx((0.8808, 0.6225), abs=1e-4)
    assert other == pytest.approx((steep + flat) / 2)


def test_scores_of_an_unknown_scale_have_no_win_rate():
    for name, known in ("original", False), ("extended", False), ("tables", True):
        found = make_bot("hive", BotConfig(bot=name, hash_mb=1)).analyse(HiveBoard(), Turn(depth=2))
        assert (found.win_rate is not None) == known


def test_the_shipped_nets_are_calibrated():
    for game, variants in ("gomoku", RULES), ("hive", ("Base", "Base+MLP")):
        path = catalogue(game).default_model
        assert set(catalogue(game).load_model(path)["win_rates"]) == set(variants)


@pytest.mark.parametrize(
    ("curves", "cause"),
    [
        ([], "must be a JSON object"),
        ({"rengu": {}}, "rengu"),
        ({"renju": {"scael": 1}}, "scael"),
        ({"renju": {"scale": 0}}, "the scale of renju is a number from 0.001"),
        ({"renju": {"fade": "60"}}, "the fade of renju"),
    ],
)
def test_a_bad_curve_is_refused_by_name(curves, cause, tmp_path):
    path = tmp_path / "model.json"
    save_model(path, {**catalogue("gomoku").load_model(TABLES_MODEL), "win_rates": curves})
    with pytest.raises(InputError, match=f"model.json.*{cause}"):
        make_bot("gomoku", BotConfig(model=str(path)))


@pytest.mark.slow
def test_a_calibrated_model_plays_with_its_curve_and_can_be_checked(tmp_path):
    out, small = str(tmp_path / "new.json"), ("--games", "40", "--nodes", "300")
    train = "train", "gomoku"
    assert (
        run(*train, "calibrate", "--model", TABLES_MODEL, "--variants", "Renju", *small, "-o", out)[
            0
        ]
        == 0
    )
    curve = Curve(**catalogue("gomoku").load_model(out)["win_rates"]["renju"])
    bot = make_bot("gomoku", BotConfig(model=out, hash_mb=1))
    found = bot.analyse(Board("h8h9i8", rule="renju"), Turn(depth=2))
    assert found.win_rate == curve.win_rate(found.score, 3, 1)
    status, text, _ = run(
        *train, "check-win-rates", "--model", out, "--variants", "renju", *small, "--json"
    )
    checked = json.loads(text)
    assert (status, checked["games"]) == (0, 40)
    gaps = [abs(row["predicted"] - row["actual"]) for row in checked["tenths"]]
    assert checked["largest_gap"] == pytest.approx(max(gaps))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(("-o", "new.onnx"), "a .json file"), (("-o", "a.json", "--variants", "X"), "not a variant")],
)
def test_a_calibration_that_cannot_end_well_does_not_start(flags, cause):
    status, _, error = run("train", "hive", "calibrate", *flags)
    assert status == 2 and cause in error
