import json
from random import Random

import pytest
from engine_process import entrant
from halite_games import short_game

from entrant.base.errors import InputError
from entrant.bots.halite.catalogue import make_builtin
from entrant.bots.interface import BotConfig, Turn
from entrant.protocol.halite.frames import FrameReader, opening_text, turn_text


@pytest.fixture(scope="module")
def game():
    """What player 1 is sent, and what the default bot answers."""
    state, bots = short_game(side=8, turns=120), [make_builtin(BotConfig()) for _ in range(2)]
    frames, answers = [opening_text(state, 1)], ["entrant"]
    while state.turn <= 25:
        frames.append(turn_text(state))
        orders = [bot.choose(state, Turn()) for state.me, bot in enumerate(bots)]
        answers.append(orders[1])
        state.step(orders)
    return "\n".join(frames) + "\n", answers


def test_the_engine_sees_the_game_that_the_referee_plays(game):
    text, answers = game
    constants, _, rest = text.partition("\n")
    old = {key: value for key, value in json.loads(constants).items() if key[:4] != "map_"}
    for variant in text, "\ufeff" + text.replace("\n", "\r\n\r\n"), f"{json.dumps(old)}\n{rest}":
        done = entrant("engine", "halite", stdin=variant)
        assert (done.returncode, done.stdout.splitlines(), done.stderr) == (0, answers, "")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "hello\n", "line 1: expected the constants"),
        (lambda text: text[: text.index("\n8 8\n") + 5], "the input ends before a row"),
        (lambda text: text[: text.rindex("\n", 0, -1)], "the input ends before a changed cell"),
        (lambda text: text.replace("\n8 8\n", "\n8000 8000\n"), "1 to 128"),
        (lambda text: text.replace("\n2 1\n", "\n2 2\n", 1), "cannot be player 2 of 2"),
        (lambda text: text.replace('"EXTRACT_RATIO":4', '"EXTRACT_RATIO":0'), "EXTRACT_RATIO"),
        (lambda text: text + "26\n0 1 0 0\n4 9 9 0\n1 0 0 0\n0\n", "x is a whole number from 0"),
        (lambda text: text + "7" * 2_000_000, "too long"),
    ],
)
def test_unreadable_input_is_one_line_and_status_2(game, spoil, cause):
    text, answers = game
    done = entrant("engine", "halite", stdin=spoil(text))
    assert (done.returncode, done.stderr.count("\n"), cause in done.stderr) == (2, 1, True)
    assert done.stdout.splitlines() == answers[: done.stdout.count("\n")]


def test_spoilt_input_is_refused_or_played_legally(game):
    random, refused = Random(5), 0
    for _ in range(150):
        lines = game[0].splitlines()
        for _ in range(2):
            at = random.randrange(1, len(lines))
            words = lines[at].split()
            words[random.randrange(len(words))] = random.choice(
                ["0", "1", "7", "999", "999999999", "-1", "9" * 30, "1 2", "x"]
            )
            lines[at] = " ".join(words)
        reader, bot = FrameReader(iter(lines)), make_builtin(BotConfig())
        try:
            while reader.has_frame():
                state = reader.read_frame()
                orders = bot.choose(state, Turn())
                assert all("collide" in warning for warning in state.check(orders))
        except InputError as error:
            assert str(error).startswith("input line")
            refused += 1
    assert 0 < refused < 150
