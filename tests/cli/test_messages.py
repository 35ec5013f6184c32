"""Refusals and warnings that must lead somewhere."""

import json
import re

import pytest
from engine_process import entrant
from in_process import run
from onnx_nets import plane_net

from entrant.cli.main import main
from entrant.engines.gomoku.search import MAX_DEPTH as GOMOKU_DEPTH
from entrant.engines.hive.search import MAX_DEPTH as HIVE_DEPTH
from entrant.protocol.hive.limits import MAX_DEPTH


@pytest.mark.parametrize(
    ("words", "flag"),
    [
        ("match hive a b", "--games"),
        ("play gomoku", "--level"),
        ("train hive tune --out x", "--out"),
        ("train halite gather --out x", "--against"),
        ("train nero --out x", "--pool"),
        ("model info x", "--model-option"),
        ("model convert x", "--out"),
        ("bench kore", "--json"),
        ("layers kore x", "--seat"),
        ("referee halite", "--width"),
        ("engine nero", "--port"),
    ],
)
def test_an_unknown_flag_points_to_the_page_of_the_known_ones(capsys, words, flag):
    status, _, err = run(*words.split(), "--bogus")
    page = re.search(r"\(see entrant (.*) --help\)", err)[1]
    with pytest.raises(SystemExit):
        main([*page.split(), "--help"])
    assert status == 2 and flag in capsys.readouterr().out


def test_a_flag_before_the_game_points_to_the_games_page():
    assert "(see entrant match GAME --help)" in run("match", "--games", 2, "hive")[2]
    assert "entrant match GAME --help" in entrant("match", "--help").stdout


def test_a_command_of_one_game_lists_its_flags_and_takes_them_first():
    assert "--svg" in entrant("layers", "--help").stdout
    assert "absent.json: No such file" in run("layers", "--seat", 1, "kore", "absent.json")[2]


@pytest.mark.slow
def test_a_match_takes_the_size_of_its_net(tmp_path):
    net = plane_net(tmp_path / "net.onnx", [1, 1, 0], size=(8, 8))
    flags = "--games", 2, "--nodes", 2, "--out", tmp_path / "run", "--json"
    done = entrant("match", "gomoku", net, "random", *flags)
    assert json.loads(done.stdout)["games"] == 2
    assert "SZ[8]" in (tmp_path / "run" / "game-0001.sgf").read_text()


@pytest.mark.slow
def test_tuning_takes_the_size_of_its_net(tmp_path):
    net = plane_net(tmp_path / "net.onnx", [1, 1, 0], size=(8, 8))
    (tmp_path / "p.json").write_text('{"temperature": 5}')
    flags = "--params=p.json", "--nodes=2", "--iterations=1", "--out=run"
    done = entrant("train", "gomoku", "tune", "--player", net, *flags, cwd=tmp_path)
    assert done.returncode == 0 and "forfeit" not in done.stderr, done.stderr


def test_bestmove_keeps_to_the_depth_that_the_search_has(start_engine):
    engine = start_engine()
    engine.ask("newgame")
    assert MAX_DEPTH == HIVE_DEPTH == GOMOKU_DEPTH == 60
    assert engine.ask("bestmove depth 61") == [
        "err depth must be a whole number from 1 to 60, not '61'"
    ]
    assert engine.ask("bestmove depth 60 nodes 50")[0].startswith("w")


@pytest.mark.slow
def test_a_deeper_match_costs_our_engine_no_forfeit():
    flags = "--games", 2, "--depth", 99, "--nodes", 50, "--max-moves", 8, "--json"
    results = json.loads(entrant("match", "hive", "default", "random", *flags).stdout)
    assert results["endings"] == {"move cap": 2}
