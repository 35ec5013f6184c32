"""The environments keep Gymnasium's and PettingZoo's promises, and refuse bad input."""

import gc
import pickle
import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence

from entrant.base.errors import IllegalMoveError, InputError
from entrant.envs import aec_env, parallel_env
from entrant.envs.single_agent import VectorEnv

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # about its own games
    from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test, seed_test

SHORT = {
    "hive": {"max_moves": 20, "variant": "Base+MLP"},
    "gomoku": {"size": 7, "rule": "renju"},
    "halite": {"size": 12, "turns": 15, "ships": 6},
    "kore": {"size": 9, "steps": 15, "shipyards": 3},
    "nero": {"max_ticks": 12},
}
TURN_BASED, SIMULTANEOUS = ("hive", "gomoku"), ("halite", "kore", "nero")


def name(game):
    return f"entrant/{game.capitalize()}-v0"


def rollout(env, steps, seed=5):
    env.action_space.seed(0)
    found = [env.reset(seed=seed)]
    for _ in range(steps):
        found.append(env.step(env.action_space.sample(found[-1][-1]["action_mask"])))
    return found


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", SHORT)
def test_gymnasium_accepts_it_without_a_warning(game):
    check_env(gymnasium.make(name(game), render_mode="ansi").unwrapped)


@pytest.mark.filterwarnings("ignore:Observation", "ignore:The observation", "ignore:Action mask")
@pytest.mark.parametrize("game", TURN_BASED)
def test_pettingzoo_accepts_a_turn_based_game(game):
    api_test(aec_env(game, shaping=1, **SHORT[game]), 40)
    seed_test(lambda: aec_env(game, opening_moves=3), 10)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", SIMULTANEOUS)
def test_pettingzoo_accepts_a_simultaneous_game(game):
    parallel_api_test(parallel_env(game, **SHORT[game]), 40)
    parallel_seed_test(lambda: parallel_env(game), 5)


@pytest.mark.parametrize("self_play", [False, True])
@pytest.mark.parametrize("game", SHORT)
def test_a_seed_repeats_on_any_number_of_threads(game, self_play):
    options = {**SHORT[game], "self_play": self_play, "shaping": 1}
    envs = [gymnasium.make_vec(name(game), 6, threads=n, **options) for n in (1, 2, 5)]
    assert isinstance(envs[0], VectorEnv)
    first, *others = (rollout(env, 45) for env in [*envs, envs[0]])
    assert any(step[2].any() for step in first[1:])
    assert all(step[0] in envs[0].observation_space for step in first)
    assert all(data_equivalence(tuple(first), tuple(other), exact=True) for other in others)
    assert not data_equivalence(tuple(first), tuple(rollout(envs[0], 45, 6))) or (
        self_play and game in TURN_BASED
    )


@pytest.mark.parametrize("game", SHORT)
def test_the_native_vector_plays_as_gymnasiums_own_does(game):
    options = {**SHORT[game], "shaping": 0.5}
    native, plain = (gymnasium.make_vec(name(game), 3, mode, **options) for mode in (None, "sync"))
    native.action_space.seed(0)
    ours, theirs = native.reset(seed=9), plain.reset(seed=9)
    for _ in range(45):
        np.testing.assert_equal(ours[:-1], theirs[:-1])
        np.testing.assert_equal(ours[-1], theirs[-1])
        actions = native.action_space.sample(ours[-1]["action_mask"])
        ours, theirs = native.step(actions), plain.step(actions)


def test_what_is_kept_is_never_overwritten_and_the_rest_is_reused():
    env = gymnasium.make_vec(name("gomoku"), 2, size=9)
    info, kept, places = env.reset(seed=0)[1], [], set()
    for _ in range(8):
        seen, *_, info = env.step(env.action_space.sample(info["action_mask"]))
        kept.append((seen[0, 1:], seen[0, 1:].copy()))
    assert all(np.array_equal(*pair) for pair in kept)
    kept.clear()
    for _ in range(20):
        seen, *_, info = env.step(env.action_space.sample(info["action_mask"]))
        places.add(seen.ctypes.data)
    assert len(places) <= 3


