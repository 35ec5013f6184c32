"""Against the real kaggle-environments."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kaggle_environments import make
from kaggle_environments.envs.kore_fleets.helpers import Board
from kore_games import board, play

from entrant.arena.games import replay_file
from entrant.engines.kore.boards import new_board
from entrant.engines.kore.game import Game
from entrant.protocol.kore import agent
from entrant.protocol.kore.kaggle_agent import make_agent


def plan(random):
    return "".join(random.choices("NESWC0129", k=random.randint(0, 8)))


def actions(random, state):
    found = [{} for _ in state.banks()]
    for yard in state.shipyards():
        launch = f"LAUNCH_{random.randint(1, yard.ships + 1)}_{random.choice('NESW')}{plan(random)}"
        found[yard.owner][yard.id] = random.choice([launch, f"SPAWN_{random.randint(0, 4)}"])
    return found


@settings(max_examples=150)
@given(st.randoms(use_true_random=True), st.integers(2, 6), st.sampled_from([1, 2, 4]))
def test_crowded_boards_step_alike(random, size, players):
    def amount():
        return random.choice([0, round(random.uniform(0, 600), 3), random.uniform(0, 99)])

    cells = random.sample(range(size * size), random.randint(2, size * size))
    yards = [(random.randrange(players), at, random.randint(0, 9), 20) for at in cells[::4]]
    fleets = [
        (
            random.randrange(players),
            at,
            amount(),
            random.randint(1, 9),
            random.randrange(4),
            plan(random),
        )
        for number, at in enumerate(cells)
        if number % 4
    ]
    rules = {
        "size": size,
        "convertCost": 4,
        "spawnCost": 3.3,
        "regenRate": random.choice([0.02, 0.15]),
    }
    kore = {at: amount() for at in range(size * size)}
    state = board(yards, fleets, [amount() for _ in range(players)], kore, **rules)
    for _ in range(3):
        orders = actions(random, state)
        official = Board(state.observation(), state.configuration, orders).next().observation
        state.step(orders)
        assert state.observation() == official
        assert [list(map(list, p[1:])) for p in state.observation()["players"]] == [
            list(map(list, p[1:])) for p in official["players"]
        ]


@settings(max_examples=12)
@given(st.randoms(use_true_random=True), st.integers(0, 2**31 - 1), st.sampled_from([1, 2, 4]))
def test_whole_episodes_play_alike(random, seed, players):
    rules = {"size": random.choice([5, 6, 8, 11, 21]), "episodeSteps": 30, "convertCost": 2}
    official = make("kore_fleets", {**rules, "randomSeed": seed})
    official.reset(players)
    game = Game(new_board(seed, players, rules))
    while True:
        seen, ours = official.state[0].observation, game.state.observation()
        assert (seen.kore, seen.players) == (ours["kore"], ours["players"])
        assert [(each.status, each.reward) for each in official.state] == list(
            zip(game.statuses, game.rewards, strict=True)
        )
        if game.over:
            break
        orders = actions(random, game.state)
        official.step(orders)
        game.step(orders)
    assert official.done


def test_the_agent_plays_in_the_official_environment_and_its_episode_verifies(tmp_path):
    official = make("kore_fleets", {"randomSeed": 3, "episodeSteps": 40, "size": 11}, debug=True)
    last = official.run([agent, make_agent("gravity"), agent, "miner"])[-1]
    assert [each.status for each in last] == ["DONE"] * 4
    assert all(official.steps[25][0].observation.players[seat][2] for seat in range(3))
    (tmp_path / "e.json").write_text(json.dumps(official.toJSON(), sort_keys=True))
    assert replay_file(str(tmp_path / "e.json"))[0].difference is None


@pytest.mark.parametrize("mode", ["html", "ansi"])
def test_kaggles_renderer_opens_our_episodes(mode):
    episode = json.loads(play(new_board(5, 2, {"episodeSteps": 9}), "default", "random")[1])
    official = make(episode["name"], episode["configuration"], episode["info"], episode["steps"])
    assert len(official.steps) == 9
    assert len(official.render(mode=mode)) > 1000
