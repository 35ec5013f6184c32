import json
from random import Random

import pytest
from altering import altered, numbers
from engine_process import entrant
from kore_games import board, play

from entrant.base.errors import InputError
from entrant.bots.interface import BotConfig, Turn
from entrant.bots.kore.catalogue import make_builtin
from entrant.engines.kore.boards import new_board
from entrant.engines.kore.state import State
from entrant.protocol.channel import PeerError
from entrant.protocol.kore.episode import actions_at, observation_at, state_at
from entrant.protocol.kore.kaggle_agent import make_agent
from entrant.protocol.kore.lines import parse_reply, turn_text
from entrant.protocol.kore.player import turn_seconds


@pytest.fixture(scope="module")
def episode():
    rules = {"size": 9, "episodeSteps": 120, "convertCost": 15}
    return json.loads(play(new_board(4, 2, rules), "default", "default", steps=50)[1])


def test_the_engine_answers_each_pair_of_lines(episode):
    text = "\r\n\r\n".join(turn_text(state_at(episode, step, 1)) for step in range(49))
    done = entrant("engine", "kore", stdin="\ufeff" + text)
    answers = [parse_reply(line) for line in done.stdout.splitlines()]
    assert (answers, done.stderr) == ([actions_at(episode, s + 1)[1] for s in range(49)], "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hello\n{}", "line 1: expected an observation"),
        ("{}", "ends before the configuration"),
        ("{}\n[]", "line 2: expected the configuration"),
        ('{"kore": [1]}\n{}', "441 items"),
        ("[" * 100_000 + "\n{}", "expected an observation"),
    ],
    ids=range(5),
)
def test_unreadable_input_is_one_line_and_status_2(text, cause):
    done = entrant("engine", "kore", stdin=text)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize("name", ["default", "gravity"])
def test_a_spoilt_turn_is_refused_or_played_legally(episode, name):
    turn = [observation_at(episode, 45), episode["configuration"]]
    random, bot, refused = Random(2), make_builtin(BotConfig(name)), 0
    paths = [path for path in numbers(turn) if "kore" not in path or path[-1] == 0]
    for path in paths * 3:
        value = random.choice([0, 1, 80, 99_999, 10**9, 1e29, -1, None])
        try:
            state = State(*json.loads(altered(turn, path, lambda _, value=value: value)))
        except InputError:
            refused += 1
            continue
        orders = bot.choose(state, Turn())
        assert state.check(orders) == orders
    assert 0 < refused < 3 * len(paths)


def test_a_reply_is_pairs_with_one_colon_each():
    assert parse_reply(" 0-1:SPAWN_2,5-3:LAUNCH_2_N\r") == {"0-1": "SPAWN_2", "5-3": "LAUNCH_2_N"}
    for line in "0-1", "0-1:SPAWN_1,", "a:b:c", "{broken":
        with pytest.raises(PeerError):
            parse_reply(line)


def test_a_bot_that_takes_all_its_time_never_empties_the_overage():
    state = new_board(1)
    while state.steps_left:
        state.overage -= turn_seconds(state) - 3
        state.step()
    assert 5 < state.overage < 60


def test_the_agent_passes_on_nothing_that_would_abort_an_episode(tmp_path, capsys):
    (tmp_path / "bot.py").write_text(
        "class Bot:\n    def choose(self, state, turn):\n"
        "        return {'0-1': 'LAUNCH_2.0_e' if state.turn else 'SPAWN_x', 'x,y': 5}"
    )
    agent = make_agent(f"{tmp_path / 'bot.py'}:Bot")
    boards = [board([(0, 0, 5, 0)], step=step) for step in (0, 1)]
    assert [agent(b.observation(), b.configuration) for b in boards] == [{}, {"0-1": "LAUNCH_2_E"}]
    assert "SPAWN_x" in capsys.readouterr().err
