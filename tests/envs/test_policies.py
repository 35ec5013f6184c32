"""A trained policy plays through ``--model`` as it did in its environment."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from trained_policies import likeliest, write_policy

from entrant.api import Turn, make_bot, new_game
from entrant.base.errors import InputError
from entrant.bots.model_files import convert, describe
from entrant.bots.nero.team_file import load_team
from entrant.build.making.own_files import own_files
from entrant.envs import export_policy
from entrant.envs.single_agent import SingleEnv

EXAMPLES = Path(__file__).parents[2] / "examples"
OPTIONS = {
    "hive": {"variant": "Base+MLP", "max_moves": 40},
    "gomoku": {"size": 9, "planes": "mover,waiter,last,waiter_fives"},
    "halite": {"size": 12, "ships": 4, "avoid_collisions": True},
    "kore": {"size": 11, "shipyards": 2},
    "nero": {"rules": 2011},
}
MATCHES = {
    "hive": {"max_moves": 20},
    "gomoku": {"size": 9},
    "halite": {"size": 12, "turn_limit": 10},
    "kore": {"size": 11, "steps": 10},
    "nero": {"max_ticks": 5},
}


def run(*words):
    command = [sys.executable, "-P", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def plays_as_trained(env, bot, logits):
    seen, info = env.reset(seed=3)
    for _ in range(30):
        action = likeliest(env, logits(seen), info["action_mask"])
        expected = env.games.environments[0].orders(info["seat"], np.atleast_1d(action))
        assert bot.choose(env.state(), Turn()) == expected
        seen, _, ended, _, info = env.step(action)
        if ended:
            seen, info = env.reset()


@pytest.mark.parametrize("game", OPTIONS)
def test_the_bot_has_the_observations_and_actions_of_its_training(game, tmp_path):
    env = SingleEnv(game, **OPTIONS[game])
    logits = write_policy(path := str(tmp_path / "policy.onnx"), env)
    plays_as_trained(env, make_bot(game, model=path), logits)
    assert describe(path, {})["game"] == game


@pytest.mark.slow
@pytest.mark.parametrize("game", OPTIONS)
def test_it_plays_a_match_and_opposes_a_learner(game, tmp_path):
    write_policy(path := str(tmp_path / "policy.onnx"), SingleEnv(game, **OPTIONS[game]))
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in MATCHES[game].items()]
    flags += ["--games=2", "--time=20", "--json", f"--out={tmp_path / 'run'}"]
    played = json.loads(run("-m", "entrant.cli", "match", game, path, "random", *flags))
    assert played["games"] == 2 and not any(each["forfeits"] for each in played["players"])
    assert not any(each.get("fallbacks") for each in played["players"])
    env = SingleEnv(game, opponent=path, **OPTIONS[game])
    assert not env.step(env.action_space.sample(env.reset(seed=0)[1]["action_mask"]))[2]


def test_a_gomoku_policy_converts_and_then_plays_alike(tmp_path):
    env = SingleEnv("gomoku", **OPTIONS["gomoku"])
    logits = write_policy(path := str(tmp_path / "policy.onnx"), env)
    convert(path, tmp_path / "policy.json", {})
    plays_as_trained(env, make_bot("gomoku", model=tmp_path / "policy.json"), logits)
    assert describe(str(tmp_path / "policy.json"), {})["bots"] == ["policy", "mcts"]


def test_a_nero_policy_is_also_a_team_for_the_training_window(tmp_path):
    write_policy(path := str(tmp_path / "policy.onnx"), SingleEnv("nero"))
    sensors = [0.25] * 18
    expected = make_bot("nero", model=path).choose([sensors], Turn())[0]
    assert load_team(path).agents[0].act(sensors, None) == expected


def test_only_a_net_that_takes_the_board_is_bound_to_its_size(tmp_path):
    env = SingleEnv("kore", size=11)
    write_policy(bound := str(tmp_path / "bound.onnx"), env)
    write_policy(free := str(tmp_path / "free.onnx"), env, inputs=["units"])
    assert isinstance(make_bot("kore", model=free).choose(new_game("kore"), Turn()), dict)
    with pytest.raises(InputError, match=r"expected .*\(21, 21, 21\).* found .*\[1, 21, 11, 11\]"):
        make_bot("kore", model=bound).choose(new_game("kore"), Turn())


def test_sampled_actions_repeat_with_their_seed(tmp_path):
    env = SingleEnv("hive")
    write_policy(path := str(tmp_path / "policy.onnx"), env, inputs=["globals"], choice="sampled")
    board = new_game("hive", position="Base;;;wS1")
    draws = [
        [bot.choose(board, Turn()) for _ in range(20)]
        for bot in (make_bot("hive", model=path, seed=seed) for seed in (1, 1, 2))
    ]
    assert draws[0] == draws[1] != draws[2]


@pytest.mark.parametrize("game", OPTIONS)
def test_another_version_or_game_is_refused(game, tmp_path):
    env = SingleEnv(game, **OPTIONS[game])
    write_policy(path := str(tmp_path / "policy.onnx"), env, version=2)
    with pytest.raises(InputError, match="trained on version '2' of the spaces"):
        make_bot(game, model=path)
    with pytest.raises(InputError, match=f"found one for '{game}'"):
        make_bot("hive" if game == "kore" else "kore", model=path)


@pytest.mark.parametrize("spaces", ["{", "[]", '{"version": 1}', '{"version": 1, "options": {}}'])
@pytest.mark.parametrize("game", ["hive", "halite", "kore", "nero"])
def test_damaged_metadata_is_refused(game, spaces, tmp_path):
    env = SingleEnv(game, **OPTIONS[game])
    write_policy(path := str(tmp_path / "policy.onnx"), env, entrant_environment=spaces)
    with pytest.raises(InputError, match=r"policy\.onnx"):
        make_bot(game, model=path)


@pytest.mark.train
@pytest.mark.parametrize("game", OPTIONS)
def test_the_ppo_example_learns_and_exports(game, tmp_path, monkeypatch):
    torch = pytest.importorskip("torch")
    monkeypatch.syspath_prepend(EXAMPLES)
    import ppo

    monkeypatch.setattr(ppo, "ROWS", 4)
    monkeypatch.setattr(ppo, "STEPS", 8)
    for updates in "01":
        out = f"--out={tmp_path / updates}.onnx"
        monkeypatch.setattr(sys, "argv", ["ppo.py", game, out, f"--updates={updates}"])
        monkeypatch.setattr(torch, "set_num_threads", lambda count: None)
        ppo.main()
    assert (tmp_path / "0.onnx").read_bytes() != (tmp_path / "1.onnx").read_bytes()
    assert make_bot(game, model=tmp_path / "1.onnx").choose(new_game(game), Turn()) is not None


@pytest.mark.train
def test_an_exported_module_plays_as_it_does_in_pytorch(tmp_path):
    torch = pytest.importorskip("torch")

    class Net(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.board, self.units = torch.nn.Conv2d(21, 223, 3), torch.nn.Linear(211, 223)

        def forward(self, seen):
            return self.units(seen["units"]) + self.board(seen["board"]).amax((2, 3))[:, None]

    def logits(seen):
        batch = {name: torch.tensor(array)[None] for name, array in seen.items()}
        return net(batch).detach().numpy().ravel()

    torch.manual_seed(0)
    net, path = Net(), tmp_path / "policy.onnx"
    assert export_policy(net, path, SingleEnv("kore", **OPTIONS["kore"])) < 1e-3
    assert net.training
    for size in 11, 21:
        env = SingleEnv("kore", size=size, shipyards=2)
        plays_as_trained(env, make_bot("kore", model=path), logits)


@pytest.mark.train
def test_a_bad_export_leaves_the_file_alone(tmp_path):
    torch = pytest.importorskip("torch")
    env, path = SingleEnv("gomoku", size=5), tmp_path / "policy.onnx"
    path.write_text("kept")
    with pytest.raises(InputError, match=r"expected 25 logits.*\[8, 75\]"):
        export_policy(torch.nn.Flatten(), path, env)
    net = torch.nn.Conv2d(3, 1, 1)
    torch.nn.init.constant_(net.bias, float("nan"))
    with pytest.raises(Exception, match=f"{path}: not written: logits is not finite"):
        export_policy(net, path, env)
    assert path.read_text() == "kept"


@pytest.mark.slow
def test_the_benchmark_plays_the_same_games_as_its_peer(monkeypatch):
    from entrant.envs import bench, halite

    monkeypatch.setattr(halite.Halite, "bench_games", 4)
    monkeypatch.setattr(halite, "MIDGAME", range(20, 24))
    found = [bench.measure(["halite"], 1, 2, iter(range(99)).__next__)["halite"] for _ in "ab"]
    assert found[0] == found[1] and found[0]["step_and_encode"]["steps_per_second"] == 40


@pytest.mark.parametrize("game", OPTIONS)
def test_a_bundle_has_the_environment_only_for_a_policy(game):
    def compiled(*modules):
        names = {f"entrant.bots.{game}.{module}" for module in modules}
        return {path.stem for path in own_files(names, set()).compiled}

    assert "environment" not in compiled("catalogue")
    assert ("environment" in compiled("catalogue", "trained")) == (game != "gomoku")
