import json
from pathlib import Path

import pytest
from hive_games import FOUR_PIECES, midgame
from onnx_nets import linear_net

from entrant.base.errors import InputError
from entrant.bots.hive import catalogue
from entrant.bots.hive.catalogue import CATALOGUE, load_model, make_builtin, make_search_bot
from entrant.bots.hive.weights import evaluators
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.model import new_model, save_model
from entrant.engines.hive.board import Board
from entrant.engines.hive.callback import FEATURES

SHIPPED = Path(catalogue.__file__).with_name("models")
MZINGA = """<?xml version="1.0" encoding="utf-8"?>
<Profile><Name>Zoë</Name><Records><Record GameType="Base" EloRating="1234" /></Records>
  <StartMetricWeights>
    <Spider.InPlayWeight>1.5</Spider.InPlayWeight><Spider.InPlayWeight>1E1</Spider.InPlayWeight>
  </StartMetricWeights>
  <EndMetricWeights><QueenBee.EnemyNeighborWeight>-2</QueenBee.EnemyNeighborWeight></EndMetricWeights>
</Profile>"""
WEIGHTS = {"start": {"spider": {"in_play": 11.5}}, "end": {"queen_bee": {"enemy_neighbour": -2}}}
PORT = """<profile><game_type>Extended</game_type>
<start_metric_weights><Spider.in_play_weight>11.5</Spider.in_play_weight></start_metric_weights>
<end_metric_weights><QueenBee.enemy_neighbour_weight>-2</QueenBee.enemy_neighbour_weight>
</end_metric_weights>
<board_metric_weights><queen_bee_life_weight>99</queen_bee_life_weight></board_metric_weights>
</profile>"""


def saved(tmp_path, text, encoding="utf-8"):
    (tmp_path / "model").write_bytes(text.encode(encoding))
    return str(tmp_path / "model")


def choice(board, **config):
    return make_builtin(BotConfig(hash_mb=1, **config)).choose(board, Turn(depth=1))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_mzinga_profile(tmp_path, encoding):
    model = load_model(saved(tmp_path, "\n" + MZINGA.replace("\n", "\r\n"), encoding))
    assert (model["kind"], model["weights"]) == ("original", {"default": WEIGHTS})
    assert model["profile"] == {
        "Name": "Zoë",
        "Records": [{"GameType": "Base", "EloRating": "1234"}],
    }


def test_a_port_profile_and_the_bot_that_reads_it(tmp_path):
    path = saved(tmp_path, PORT)
    model = load_model(path)
    assert model["kind"] == "extended"
    assert model["weights"] == {"default": {**WEIGHTS, "board": {"queen_bee_life": 99}}}
    board = Board(FOUR_PIECES + ";wA1 -wQ;bS2 bQ-")
    assert choice(board, model=path) == choice(board, model=path, bot="extended")
    assert choice(board, model=path).startswith("wA1")  # it frees a cell beside its queen
    assert choice(board, model=path, bot="original").startswith("wS2")


def test_an_engine_configuration_has_weights_per_game_type(tmp_path):
    block = '<MetricWeights GameType="{0}"><{1}.InPlayWeight>1</{1}.InPlayWeight></MetricWeights>'
    blocks = block.format("Base", "Beetle") + block.format("Base+L", "Ladybug")
    path = saved(tmp_path, f"<MzingaEngine><GameAI>{blocks}</GameAI></MzingaEngine>")
    firsts = [choice(Board(game_type), model=path) for game_type in ("Base", "Base+L", "Base+MLP")]
    assert firsts == ["wB1", "wL", "wB1"]


def test_the_reference_profiles_play_and_survive_conversion(hive_data, tmp_path):
    paths = sorted(hive_data.glob("profiles/*.xml"))
    assert paths
    board = midgame("Base", 1)
    for path in paths:
        model = load_model(str(path))
        assert model["kind"] == ("extended" if "extended" in path.name else "original")
        assert evaluators(model, model["kind"])["Base"].evaluate(board) != 0
        save_model(tmp_path / "model.json", model)
        assert load_model(str(tmp_path / "model.json")) == model
        assert choice(board, model=str(path)) in board.legal_moves()


def json_model(kind="original", **fields):
    return json.dumps({**new_model("hive", kind, "a test", weights={"default": {}}), **fields})


