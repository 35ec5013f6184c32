"""A model for each rule and size."""

import json

import pytest
from onnx_nets import plane_net

from entrant.base.errors import InputError
from entrant.bots.interface import BotConfig
from entrant.build.games import BUNDLE
from entrant.build.targets import CONTESTS
from entrant.protocol.gomoku.leagues import Entry, Leagues, parse_key, table_text

TELLER = """
import os
class Teller:
    def __init__(self, model="0,0"): self.move = os.path.basename(model)
    def choose(self, board, turn): return self.move
"""


def table(folder, models):
    path = folder / "my.leagues"
    path.write_text(table_text({key: Entry(name, {}) for key, name in models.items()}))
    return str(path)


def test_each_game_gets_the_most_particular_model(tmp_path, start_engine):
    (tmp_path / "bot.py").write_text(TELLER)
    path = table(tmp_path, {"20": "3,3", "Renju": "2,2", "renju-20": "1,1"})
    engine = start_engine("--bot", f"{tmp_path}/bot.py:Teller", "--model", path, game="gomoku")
    for side, rule, move in (20, 4, "1,1"), (15, 4, "2,2"), (20, 0, "3,3"), (15, 1, "0,0"):
        assert engine.ask(f"START {side}") == ["OK"]
        assert engine.ask(f"INFO rule {rule}\nTURN 9,9") == [move]
    assert "no model" in engine.messages[0]


def test_a_net_is_passed_over_on_a_board_that_it_does_not_fit(tmp_path):
    plane_net(tmp_path / "net.onnx", [1, 1], size=(15, 15))
    leagues = Leagues(BotConfig(model=table(tmp_path, {"all": "net.onnx"}), hash_mb=1))
    for side, model in (20, None), (15, str(tmp_path / "net.onnx")), (20, None):
        leagues.choose("freestyle", (side, side))
        assert leagues.config.model == model


@pytest.mark.parametrize("key", ["", "20="])
def test_a_net_that_would_never_play_is_not_packed(tmp_path, key):
    plane_net(tmp_path / "net.onnx", [1, 1], size=(9, 9))
    with pytest.raises(InputError, match="9x9"):
        BUNDLE.of("gomoku").pack_models(
            [f"{key}{tmp_path}/net.onnx"], BotConfig(), CONTESTS["gomocup"]
        )


def test_keys_have_one_proper_form():
    texts = ["RENJU", " 15x15", "freestyle_20", "standard15", "caro-overlines:9", "All"]
    keys = ["renju", "15", "freestyle-20", "standard-15", "caro-overlines-9", "all"]
    assert list(map(parse_key, texts)) == keys


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"version": 2}, '"version": 1'),
        ({"leagues": {"go": {}}}, "not RULE"),
        ({"leagues": 3}, "form"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, changes, cause):
    path = tmp_path / "my.leagues"
    path.write_text(json.dumps(json.loads(table_text({})) | changes))
    with pytest.raises(InputError, match=cause):
        Leagues(BotConfig(model=str(path)))