@pytest.mark.parametrize("game", TURN_BASED)
def test_a_move_outside_the_mask_loses_and_is_counted(game):
    env = aec_env(game, opening_moves=2)
    env.reset(seed=0)
    env.step(int(np.flatnonzero(env.last()[0]["action_mask"] == 0)[0]))
    assert env.rewards == {"player_0": -1, "player_1": 1} and all(env.terminations.values())
    assert [info["illegal"] for info in env.infos.values()] == [1, 0]


@pytest.mark.parametrize(("game", "illegal"), [("halite", 7), ("kore", 3)])
def test_an_order_outside_the_mask_is_dropped_and_counted(game, illegal):
    wrong, idle = (gymnasium.make(name(game), **SHORT[game]) for _ in range(2))
    wrong.reset(seed=0), idle.reset(seed=0)
    found, expected = (
        env.step(np.full(env.action_space.shape, n)) for env, n in ((wrong, 3), (idle, 0))
    )
    assert found[4]["illegal"] == illegal and data_equivalence(found[0], expected[0], exact=True)


@pytest.mark.parametrize("action", [-1, 225, 1.0, None, [1, 2], "7,7", True])
def test_what_is_no_action_is_refused_and_changes_nothing(action):
    env = gymnasium.make(name("gomoku"), seat=0).unwrapped
    env.reset(seed=0)
    with pytest.raises(IllegalMoveError):
        env.step(action)
    assert env.step(np.int32(3))[0][0].sum() == 1


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("kore", {"shipyard": 3}, "'shipyard' is not an option.*shipyards"),
        ("kore", {"players": 3}, "players: '3' is not one of 1, 2, 4"),
        ("kore", {"opponent": "minor"}, "'minor' is no model file.*miner"),
        ("kore", {"self_play": True}, "a multiple of 2"),
        ("kore", {"self_play": True, "opponent": "miner"}, "no opponent"),
        ("kore", {"opponent_options": {"a": 1}}, "takes no model"),
        ("halite", {"seat": 2}, "seat: '2' is not a whole number from 0 to 1"),
        ("halite", {"threads": 0}, "threads"),
        ("hive", {"variant": "Base+X"}, "not a game type"),
        ("hive", {"max_moves": 2, "opening_moves": 2}, "outlast its opening"),
        ("gomoku", {"planes": "mover,stones"}, "the plane 'stones'"),
        ("gomoku", {"shaping": float("nan")}, "shaping"),
        ("nero", {"rules": 2012}, "rules"),
    ],
)
def test_a_bad_option_is_named(game, options, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make_vec(name(game), 3, **options)
    gc.collect()


def test_the_wrong_kind_of_environment_names_the_right_one():
    with pytest.raises(InputError, match="parallel_env"):
        aec_env("kore")
    with pytest.raises(InputError, match="aec_env"):
        parallel_env("hive")


def test_a_step_needs_a_game():
    env = gymnasium.make(name("kore"), steps=2).unwrapped
    for _ in range(2):
        with pytest.raises(ResetNeeded):
            env.step(env.action_space.sample())
        env.reset()
        assert env.step(env.action_space.sample())[2]


def test_a_pickle_makes_the_same_environment():
    twin = pickle.loads(pickle.dumps(parallel_env("kore", players=4, size=11)))
    assert len(twin.reset(seed=0)[0]) == 4 and twin.position("player_3").size == 11


def test_without_the_extra_the_command_is_given():
    code = "import sys; sys.modules['gymnasium'] = None; from entrant.cli.main import main\n"
    command = [sys.executable, "-P", "-c", code + "sys.exit(main(['bench', 'envs']))"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and "pip install 'entrant[envs]'" in done.stderr


def test_a_mode_of_rendering_is_refused_as_stable_baselines_expects():
    with pytest.warns(UserWarning), pytest.raises(TypeError, match="only render_mode is 'ansi'"):
        gymnasium.make(name("gomoku"), render_mode="rgb_array")
