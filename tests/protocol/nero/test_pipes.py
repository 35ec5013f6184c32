import subprocess

import msgpack
import pytest
from engine_process import ENTRANT, PATIENCE
from in_process import entrant
from nero_games import STILL, new_team

from entrant.bots.nero.team_file import save_team

TICK = msgpack.packb([[0.25] * 18, [], [0] * 18])


def engine(data, *arguments):
    command = [*ENTRANT, "engine", "nero", "--stdio", *map(str, arguments)]
    done = subprocess.run(command, input=data, capture_output=True, timeout=PATIENCE)
    unpacker = msgpack.Unpacker()
    unpacker.feed(done.stdout)
    return done.returncode, list(unpacker), done.stderr.decode()


def test_each_living_unit_gets_its_own_networks_outputs(tmp_path):
    team = new_team(rules=2011)
    save_team(str(tmp_path / "team.txt"), team)
    first, _, third = (agent.brain for agent in team.agents[:3])
    expected = [[first.act([0.25] * 18), [], third.act([0] * 18)] for _ in range(3)]
    assert engine(TICK * 3, "--model", tmp_path / "team.txt") == (0, expected, "")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (TICK[:-1], "ends inside message 2"),
        (b"\xc1", "not readable"),
        (b"\x91\x91\x01", "18 numbers"),
    ],
    ids=range(3),
)
def test_unreadable_input_is_one_line_and_status_2(data, cause):
    status, replies, errors = engine(TICK + data, "--bot", "random")
    assert (status, len(replies), errors.count("\n"), cause in errors) == (2, 1, 1, True)


@pytest.mark.parametrize(
    ("body", "logged"),
    [
        ("raise KeyError('boom')", "boom"),
        ("while True: pass", "overran"),
        ("print('noise')", "refused"),
    ],
)
def test_a_bad_bots_units_stand_still(tmp_path, body, logged):
    (tmp_path / "bot.py").write_text(
        f"class Bot:\n    def choose(self, state, turn):\n        {body}"
    )
    status, replies, errors = engine(TICK * 2, "--bot", f"{tmp_path / 'bot.py'}:Bot", "--time", 0.3)
    assert (status, replies, logged in errors) == (0, [[STILL, [], STILL]] * 2, True)


def test_our_engine_passes_the_checks():
    assert entrant("check", "nero", "default").returncode == 0