def test_the_game_and_kind_may_be_in_any_letter_case(tmp_path):
    model = load_model(saved(tmp_path, json_model("Extended", game=" HIVE")))
    assert (model["game"], model["kind"]) == ("hive", "extended")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the file is empty"),
        ("weights", "neither a JSON model nor an XML profile"),
        ('{\n"format": }', "line 2: not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ("{}", "not a model"),
        (json_model(version=2), "version '2'; this release reads version 1"),
        (json_model(game="kore"), "expected a model for hive, found one for 'kore'"),
        (json_model("magic"), "found 'magic'"),
        (json_model(weights={"default": {"start": {"ant": {}}}}), "\"start\" has 'ant'"),
        (json_model(weights={"Base": {"board": {"noisy_ring": "1"}}}), "must be a finite number"),
        (json_model(origin=float("nan")), "'NaN' is not a finite number"),
        (json_model(weights=[]), "must be a JSON object"),
        (json_model(search={"history": -1}), "history is a whole number"),
        (
            json_model("tables", tensors={"piece": {"dtype": "int16", "shape": [3]}}),
            r"expected int16 \[2, 10, 6, 6, 4\], found int16 \[3\]",
        ),
        ("\n<Profile>\n<", "line 3: not valid XML"),
        ("<html/>", "expected a Profile"),
        ("<Profile/>", "has no StartMetricWeights"),
        ("<!DOCTYPE x><Profile/>", "DOCTYPE"),
        (MZINGA.replace("1.5", "1,5"), "Spider.InPlayWeight must be a number .* not '1,5'"),
        (MZINGA.replace("Spider", "Wasp"), "unknown weight 'Wasp.InPlayWeight'"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_model_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"model: .*{cause}"):
        make_builtin(BotConfig(model=saved(tmp_path, text)))


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (BotConfig(bot="original", model=str(SHIPPED / "default.json")), "takes a profile"),
        (BotConfig(bot="random", model="any.json"), "takes no model"),
        (BotConfig(model_options={"speed": "1"}), "'speed' is not a setting"),
        (BotConfig(level="Silly"), "not a level"),
    ],
)
def test_a_bot_refuses_what_does_not_fit(config, cause):
    with pytest.raises(InputError, match=cause):
        make_builtin(config)


@pytest.mark.parametrize("bot", ["default", "tables", "original", "extended"])
def test_each_shipped_bot_beats_random_moves_and_says_where_its_weights_came_from(bot):
    assert CATALOGUE.describe_model(str(SHIPPED / f"{bot}.json"))["origin"].startswith(
        ("set ", "entrant train")
    )
    for colour, game_type in enumerate(["Base", "Base+MLP"]):
        players = [make_builtin(BotConfig(bot=name, hash_mb=1)) for name in (bot, "random")]
        board = Board(game_type)
        while not board.over and board.ply < 200:
            board.play(players[board.to_move ^ colour].choose(board, Turn(depth=2)))
        assert board.winner == colour


def beetle_weights():
    """The first side likes its first beetle in play, and the second side's first ant in hand."""
    weights = [0.0] * FEATURES
    weights[3 * 9] = 1
    weights[FEATURES // 2 + 8 * 9] = -1
    return weights


@pytest.mark.parametrize(
    ("metadata", "options", "then"),
    [
        ({}, {}, "Identity"),
        ({"output": "probability"}, {}, "Sigmoid"),
        ({"view": "mover"}, {}, "Tanh"),
        ({"view": "mover"}, {"view": "white"}, "Tanh"),
    ],
)
def test_a_value_net_steers_the_search(tmp_path, metadata, options, then):
    path = linear_net(tmp_path / "net.onnx", beetle_weights(), metadata, then)
    bot = make_search_bot(BotConfig(model=path, model_options=options, hash_mb=1))
    found = bot.analyse(Board(), Turn(depth=1))
    # After White's move the mover is Black, so a net in the mover's view wants White's ant out.
    in_movers_view = {**metadata, **options}.get("view") == "mover"
    assert found.line == ["wA1" if in_movers_view else "wB1"]
    assert found.score > 0
    assert bot.choose(Board("Base;;;wS1"), Turn(depth=1)).startswith("bA1")


@pytest.mark.parametrize(
    ("weights", "options", "cause"),
    [
        ([0] * 10, {}, r"expected one input \[batch, 259\].* found inputs \[\['batch', 10\]\]"),
        ([[0, 0]] * FEATURES, {}, r"outputs \[\['batch', 2\]\]"),
        ([0] * FEATURES, {"view": "up"}, "view is white or mover, not 'up'"),
    ],
)
def test_a_net_that_does_not_fit_is_refused(tmp_path, weights, options, cause):
    path = linear_net(tmp_path / "net.onnx", weights)
    with pytest.raises(InputError, match=cause):
        make_builtin(BotConfig(model=path, model_options=options))


def test_a_damaged_net_is_refused(tmp_path):
    (tmp_path / "net.onnx").write_text("not a net")
    with pytest.raises(InputError, match="not a usable ONNX model"):
        make_builtin(BotConfig(model=str(tmp_path / "net.onnx")))
