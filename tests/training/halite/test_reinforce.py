import json

import numpy as np
import pytest
from halite_games import position, short_game
from in_process import entrant

from entrant.bots.halite.model_file import game_net, game_settings, load_model, shipped_model
from entrant.bots.model import new_model
from entrant.engines.halite.planner import NET_SHAPES, Planner
from entrant.training.halite.actor_critic import DISCOUNT, TRACE, advantages_of
from entrant.training.halite.move_net import new_net, run_net, tensors_of
from entrant.training.halite.practice import CREDIT, DECISION, Episode
from entrant.training.halite.whitening import DAMPING, whitening

REINFORCE = "train", "halite", "reinforce"
SHIPPED = np.array(game_net(shipped_model(), 4), "f4")


def decisions(state, net, seed=1):
    planner = Planner(state, game_settings(shipped_model(), 4, state.size), net)
    return np.frombuffer(planner.explore(state, seed)[1], DECISION)


def crowd(**rules):
    ships = [(n % 3, 5 + n % 4, 5 + n // 4, 80 * n + 40) for n in range(12)]
    return position(ships, [(6, 6, 900), (4, 5, 20)], banks=[0] * 4, sea=120, turn=150, **rules)


def test_the_planner_runs_the_net_that_is_trained():
    rows, bare = decisions(crowd(), SHIPPED), decisions(crowd(), 0 * SHIPPED)
    outputs, _ = run_net(tensors_of(SHIPPED, NET_SHAPES), rows["ship"], rows["moves"])
    assert outputs.std() > 0.5
    assert rows["logits"] - bare["logits"] == pytest.approx(outputs, abs=2e-3)


@pytest.mark.parametrize("rules", [{}, {"MAX_ENERGY": 10**9}, {"INSPIRATION_RADIUS": 200}])
def test_the_features_are_bounded(rules):
    rows = decisions(crowd(**rules), SHIPPED)
    assert max(abs(rows["ship"]).max(), abs(rows["moves"]).max()) <= 4


def test_moves_are_drawn_by_the_softmax_of_their_logits():
    state = position([(0, 8, 8, 100)], [(8, 8, 30)], banks=[0] * 4, sea=100, turn=100)
    rows = np.concatenate([decisions(state, 0 * SHIPPED, seed) for seed in range(1500)])
    chances = np.exp(rows["logits"][0] - rows["logits"][0].max())
    assert np.sort(chances)[-2] > 0.1
    drawn = np.bincount(rows["chosen"].astype(int), minlength=5) / len(rows)
    assert drawn == pytest.approx(chances / chances.sum(), abs=0.04)


def test_the_gradient_is_that_of_finite_differences():
    random, rows = np.random.default_rng(1), decisions(crowd(), SHIPPED)
    slopes, net = random.normal(size=(len(rows), 5)), SHIPPED.astype(float)

    def run(values):
        return run_net(tensors_of(values, NET_SHAPES), rows["ship"], rows["moves"])

    for step in random.normal(0, 1e-8, (5, len(net))):
        rise = ((run(net + step)[0] - run(net)[0]) * slopes).sum()
        assert rise == pytest.approx(run(net)[1](slopes) @ step, rel=1e-3)


def test_an_advantage_follows_its_own_ship():
    credits = np.array([(0, 3, 0, 0), (0, 2, 0, 0), (0, -1, 0.5, 0), (0, -1, 0, 0)], CREDIT)
    rewards, values = np.array([[1, 2, 3, 4], [10, 20, 30, 40]], "f4")
    found = advantages_of(Episode(None, credits, [0, 2, 4], 0), rewards, values)
    sunk, last = 3 + 15 - 30, 4 - 40
    first = 1 + DISCOUNT * (40 + TRACE * last) - 10
    second = 2 + DISCOUNT * (30 + TRACE * sunk) - 20
    assert found == pytest.approx([first, second, sunk, last], abs=1e-4)


def test_whitened_inputs_are_centred_and_uncorrelated():
    plain = np.random.default_rng(1).normal(size=(500, 3)) @ [[9, 8, 0], [0, 3, 0], [2, 0, 7]] + 5
    inputs = np.column_stack([plain, np.ones(500)])
    white = inputs @ whitening(inputs.T @ inputs / 500, {"ship": (2, 1), "move": (1, 1)})
    assert white.T @ white / 500 == pytest.approx(np.eye(4), abs=DAMPING)


def test_a_new_net_changes_no_move():
    net = new_net(NET_SHAPES, np.random.default_rng(1))
    state, settings = crowd(), game_settings(shipped_model(), 4, (16, 16))
    assert Planner(state, settings, net).plan(state) == Planner(state, settings).plan(state)


def test_a_net_learns_to_make_up_for_a_bad_setting(tmp_path):
    bad = {"settings": {"long_axis": 2, "rough_water": 3, "linger": 0.6}, "nets": {"4p": {}}}
    (tmp_path / "bad.json").write_text(json.dumps(new_model("halite", "planner", "a test", **bad)))
    flags = "--model", tmp_path / "bad.json", "--size", 16, "--games", 50, "--rate", 0.01
    learnt = entrant(*REINFORCE, *flags, "--out", tmp_path / "run").stdout.strip()
    model, banks = load_model(learnt), np.zeros(4)
    settings, nets = game_settings(model, 4, (16, 16)), [game_net(model, 4), None] * 2
    for seed in range(8):
        state = short_game(4, 16, 400, seed)
        planners = [Planner(state, settings, net) for state.me, net in enumerate(nets)]
        while not state.over:
            state.step([planner.plan(state) for state.me, planner in enumerate(planners)])
        banks += [player.score for player in state.players()]
    assert min(banks[::2]) > 1.1 * max(banks[1::2])


def test_a_stopped_run_ends_as_a_whole_one_and_changes_only_the_net(tmp_path):
    flags = *REINFORCE, "--size", 8, "--games", 5, "--pool", "greedy", "plain", "--out"
    whole = load_model(entrant(*flags, tmp_path / "whole").stdout.strip())
    stopped = load_model(entrant(*flags, tmp_path / "cut", "--minutes", 1e-6).stdout.strip())
    assert stopped != whole
    for _ in range(2):
        assert load_model(entrant(*flags, tmp_path / "cut").stdout.strip()) == whole
    assert [key for key in whole if whole[key] != shipped_model()[key]] == ["nets"]
    assert "rate was" in entrant(*flags, tmp_path / "cut", "--rate", 0.1).stderr


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("run/checkpoint.json", {"state": {"games": "1"}}, "a field has the wrong form"),
        ("run/checkpoint.json", {"state": {"games": -1}}, "a field has the wrong form"),
        ("run/checkpoint.json", {"arrays": 0}, "checkpoint.json"),
        ("own.json", {"settings": {"full": 0.7}}, "the model's checksum was"),
        ("rival.json", {"settings": {"full": 0.7}}, "the checksum of the pool's models was"),
    ],
)
def test_a_run_does_not_resume_on_changed_files(tmp_path, name, change, cause):
    for model in "own.json", "rival.json":
        (tmp_path / model).write_text(json.dumps(new_model("halite", "planner", "a test")))
    flags = *REINFORCE, "--size", 8, "--model", "own.json", "--pool", "rival.json", "--out", "run"
    entrant(*flags, "--games", 1, cwd=tmp_path)
    (tmp_path / name).write_text(json.dumps(json.loads((tmp_path / name).read_text()) | change))
    done = entrant(*flags, "--games", 2, cwd=tmp_path)
    assert done.returncode == 2
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--rate", 0], "--rate is above 0"),
        (["--pool", "python -V"], "built-in bots and models"),
        (["--size", 1], "1 by 1"),
        (["--model", "absent.json"], "absent.json"),
    ],
)
def test_a_bad_run_is_refused_before_it_begins(tmp_path, flags, cause):
    done = entrant(*REINFORCE, *flags, "--out", tmp_path / "run")
    assert (done.returncode, (tmp_path / "run").exists()) == (2, False)
    assert cause in done.stderr
