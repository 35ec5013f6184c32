import shlex
import sys

import pytest

from entrant.arena.players import parse_players
from entrant.base.errors import InputError

PYTHON = shlex.quote(sys.executable)


def test_each_kind_of_player(tmp_path):
    model = tmp_path / "lr=1 net.onnx"
    model.touch()
    texts = [
        "default",
        "default",
        "new=random",
        str(model),
        "my.py:Bot",
        f"{PYTHON} x.py --m=a.json",
    ]
    players = parse_players("hive", texts, seed=0)
    names = ["default", "default-2", "new", "lr=1 net", "Bot"]
    assert [player.name for player in players[:5]] == names
    assert [player.command[-1] for player in players] == [
        "--bot=default",
        "--bot=default",
        "--bot=random",
        f"--model={model}",
        "--bot=my.py:Bot",
        "--m=a.json",
    ]
    assert players[5].command == [sys.executable, "x.py", "--m=a.json"]


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["defualt"], "'defualt' is not a bot"),
        (["a=default", "a=random"], "two players are named 'a'"),
        (["a="], "empty"),
        (['engine "open'], "no closing quotation"),
    ],
)
def test_refusals(texts, cause):
    with pytest.raises(InputError, match=cause):
        parse_players("hive", texts, seed=0)
